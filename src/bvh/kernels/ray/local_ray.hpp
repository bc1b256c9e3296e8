// Rays in local units, remade so that floats can follow them: the parameter is the depth along one
// axis, and a ray starts where it passes the geometry, however far away the caller's origin is.
#pragma once

#include "bvh/kernels/ray/course.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The parameters between which a line is inside a box.
struct Passage {
    Float8 entry;
    Float8 exit;

    /// Between two planes across one axis.
    static Passage of_slab(Float8 centre, Float8 half_size, Float8 inverse, Float8 at_zero) {
        const Float8 middle = multiply_add(centre, inverse, at_zero);
        return {multiply_subtract_from(half_size, abs(inverse), middle),
                multiply_add(half_size, abs(inverse), middle)};
    }

    friend Passage both(const Passage& a, const Passage& b) {
        return {max(a.entry, b.entry), min(a.exit, b.exit)};
    }

    [[nodiscard]] Float8::Mask is_open() const { return entry <= exit; }
};

/// From the caller's parameter to the local one.
template <class T>
struct LocalClock {
    T speed;
    T shift;
    T slack;

    /// A line may stray along itself too, and by more than a capped margin covers.
    static LocalClock of(const T& speed, const T& shift, const T& stray) {
        return {speed, shift, T(derived::float_margin) + T(derived::t_error) * abs(shift) + stray};
    }

    /// It lies before `t` if `side` is -1, and after it if that is 1.
    template <class Wide>
    [[nodiscard]] Wide at(Wide t, double scale, Wide side) const {
        return clamp(t * Wide(speed) * Wide(scale) - Wide(shift) + side * Wide(slack), Wide(-32),
                     Wide(32));
    }

    /// A ray that is over passes through nothing.
    template <class Wide>
    [[nodiscard]] Wide end(Wide t_max, double scale) const {
        return select(Wide(-no_limit) < t_max, at(t_max, scale, Wide(1)), Wide(-64));
    }

    [[nodiscard]] float end(double t_max, const Frame& frame) const {
        return static_cast<float>(end(Double2(t_max), frame.scale)[0]);
    }
};

/// In each lane, one coordinate of a line.
template <std::size_t width>
struct LocalCoordinates {
    using Wide = Lanes<double, width>;
    using Narrow = Lanes<float, width>;

    LocalCoordinates() = default;
    /// `start` is the origin in local units. Past the clamp, the line misses the frame either way.
    LocalCoordinates(const Wide& start, const Wide& direction, const LocalClock<Wide>& clock) {
        in_doubles.slope = direction / clock.speed;
        in_doubles.passing = clamp(start + clock.shift * in_doubles.slope, Wide(-4), Wide(4));
        passing = narrow(in_doubles.passing);
        slope = narrow(in_doubles.slope);
        const Narrow least(derived::least_float_component);
        inverse = Narrow(1) / select(abs(slope) < least, least, slope);
        at_zero = Narrow(0) - passing * inverse;
    }

    struct {
        Wide passing;
        Wide slope;
    } in_doubles;
    Narrow passing;  ///< at parameter 0
    Narrow slope;
    Narrow inverse;
    Narrow at_zero;  ///< the parameter where it is 0
};

/// How far a line of that thickness may be off in local units, once it has `slid` so far.
template <class Wide>
Wide stray_of(const Frame& frame, const Wide& thickness, const Wide& slid) {
    return Wide(frame.scale) * thickness + Wide(derived::slide_error) * slid;
}

/// An allowance as floats. Past the limit, it covers the whole frame.
template <class Wide>
auto capped(const Wide& allowance) {
    return narrow(min(allowance, Wide(16)));
}

/// One ray that has a length. Its depth is along the longest axis of its direction.
struct LocalRay {
    LocalRay(const Frame& frame, const Course& course) {
        const Double4 start = Double4(frame.scale) * (course.origin - lanes_of(frame.centre));
        const Double4 stray = stray_of(frame, Double4(course.thickness), max_of_lanes(abs(start)));
        const Double4 speed = max_of_lanes(abs(course.direction));
        const Double4 shifts = select(course.direction < Double4(0), start, Double4(0) - start);
        // Any of the longest components will do.
        const Double4 shift =
            max_of_lanes(select(abs(course.direction) < speed, Double4(-no_limit), shifts));
        const auto wide_clock = LocalClock<Double4>::of(speed, shift, stray);
        clock = {speed[0], shift[0], wide_clock.slack[0]};
        axes = {start, course.direction, wide_clock};
        margin = capped(Double4(derived::float_margin) + stray)[0];
        const double range[] = {course.t_min, course.t_max};
        static constexpr double sides[] = {-1, 1};
        const Double2 ends = clock.at(Double2::load(range), frame.scale, Double2::load(sides));
        from = static_cast<float>(ends[0]);
        to = static_cast<float>(ends[1]);
    }

    [[nodiscard]] Passage through(const Node& node) const {
        const auto slab = [&](std::size_t k) {
            return Passage::of_slab(Float8::load(node.centre[k]),
                                    Float8::load(node.half_size[k]) + Float8(margin),
                                    Float8(axes.inverse[k]), Float8(axes.at_zero[k]));
        };
        return both(both(slab(0), slab(1)), both(slab(2), {Float8(from), Float8(to)}));
    }

    LocalClock<double> clock;
    LocalCoordinates<4> axes;
    float margin;
    float from;
    float to;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
