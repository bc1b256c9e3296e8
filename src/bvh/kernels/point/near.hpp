// Primitives near a point.
#pragma once

#include "bvh/kernels/precise.hpp"
#include "bvh/kernels/traverse/nearest_first.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The squared distance from a box to the point at `v` from its centre.
template <class T>
T distance2_to_box(const Vec3<T>& v, const Vec3<T>& half_size) {
    return fused_norm2(max(abs(v) - half_size, {T(0), T(0), T(0)}));
}

/// The same for a disc. Shrinking by `shrink` outweighs all rounding in a difference that may
/// cancel.
template <class T>
T distance2_to_disc(const Vec3<T>& v, const Disc<T>& disc, T shrink) {
    const T zero(0);
    const T height = fused_dot(v, disc.normal);
    const T off_axis2 = fused_norm2(v) * shrink - square(height);
    const T above = max(abs(height - disc.offset) - disc.half_thickness, zero);
    const T beside = max(sqrt(max(off_axis2, zero)) - disc.radius, zero);
    return multiply_add(above, above, square(beside));
}

/// Lower bounds, in local units.
template <Shape shape>
Float8 distance2_to_children(const Node& node, const Vec3<Float8>& p) {
    const Vec3<Float8> v = p - load(node.centre);
    const Float8 to_box = distance2_to_box(v, load(node.half_size));
    if constexpr (shape != Shape::triangle) return to_box;
    const Disc<Float8> disc{load(node.normal), Float8::load(node.offset),
                            Float8::load(node.half_thickness), Float8::load(node.radius)};
    return max(to_box, distance2_to_disc(v, disc, Float8(1 - derived::float_growth)));
}

/// A child whose bound is beyond this holds nothing within the distance `limit`.
inline float local_reach(const Frame& frame, double limit) {
    const double local = min(limit * frame.scale, 1.0 / derived::least_float_length);
    return static_cast<float>(square(local * (1 + derived::float_margin) + derived::float_margin));
}

/// The same for a squared distance in doubles.
inline double precise_reach_of(double limit) {
    return square(limit) * (1 + derived::long_test_error) + derived::least_square;
}

template <Shape shape>
Double4 distance2_to_packet(const Bvh& bvh, std::size_t packet, const Vec3<Double4>& p) {
    const auto corner = [&](std::size_t which) { return load_corner<shape>(bvh, packet, which); };
    if constexpr (shape == Shape::point) {
        return norm2(p - corner(0));
    } else if constexpr (shape == Shape::segment) {
        return project_on_segment(p, corner(0), corner(1)).distance2;
    } else if constexpr (shape == Shape::triangle) {
        return project_on_triangle(p, corner(0), corner(1), corner(2)).distance2;
    } else {
        return norm2(p - nearest_in_box(p, corner(0), corner(1)));
    }
}

/// True only if a packet is all beyond the squared distance `reach`. For triangles, it takes a
/// quarter of the time of measuring them. Each is no nearer than its corners are along the
/// direction to any one of them, and that is exact where a corner is the nearest point.
template <Shape shape>
bool is_packet_beyond(const Bvh& bvh, std::size_t packet, const Vec3<Double4>& p, double reach) {
    if constexpr (shape != Shape::triangle) return false;
    const auto to_corner = [&](std::size_t which) {
        return load_corner<shape>(bvh, packet, which) - p;
    };
    const Vec3<Double4> a = to_corner(0);
    const Vec3<Double4> b = to_corner(1);
    const Vec3<Double4> c = to_corner(2);
    const Vec3<Double4> lengths2{fused_norm2(a), fused_norm2(b), fused_norm2(c)};
    const Vec3<Double4> products{fused_dot(b, c), fused_dot(c, a), fused_dot(a, b)};
    const Double4 rounding =
        Double4(derived::long_test_error) * max(max(lengths2[0], lengths2[1]), lengths2[2]);
    const auto is_beyond = [&](std::size_t i) {
        const Double4 least = min(min(products[(i + 1) % 3], products[(i + 2) % 3]), lengths2[i]);
        return square(max(least - rounding, Double4(0))) >
               multiply_add(Double4(min(reach, derived::largest_finite)), lengths2[i],
                            Double4(derived::least_square));
    };
    return either(either(is_beyond(0), is_beyond(1)), is_beyond(2)).bits() == 0xf;
}

template <Shape tree_shape>
class NearProbe {
public:
    static constexpr Shape shape = tree_shape;
    static constexpr std::size_t lines_read = shape == Shape::triangle ? 7 : 4;

