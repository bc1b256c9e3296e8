#include "contact/near_pairs.hpp"

#include "bvh/build/refittable.hpp"
#include "contact/tolerances.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

template <class Visit>
void for_each_corner(const Bvh& bvh, Child child, Visit visit) {
    const auto [first, end] = bvh.packets_under(child);
    spend(end - first);
    for (Slot slot = slot_of(first, 0); slot < slot_of(end, 0); ++slot) {
        for (std::size_t which = 0; which < corner_count(bvh.shape); ++which)
            visit(bvh.corner(slot, which));
    }
}

/// Through three corners that are far apart.
Point normal_of(const Bvh& bvh, Child child) {
    Triangle far;
    far.fill(bvh.corner(slot_of(bvh.packets_under(child).first, 0), 0));
    for_each_corner(bvh, child, [&](const Point& p) {
        if (max_norm(p - far[0]) > max_norm(far[1] - far[0])) far[1] = p;
    });
    const Point along = unit_vector(far[1] - far[0]);
    double widest = 0;
    for_each_corner(bvh, child, [&](const Point& p) {
        if (const double width = max_norm(cross(along, p - far[0])); width > widest) {
            widest = width;
            far[2] = p;
        }
    });
    return unit_normal(far);
}

/// Whether the plane of the first subtree shows them to be farther apart than `limit`.
bool are_parallel_beyond(const PairSearch& search, Child first, Child second, double limit) {
    if (search.first.shape == Shape::box || search.second.shape == Shape::box) return false;
    const Point normal = normal_of(search.first, first);
    std::array spans{Box<1>::empty(), Box<1>::empty()};
    for_each_corner(search.first, first,
                    [&](const Point& p) { spans[0].widen(std::array{dot(normal, p)}); });
    for_each_corner(search.second, second, [&](const Point& p) {
        spans[1].widen(std::array{dot(normal, search.pose == nullptr ? p : search.pose->move(p))});
    });
    return max(spans[1].low[0] - spans[0].high[0], spans[0].low[0] - spans[1].high[0]) > limit;
}

void visit_in_own_frame(const Bvh& first, const Bvh& second, const Pose* pose, NearPairs near,
                        Kernels::PairVisitor visit) {
    PairSearch search{.first = first,
                      .second = second,
                      .test = OverlapTest::exact,
                      .pose = pose,
                      .limit = near.limit,
                      .skips_copies = true};
    if (!near.has_tolerance) return kernels().visit_pairs(search, visit);
    const auto are_beyond = [&](Child a, Child b, double limit) {
        return are_parallel_beyond(search, a, b, limit);
    };
    search.are_beyond = are_beyond;
    baseline::table.visit_pairs(search, visit);
}

/// With a tree of the first one's moved vertices.
void visit_baked(const Posed& first, const Posed& second, NearPairs near,
                 Kernels::PairVisitor visit) {
    const std::vector<Slot> slots = first.bvh().slots_by_id();
    std::vector<Point> corners;
    for (const Slot slot : slots)
        std::copy_n(first[slot].corners.begin(), corner_count(first.bvh().shape),
                    std::back_inserter(corners));
    const Bvh baked = RefittableBvh::over(first.bvh().shape, corners, {1, {}});
    visit_in_own_frame(baked, second.bvh(), second.pose(), near,
                       [&](Slot a, Slot b) { return visit(slots[baked.ids[a]], b); });
}

/// The host is the one whose frame distorts distances less.
void visit_in_order(const Posed& host, const Posed& guest, NearPairs near,
                    Kernels::PairVisitor visit) {
    if (host.pose() == nullptr)
        return visit_in_own_frame(host.bvh(), guest.bvh(), guest.pose(), near, visit);
    const Inverse& inverse = host.inverse();
    const double size = guest.pose()->largest_entry();
    if (!inverse.is_usable() || size < 1 / derived::largest_scale ||
        size > derived::largest_scale || inverse.stretch * guest.magnitude() > max_coordinate ||
        (inverse.condition > tuned::skewed && near.limit > size_of(guest.bounds()) / 64)) {
        return visit_baked(host, guest, near, visit);
    }
    const Pose between = inverse.pose.after(*guest.pose());
    const double slack = host.slack_for(guest.magnitude());
    const auto to_own = [&](double limit) {
        return limit < 0 ? limit : limit * inverse.stretch + slack;
    };
    visit_in_own_frame(host.bvh(), guest.bvh(), &between, {to_own(near.limit), near.has_tolerance},
                       [&](Slot a, Slot b) { return to_own(visit(a, b)); });
}

}  // namespace

void visit_near_pairs(const Posed& first, const Posed& second, NearPairs search,
                      Kernels::PairVisitor visit) {
    if (first.empty() || second.empty()) return;
    if (first.pose() == nullptr ||
        (second.pose() != nullptr && first.inverse().condition <= second.inverse().condition))
        return visit_in_order(first, second, search, visit);
    visit_in_order(second, first, search, [&](Slot b, Slot a) { return visit(a, b); });
}

}  // namespace gts_bbox
