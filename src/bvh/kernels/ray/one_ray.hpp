// The search of one ray, which enters the nearest child first.
#pragma once

#include "bvh/kernels/precise.hpp"
#include "bvh/kernels/ray/local_ray.hpp"
#include "bvh/kernels/ray/tracer.hpp"
#include "bvh/kernels/traverse/nearest_first.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Searches the tracer's instance, or else the top tree, which then holds triangles.
void trace(const Casting& casting, Tracer& tracer);

/// Searches under one node of the tree that the tracer is in.
void trace_under(const Casting& casting, const Bvh& bvh, const Node& node, Tracer& tracer);

/// A tree of boxes is one of instances.
template <Shape tree_shape>
class RayProbe {
public:
    static constexpr Shape shape = tree_shape;
    static constexpr std::size_t lines_read = 5;

    /// The course has a length.
    RayProbe(const Casting& casting, const Bvh& bvh, Tracer& tracer, const Course& course)
        : local_(bvh.frame, course),
          sight_(course),
          casting_(casting),
          bvh_(bvh),
          tracer_(tracer),
          course_(course) {}

    void search_under(const Node& node) {
        NearestFirst(bvh_, *this).search(node, node.used_lanes);
        steps_.finish();
    }

    [[nodiscard]] static bool needs_doubles() { return false; }
    [[nodiscard]] float reach() const { return local_.to; }
    [[nodiscard]] double precise_reach() const {
        return tracer_.is_over() ? -no_limit : as_length(tracer_.t_max, 1);
    }

    Openings<Float8> openings(const Node& node) {
        steps_.at_node();
        const Passage passage = local_.through(node);
        return {passage.is_open().bits(), passage.entry};
    }

    Openings<Double8> precise_openings(const Node& node) {
        steps_.at_node();
        const auto [to_centre, half_size] = aligned_boxes(
            bvh_, node, {course_.origin[0], course_.origin[1], course_.origin[2]}, EachChild{});
        Span<Double8> span = span_within(to_centre, half_size);
        if (node.kind == NodeKind::slender) {
            const OrientedBox<Double8> box = oriented_boxes(bvh_, node, EachChild{});
            const Vec3<Double8> to_middle = box.turned(to_centre) + box.offset;
            const Vec3<Double8> turned = box.turned(vec_cast<Double8>(unit_));
#pragma GCC unroll 3
            for (std::size_t k = 0; k < 3; ++k)
                span.clip(to_middle[k], box.half_size[k], inverse_of(turned[k]));
        }
        return {(span.entry <= span.exit).bits(), span.entry};
    }

    void visit_packet(std::size_t packet) {
        steps_.at_packet();
        if constexpr (shape == Shape::box) {
            tracer_.instance = &casting_.instances[packet];
            trace(casting_, tracer_);
            tracer_.instance = nullptr;
        } else {
            Sighting seen;
            sight_.look(&bvh_.corners[3 * packet], seen);
            if (seen.possible == 0) return;
            tracer_.take(casting_, bvh_, packet, sight_, seen);
        }
        local_.to = local_.clock.end(tracer_.t_max, bvh_.frame);
    }

    void visit_copies(const Node& node) {
        if constexpr (shape == Shape::box) {
            for (std::size_t packet = node.first_packet; packet < node.end_packet; ++packet)
                visit_packet(packet);
        } else {
            Sighting seen;
            sight_.look(&bvh_.corners[3 * std::size_t{node.first_packet}], seen);
            if (seen.possible == 0) return;
            tracer_.take_copies(casting_, bvh_, node);
            local_.to = local_.clock.end(tracer_.t_max, bvh_.frame);
        }
    }

private:
    /// A part of the ray, in lengths on its longest axis.
    template <class T>
    struct Span {
        T entry;
        T exit;
        T margin;

        void clip(T to_middle, T half_width, T inverse) {
            const T half = (half_width + margin) * abs(inverse);
            entry = max(entry, to_middle * inverse - half);
            exit = min(exit, to_middle * inverse + half);
        }
    };

    template <class T>
    Span<T> span_within(const Vec3<T>& to_centre, const Vec3<T>& half_size) {
        if (!has_unit_) find_unit();
        Span<T> span{
            T(as_length(tracer_.ray->t_min, -1)), T(precise_reach()),
            T(derived::short_test_error) * (sum_of_sizes(to_centre) + sum_of_sizes(half_size)) +
                T(course_.thickness)};
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) span.clip(to_centre[k], half_size[k], T(inverse_[k]));
        return span;
    }

    template <class T>
    static T inverse_of(T component) {
        const T least(derived::least_component);
        return T(1) / select(abs(component) < least, least, component);
    }

    [[nodiscard]] double speed() const {
        return max_of_lanes(abs(course_.direction))[0];
    }

    void find_unit() {
        for (std::size_t k = 0; k < 3; ++k) {
            unit_[k] = course_.direction[k] / speed();
            inverse_[k] = inverse_of(unit_[k]);
        }
        has_unit_ = true;
    }

    [[nodiscard]] double as_length(double t, double side) const {
        return length_beside(t, speed(), side);
    }

    LocalRay local_;
    Sight sight_;
    /// With a longest component of 1. Only precise bounds need these two, so they are found late.
    Point unit_;
    Point inverse_;
    bool has_unit_ = false;
    const Casting& casting_;
    const Bvh& bvh_;
    Tracer& tracer_;
    const Course& course_;
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