    NearProbe(const Bvh& bvh, const NearSearch& search, Kernels::NearVisitor visit)
        : bvh_(bvh), point_(search.point), max_steps_(search.max_steps), visit_(visit) {
        const Point local = bvh.frame.to_local_within(point_, Frame::farthest_for_floats);
        is_far_ = max_norm(local) == Frame::farthest_for_floats;
        local_ = vec_cast<Float8>(vec_cast<float>(local));
        set_limit(Match::none(search.limit));
    }

    [[nodiscard]] bool needs_doubles() const { return is_far_; }
    [[nodiscard]] float reach() const { return reach_; }
    [[nodiscard]] double precise_reach() const { return precise_reach_; }

    /// Returns false if the search gave up.
    bool finish() {
        const bool has_given_up = steps_.unspent() > max_steps_;
        steps_.finish();
        return !has_given_up;
    }

    Openings<Float8> openings(const Node& node) {
        steps_.at_node();
        const Float8 bound = distance2_to_children<shape>(node, local_);
        return {(bound <= Float8(reach_)).bits(), bound};
    }

    Openings<Double8> precise_openings(const Node& node) {
        steps_.at_node();
        const auto [to_centre, half_size] = aligned_boxes(bvh_, node, point_, EachChild{});
        Double8 bound = distance2_to_box(to_centre, half_size);
        if (has_oriented_boxes(shape) && node.has_precise_bounds()) {
            const OrientedBox<Double8> box = oriented_boxes(bvh_, node, EachChild{});
            bound = max(bound, distance2_to_box(box.turned(to_centre) + box.offset, box.half_size));
        } else if (shape == Shape::triangle) {
            Disc<Double8> disc = discs(bvh_, node, EachChild{});
            disc.normal = Double8(-1) / sqrt(max(norm2(disc.normal), Double8(0.5))) * disc.normal;
            bound = max(bound,
                        distance2_to_disc(to_centre, disc, Double8(1 - derived::short_test_error)));
        }
        return {(bound <= Double8(precise_reach_)).bits(), bound};
    }

    void visit_packet(std::size_t packet) {
        steps_.at_packet();
        if (steps_.unspent() > max_steps_) return set_limit(Match::none(-1));
        if (is_packet_beyond<shape>(bvh_, packet, vec_cast<Double4>(point_), precise_reach_))
            return;
        __builtin_prefetch(&bvh_.ids[slot_of(packet, 0)]);
        const Double4 distance2 =
            distance2_to_packet<shape>(bvh_, packet, vec_cast<Double4>(point_));
        // Most packets fail here, without the wait for a root.
        if ((distance2 <= Double4(precise_reach_)).bits() == 0) return;
        const Double4 distance = sqrt(distance2);
        Match limit = limit_;
        unsigned lanes = (distance <= Double4(limit.value)).bits() & used_lanes(bvh_, packet);
        if (lanes == 0) return;
        double distances[packet_width];
        distance.store(distances);
        // Starting with the nearest lane usually rules out the others.
        unsigned nearest = (distance <= min_of_lanes(distance)).bits() & lanes;
        for (unsigned lane = pop_lowest(nearest);; lane = std::countr_zero(lanes)) {
            const Slot slot = slot_of(packet, lane);
            if (const Match match{distances[lane], bvh_.ids[slot], slot}; match < limit)
                limit = visit_(match);
            lanes &= ~(1U << lane) & (Double4::load(distances) <= Double4(limit.value)).bits();
            if (lanes == 0) break;
        }
        set_limit(limit);
    }

    void visit_copies(const Node& node) {
        steps_.at_packet();
        const double distance =
            sqrt(distance2_to_packet<shape>(bvh_, node.first_packet, vec_cast<Double4>(point_))[0]);
        for_each_copy(bvh_, node, [&](Slot slot) {
            const Match match{distance, bvh_.ids[slot], slot};
            if (!(match < limit_)) return false;
            set_limit(visit_(match));
            return true;
        });
    }

private:
    /// A squared bound beyond either reach rules out a distance within the limit.
    void set_limit(const Match& limit) {
        limit_ = limit;
        if (limit.value < 0) [[unlikely]] {
            precise_reach_ = reach_ = -1;
            return;
        }
        precise_reach_ = precise_reach_of(limit.value);
        reach_ = local_reach(bvh_.frame, limit.value);
    }

    Vec3<Float8> local_;
    const Bvh& bvh_;
    Point point_;
    std::size_t max_steps_;
    Kernels::NearVisitor visit_;
    Match limit_;
    double precise_reach_;
    float reach_;
    bool is_far_;
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
