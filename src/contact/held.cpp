#include "contact/held.hpp"

#include "bvh/query/nearest.hpp"
#include "contact/primitive_pair.hpp"
#include "contact/tolerances.hpp"

namespace gts_bbox {
namespace {

class GuestSearch {
public:
    GuestSearch(const Part& host, const Part& guest, Insides insides, Witness witness)
        : host_(host),
          guest_(guest),
          insides_(insides),
          witness_(witness),
          region_(host.posed.bounds()) {}

    // Nothing touches, so a component is all inside or all outside, unless it passes a hole.
    std::optional<Point> run() {
        if (guest_.has_inside()) {
            try_components();
        } else {
            guest_.posed.visit_overlapping(region_, [&](Slot slot) {
                return try_point(guest_.posed.bvh().ids[slot], guest_.posed.triangle(slot)[0]);
            });
        }
        if (found_ || guest_.posed.bvh().shape == Shape::point || is_host_closed()) return found_;
        const SolidData& solid = host_.model->solid().data();
        for (const std::uint32_t layer : solid.open_layers)
            try_at_holes(solid.layers[layer], solid.rims, solid.layers[layer].rim);
        return found_;
    }

private:
    [[nodiscard]] bool is_host_closed() const { return host_.model->components().are_closed; }
    [[nodiscard]] bool is_in_region(const Point& p) const { return overlaps(region_, {p, p}); }

    Next try_point(Id id, const Point& p) {
        spend(1);
        if (id < least_id_ && is_in_region(p) && host_.holds(p, insides_)) {
            found_ = p;
            least_id_ = witness_ == Witness::any ? 0 : id;
        }
        return least_id_ == 0 ? Next::stop : Next::go_on;
    }

    void try_components() {
        const Components& components = guest_.model->components();
        const Posed corners = guest_.posed.with_tree(components.corners);
        corners.visit_overlapping(region_, [&](Slot slot) {
            const Id id = components.corners.ids[slot];
            const bool may_fit = std::ranges::all_of(components.extremes[id], [&](const Point& p) {
                return is_in_region(corners.move(p));
            });
            return may_fit || !is_host_closed() ? try_point(id, corners.triangle(slot)[0])
                                                : Next::go_on;
        });
    }

    /// A long face may reach through an open pipe, with all its corners outside.
    void try_at_holes(const Layer& layer, const Rims& rims, std::uint32_t stretch) {
        const Stretch& loops = rims.stretches[stretch];
        Box3 around =
            intersection(grown(loops.box, chosen::hole_reach * size_of(loops.box)), layer.box);
        if (host_.posed.pose() != nullptr) around = host_.posed.pose()->move(around);
        if (least_id_ == 0 || !overlaps(around, guest_.posed.bounds())) return;
        if (loops.loop_count > 1 && loops.second_half != 0) {
            try_at_holes(layer, rims, stretch + 1);
            return try_at_holes(layer, rims, loops.second_half);
        }
        const Point middle = host_.posed.move(centre_of(layer.box));
        guest_.posed.visit_overlapping(around, [&](Slot slot) {
            const auto [shape, corners] = guest_.posed[slot];
            if (!intersects({shape, corners}, {Shape::box, {around.low, around.high, around.high}}))
                return Next::go_on;
            const Id id = guest_.posed.bvh().ids[slot];
            for (const Point& corner : corners) try_point(id, corner);
            return try_point(id, foot_on(shape, corners, middle).point);
        });
    }

    const Part& host_;
    const Part& guest_;
    Insides insides_;
    Witness witness_;
    Box3 region_;
    Id least_id_ = no_id;
    std::optional<Point> found_;
};

}  // namespace

std::optional<Point> held_point(const Part& first, const Part& second, Insides insides,
                                Witness witness) {
    if (insides == Insides::none || !overlaps(first.posed.bounds(), second.posed.bounds()))
        return {};
    const auto point_in = [&](const Part& host, const Part& guest) {
        return host.has_inside() ? GuestSearch(host, guest, insides, witness).run() : std::nullopt;
    };
    const std::optional<Point> found = point_in(first, second);
    return found ? found : point_in(second, first);
}

}  // namespace gts_bbox
