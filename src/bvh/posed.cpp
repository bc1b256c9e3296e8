#include "bvh/posed.hpp"

#include "bvh/walk.hpp"

namespace gts_bbox {

double Posed::gap_to(const Point& p, Place place, const Pose& normals) const {
    const Extent extent(*bvh_, place);
    const Point away = p - pose_->move(extent.centre);
    double gap = 0;
    for (const Point& direction :
         {away, normals.turn(extent.axes[1]), normals.turn(extent.axes[2])}) {
        const Point axis = (dot(direction, away) < 0 ? -1.0 : 1.0) * unit_vector(direction);
        gap = max(gap, dot(axis, away) - extent.reach(pose_->turn_back(axis)));
    }
    return gap - derived::long_test_error * (max_norm(p) + magnitude());
}

Match Posed::closest(const Point& p, Match limit) const {
    if (empty()) return limit;
    const auto measure = [&](Slot slot) {
        const double distance = foot_on(bvh_->shape, triangle(slot), p).distance;
        limit = std::min(limit, {distance, bvh_->ids[slot], slot});
        return true;
    };
    if (!pose_) {
        kernels().visit_near(*bvh_, {p, limit.value},
                             [&](Match match) { return limit = std::min(limit, match); });
    } else if (inverse().condition <= tuned::nearly_rigid && is_in_range(inverse().pose.move(p))) {
        const double slack = slack_for(max_norm(p));
        const auto reach = [&] { return limit.value * inverse().stretch + slack; };
        kernels().visit_near(*bvh_, {inverse().pose.move(p), reach()}, [&](Match match) {
            measure(match.slot);
            return Match::none(reach());
        });
    } else {
        const Pose normals = pose_->normalised().cofactors();
        walk(
            *bvh_, [&](const Branch& branch) { return branch.rank <= limit.value; }, measure,
            [&](Place place) { return gap_to(p, place, normals); });
    }
    return limit;
}

void Posed::visit_moved_boxes(const Box3& box, Kernels::OverlapVisitor visit) const {
    walk(
        *bvh_,
        [&](const Branch& branch) {
            return overlaps(pose_->move(box_at(*bvh_, branch.place)), box);
        },
        [&](Slot slot) { return visit(slot) != Next::stop; });
}

Instance Posed::instance(const RayTree* tree) const {
    Instance own{{},
                 bvh_,
                 tree,
                 pose(),
                 inverse().is_usable() ? slack_rate() : no_limit,
                 magnitude() + derived::least_length,
                 sign(pose_->determinant())};
    const auto& [rows, shift] = inverse().pose;
    for (std::size_t i = 0; i < 16; ++i) {
        const std::size_t row = std::min<std::size_t>(i % 4, 2);
        own.way_back[i / 4][i % 4] = i / 4 < 3 ? rows[row][i / 4] : shift[row];
    }
    return own;
}

double Posed::first_hit(const Ray& ray) const {
    double least = no_limit;
    visit_first_hits({{&ray, 1}}, 0, ray.t_max,
                     [&](const RayTarget&, const RayHit& hit) { least = min(least, hit.t); });
    return least;
}

void Posed::visit_first_hits(const RayBatch& batch, std::size_t row, double t_max,
                             Kernels::RayVisitor visit) const {
    const RaySearch search{batch, WantedHits::first};
    if (!pose_) return kernels().visit_along_one(*bvh_, nullptr, search, row, t_max, visit);
    const Instance own = instance(nullptr);
    kernels().visit_along_one(*bvh_, &own, search, row, t_max, visit);
}

}  // namespace gts_bbox
