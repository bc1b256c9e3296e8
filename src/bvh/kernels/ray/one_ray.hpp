// Triangles, or boxes, along one ray.
#pragma once

#include "bvh/kernels/precise.hpp"
#include "bvh/kernels/ray/local_ray.hpp"
#include "bvh/kernels/traverse/nearest_first.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The lanes of the triangles in a packet that a line may hit, padding included.
inline unsigned promising_lanes(const Bvh& bvh, std::size_t packet, const Point& origin,
                                const Point& direction, double thickness = 0) {
    __builtin_prefetch(&bvh.ids[slot_of(packet, 0)]);
    const auto corner = [&](std::size_t which) {
        return load_corner<Shape::triangle>(bvh, packet, which);
    };
    return surely_misses(vec_cast<Double4>(origin), vec_cast<Double4>(direction), corner(0),
                         corner(1), corner(2), thickness)
               .bits() ^
           0xfU;
}

template <Shape tree_shape = Shape::triangle>
class RayProbe {
public:
    static constexpr Shape shape = tree_shape;
    static constexpr std::size_t lines_read = 5;

    /// The ray has a length.
    void start(const Bvh& bvh, const Ray& ray, const LocalRay& local, std::size_t row,
               const Kernels::RayVisitor& visit, double thickness = 0) {
        thickness_ = thickness;
        bvh_ = &bvh;
        ray_ = &ray;
        row_ = row;
        visit_ = &visit;
        local_ = local;
        direction_ = ray.direction().rounded();
        has_unit_ = false;
        t_max_ = ray.t_max;
    }

    [[nodiscard]] static bool needs_doubles() { return false; }
    [[nodiscard]] bool is_over() const { return t_max_ < ray_->t_min; }
    [[nodiscard]] float reach() const { return local_.to; }
    [[nodiscard]] double precise_reach() const {
        return is_over() ? -no_limit : as_length(t_max_, 1);
    }
    void finish() { steps_.finish(); }

    [[nodiscard]] Passage passage(const Node& node) {
        steps_.at_node();
        return local_.slopes.through(load(node.centre), load(node.half_size), Float8(local_.from),
                                     Float8(local_.to));
    }

    Openings<Float8> openings(const Node& node) {
        const auto [entry, exit] = passage(node);
        return {(entry <= exit).bits(), entry};
    }

    Openings<Double8> precise_openings(const Node& node) {
        steps_.at_node();
        const auto [to_centre, half_size] = aligned_boxes(*bvh_, node, ray_->origin, EachChild{});
        Span<Double8> span = span_within(to_centre, half_size);
        if (node.kind == NodeKind::slender) {
            const OrientedBox<Double8> box = oriented_boxes(*bvh_, node, EachChild{});
            const Vec3<Double8> to_middle = box.turned(to_centre) + box.offset;
            const Vec3<Double8> turned = box.turned(vec_cast<Double8>(unit_));
#pragma GCC unroll 3
            for (std::size_t k = 0; k < 3; ++k)
                span.clip(to_middle[k], box.half_size[k], inverse_of(turned[k]));
        }
        return {(span.entry <= span.exit).bits(), span.entry};
    }

    unsigned screen_packet(std::size_t packet) {
        steps_.at_packet();
        return promising_lanes(*bvh_, packet, ray_->origin, direction_, thickness_);
    }

    void visit_lanes(std::size_t packet, unsigned lanes) {
        for (lanes &= used_lanes(*bvh_, packet); lanes != 0 && !is_over();) {
            set_limit((*visit_)(row_, slot_of(packet, pop_lowest(lanes))).t_max);
        }
    }

    void visit_packet(std::size_t packet) {
        if constexpr (shape == Shape::box) return visit_boxes(packet);
        if (const unsigned lanes = screen_packet(packet); lanes != 0) visit_lanes(packet, lanes);
    }

    void visit_copies(const Node& node) {
        if (shape == Shape::triangle && screen_packet(node.first_packet) == 0) return;
        for_each_copy(*bvh_, node, [&](Slot slot) {
            const auto [t_max, wants_copies] = (*visit_)(row_, slot);
            set_limit(t_max);
            return wants_copies;
        });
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
            T(as_length(ray_->t_min, -1)), T(precise_reach()),
            T(derived::short_test_error) * (sum_of_sizes(to_centre) + sum_of_sizes(half_size)) +
                T(thickness_)};
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) span.clip(to_centre[k], half_size[k], T(inverse_[k]));
        return span;
    }

    /// What a box stands for is dear to visit, so they go strictly front to back.
    void visit_boxes(std::size_t packet) {
        steps_.at_packet();
        const auto origin = vec_cast<Double4>(ray_->origin);
        const Vec3<Double4> low = load_corner<shape>(*bvh_, packet, 0) - origin;
        const Vec3<Double4> high = load_corner<shape>(*bvh_, packet, 1) - origin;
        const Span<Double4> span =
            span_within(Double4(0.5) * (low + high), Double4(0.5) * (high - low));
        double entries[node_width]{};
        span.entry.store(entries);
        for (unsigned lanes = (span.entry <= span.exit).bits() & used_lanes(*bvh_, packet);
             lanes != 0;) {
            const unsigned lane = least_lane(entries, lanes);
            set_limit((*visit_)(row_, slot_of(packet, lane)).t_max);
            lanes &= ~(1U << lane) & (span.entry <= Double4(precise_reach())).bits();
        }
    }

    template <class T>
    static T inverse_of(T component) {
        const T least(derived::least_component);
        return T(1) / select(abs(component) < least, least, component);
    }

    void find_unit() {
        for (std::size_t k = 0; k < 3; ++k) {
            unit_[k] = direction_[k] / max_norm(direction_);
            inverse_[k] = inverse_of(unit_[k]);
        }
        has_unit_ = true;
    }

    [[nodiscard]] double as_length(double t, double side) const {
        return length_beside(t, max_norm(direction_), side);
    }

    void set_limit(double t_max) {
        t_max_ = t_max;
        local_.to =
            is_over()
                ? std::numeric_limits<float>::lowest()
                : static_cast<float>(local_.clock.at(Double2(t_max), bvh_->frame.scale, 1)[0]);
    }

    LocalRay local_;
    Point direction_;
    /// With a longest component of 1. Only precise bounds need these two, so they are found late.
    Point unit_;
    Point inverse_;
    bool has_unit_;
    const Bvh* bvh_;
    const Ray* ray_;
    const Kernels::RayVisitor* visit_;
    std::size_t row_;
    double t_max_;
    double thickness_;
    Steps steps_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
