#include "mechanism/mechanism.hpp"

#include "contact/motion.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox {

Mechanism::Mechanism(std::vector<Link> links) : links_(std::move(links)) {
    for (LinkId id = 0; id < std::ssize(links_); ++id) {
        Link& link = links_[id];
        if (link.joint != Joint::fixed) link.coordinate = coordinate_count_++;
        for (LinkId above = link.parent; above != no_link; above = links_[above].parent) {
            if (++link.depth > size()) throw Cycle{above};
        }
        spend(link.depth / 16);
        const Inverse inverse(link.origin);
        distortion_ *= max(link.origin.stretch(), inverse.stretch) * derived::reach_growth;
        order_.push_back(id);
    }
    std::ranges::sort(order_, {}, [&](LinkId id) { return links_[id].depth; });
    bodies_.reserve(size());
}

void Mechanism::set_model(LinkId id, std::shared_ptr<const Model> model) {
    Link& link = links_[id];
    link.model = std::move(model);
    std::erase(bodies_, id);
    if (link.model == nullptr || link.model->bvh().size == 0) return;
    bodies_.insert(std::ranges::lower_bound(bodies_, id), id);
    const Bvh& bvh = link.model->bvh();
    link.centre = centre_of(bvh.bounds);
    link.radius = 0;
    for (const Slot slot : bvh.slots()) {
        for (const Point& p : bvh.triangle(slot))
            link.radius = max(link.radius, norm(p - link.centre));
    }
}

void Mechanism::ignore(std::span<const Pair> pairs) {
    std::set<Pair> added;
    for (const auto [a, b] : pairs) added.insert({std::min(a, b), std::max(a, b)});
    ignored_.merge(added);
}

std::vector<Pose> Mechanism::poses(std::span<const double> configuration) const {
    std::vector<Pose> all(size());
    for (const LinkId id : order_) {
        const Link& link = links_[id];
        Pose& pose = all[id];
        pose = link.parent == no_link ? link.origin : all[link.parent].after(link.origin);
        if (link.joint == Joint::revolute) {
            pose = pose.after(rotation(link.axis, configuration[link.coordinate]));
        } else if (link.joint == Joint::prismatic) {
            pose.shift = pose.move(configuration[link.coordinate] * link.axis);
        }
    }
    spend(size());
    return all;
}

}  // namespace gts_bbox
