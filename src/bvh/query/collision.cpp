#include "bvh/query/collision.hpp"

#include <algorithm>
#include <tuple>

#include "bvh/query/nearest.hpp"
#include "bvh/query/primitive_pair.hpp"

namespace gts_bbox {
namespace {

PairSearch search_for_any(const Bvh& first, const Bvh& second, const Pose* pose, double limit) {
    return {.first = first,
            .second = second,
            .test = OverlapTest::exact,
            .pose = pose,
            .limit = limit,
            .skips_copies = true};
}

/// Since nothing touches, one point stands for each connected part. `place` takes such a point to
/// the solid's coordinates, and `region` holds all that it takes into the solid's box.
template <class Map>
bool holds_a_part(const Solid& solid, const Bvh& parts, const Solid* solid_of_parts,
                  const Box3& region, Map place) {
    const auto is_held = [&](Slot slot) {
        const Point p = parts.corner(slot, 0);
        return overlaps(region, {p, p}) && solid.side_of(place(p)) != Side::outside;
    };
    if (solid_of_parts != nullptr)
        return std::ranges::any_of(solid_of_parts->face_of_each_part(), is_held);
    bool is_found = false;
    kernels().visit_overlapping(parts, region, OverlapTest::boxes, [&](Slot slot) {
        is_found = is_held(slot);
        return is_found ? Next::stop : Next::skip_copies;
    });
    return is_found;
}

/// A distance that the clearance does not exceed, and often equals. Without it, the search would
/// spend most of its time among pairs that only seem near.
double first_guess(const Bvh& first, const Bvh& second, const Pose* pose, double max_distance) {
    if (first.size + second.size < 256 || first.size == 0 || second.size == 0) return max_distance;
    if (collide(first, second, pose, 0)) return 0;
    const auto nearest_on = [](const Bvh& bvh, Point& p, Slot& slot) {
        slot = closest(bvh, {p, no_limit, slot}).slot;
        p = foot_on(bvh, slot, p).point;
    };
    Slot a = no_slot;
    Slot b = no_slot;
    Point p = 0.5 * (second.bounds.low + second.bounds.high);
    for (int round = 0; round < 3; ++round) {
        if (pose != nullptr) p = pose->move(p);
        nearest_on(first, p, a);
        if (pose != nullptr) p = pose->move_back(p);
        nearest_on(second, p, b);
    }
    return min(distance_between(Placed(first, a), Placed(second, b, pose)), max_distance);
}

/// With room for rounding.
template <class Map>
Box3 mapped_bounds(const Box3& box, Map map) {
    Box3 result = Box3::empty();
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto on = [&](std::size_t k) {
            return ((corner >> k & 1) != 0 ? box.high : box.low)[k];
        };
        result.widen(map({on(0), on(1), on(2)}));
    }
    const double room = 0x1p-46 * (magnitude(box) + magnitude(result));
    return {result.low - Point{room, room, room}, result.high + Point{room, room, room}};
}

}  // namespace

bool collide(const Bvh& first, const Bvh& second, const Pose* pose, double margin) {
    bool is_found = false;
    kernels().visit_pairs(search_for_any(first, second, pose, margin), [&](Slot a, Slot b) {
        const Placed own(first, a);
        const Placed other(second, b, pose);
        is_found = intersects(own, other) || (margin > 0 && distance_between(own, other) < margin);
        return is_found ? -1 : margin;
    });
    return is_found;
}

bool one_holds_the_other(const Bvh& first, const Solid* first_solid, const Bvh& second,
                         const Solid* second_solid, const Pose* pose) {
    if (first.size == 0 || second.size == 0) return false;
    const auto forth = [&](const Point& p) { return pose == nullptr ? p : pose->move(p); };
    const auto back = [&](const Point& p) { return pose == nullptr ? p : pose->move_back(p); };
    return (first_solid != nullptr && holds_a_part(*first_solid, second, second_solid,
                                                   mapped_bounds(first.bounds, back), forth)) ||
           (second_solid != nullptr && holds_a_part(*second_solid, first, first_solid,
                                                    mapped_bounds(second.bounds, forth), back));
}

Clearance clearance(const Bvh& first, const Bvh& second, const Pose* pose, double max_distance) {
    Clearance best;
    max_distance = first_guess(first, second, pose, max_distance);
    std::tuple<double, Id, Id> least{max_distance, no_id, no_id};
    kernels().visit_pairs(search_for_any(first, second, pose, max_distance), [&](Slot a, Slot b) {
        std::tuple candidate{0.0, first.ids[a], second.ids[b]};
        if (!(candidate < least)) return 0.0;
        const Placed own(first, a);
        const Placed other(second, b, pose);
        if (!intersects(own, other)) {
            if (std::get<0>(least) == 0) return 0.0;
            std::get<0>(candidate) = distance_between(own, other);
        }
        if (candidate < least) {
            least = candidate;
            best = {std::get<0>(least), a, b};
        }
        return std::get<0>(least);
    });
    return best;
}

}  // namespace gts_bbox
