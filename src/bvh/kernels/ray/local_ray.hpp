// Rays in local units, remade so that floats can follow them: the longest component is 1, and a ray
// starts where it passes the geometry, however far away the caller's origin is.
#pragma once

#include "bvh/kernels/ray/course.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The parameters between which a line is inside a box.
struct Passage {
    Float8 entry;
    Float8 exit;

    static Passage of(const Vec3<Float8>& enters, const Vec3<Float8>& exits, Float8 from,
                      Float8 to) {
        return {max(max(enters[0], enters[1]), max(enters[2], from)),
                min(min(exits[0], exits[1]), min(exits[2], to))};
    }
};

/// A line, as the slab test wants it. `T` is float, or holds a line in each lane.
template <class T>
struct Slopes {
    Vec3<T> inverse;
    Vec3<T> at_zero;  ///< the parameter where each coordinate is 0
    T margin;

    [[nodiscard]] Passage through(const Vec3<Float8>& centre, const Vec3<Float8>& half_size,
                                  Float8 from, Float8 to) const {
        Vec3<Float8> enters;
        Vec3<Float8> exits;
        for (std::size_t k = 0; k < 3; ++k) {
            const Float8 rate(inverse[k]);
            const Float8 middle = multiply_add(centre[k], rate, Float8(at_zero[k]));
            const Float8 half = half_size[k] + Float8(margin);
            enters[k] = multiply_subtract_from(half, abs(rate), middle);
            exits[k] = multiply_add(half, abs(rate), middle);
        }
        return Passage::of(enters, exits, from, to);
    }
};

/// From the caller's parameter to the local one.
template <class T>
struct LocalClock {
    T speed;
    T shift;
    T slack;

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

template <std::size_t width>
Lanes<float, width> narrow(const Lanes<double, width>& value) {
    return Lanes<float, width>::generate([&](std::size_t lane) { return value[lane]; });
}

/// Lines that have a length. With one row, that holds the three axes of one line in its lanes. With
/// three, each holds one axis of a line in each lane.
template <std::size_t rows, std::size_t width>
struct LocalLines {
    using Wide = Lanes<double, width>;
    using Narrow = Lanes<float, width>;
    using Rows = std::array<Wide, rows>;

    /// The origin is from the frame's centre.
    LocalLines(const Frame& frame, const Rows& origin, const Rows& direction,
               const Wide& thickness) {
        Rows start;
        for (std::size_t k = 0; k < rows; ++k) start[k] = Wide(frame.scale) * origin[k];
        const Wide speed = greatest([&](std::size_t k) { return abs(direction[k]); });
        // Any of the longest components will do.
        const Wide shift = greatest([&](std::size_t k) {
            return select(abs(direction[k]) < speed, Wide(-no_limit),
                          select(direction[k] < Wide(0), start[k], Wide(0) - start[k]));
        });
        clock = {speed, shift, Wide(derived::float_margin) + Wide(derived::t_error) * abs(shift)};
        // Past these clamps the margin covers the whole scene, or the ray misses it either way.
        const Wide slid = greatest([&](std::size_t k) { return abs(start[k]); });
        margin = narrow(min(Wide(derived::float_margin) + Wide(frame.scale) * thickness +
                                Wide(derived::slide_error) * slid,
                            Wide(16)));
        const Narrow least(derived::least_float_component);
#pragma GCC unroll 3
        for (std::size_t k = 0; k < rows; ++k) {
            const Wide scaled = direction[k] / speed;
            passing[k] = narrow(clamp(start[k] + shift * scaled, Wide(-4), Wide(4)));
            unit[k] = narrow(scaled);
            inverse[k] = Narrow(1) / select(abs(unit[k]) < least, least, unit[k]);
        }
    }

    [[nodiscard]] Narrow at_zero(std::size_t k) const {
        return Narrow(0) - passing[k] * inverse[k];
    }

    std::array<Narrow, rows> passing;  ///< the point at parameter 0
    std::array<Narrow, rows> unit;
    std::array<Narrow, rows> inverse;
    Narrow margin;
    LocalClock<Wide> clock;

private:
    /// Over the axes.
    template <class Row>
    static Wide greatest(Row row) {
        if constexpr (rows == 1) {
            return max_of_lanes(row(0));
        } else {
            return max(max(row(0), row(1)), row(2));
        }
    }
};

/// One ray that has a length.
struct LocalRay {
    LocalRay(const Frame& frame, const Course& course)
        : line(frame, {course.origin - lanes_of(frame.centre)}, {course.direction},
               Double4(course.thickness)),
          clock{line.clock.speed[0], line.clock.shift[0], line.clock.slack[0]} {
        const double range[] = {course.t_min, course.t_max};
        static constexpr double sides[] = {-1, 1};
        const Double2 ends = clock.at(Double2::load(range), frame.scale, Double2::load(sides));
        from = static_cast<float>(ends[0]);
        to = static_cast<float>(ends[1]);
    }

    [[nodiscard]] Slopes<float> slopes() const {
        const auto axes = [](Float4 v) { return Vec3<float>{v[0], v[1], v[2]}; };
        return {axes(line.inverse[0]), axes(line.at_zero(0)), line.margin[0]};
    }

    LocalLines<1, 4> line;
    LocalClock<double> clock;
    float from;
    float to;
};

/// A ray that has a length in each lane.
struct LocalRays : LocalLines<3, 8> {
    static constexpr std::size_t width = 8;
    using Courses = std::array<Course, width>;

    LocalRays(const Frame& frame, const Courses& courses)
        : LocalLines(frame, each(courses, &Course::origin) - vec_cast<Wide>(frame.centre),
                     each(courses, &Course::direction), each(courses, &Course::thickness)),
          slopes{
              {inverse[0], inverse[1], inverse[2]}, {at_zero(0), at_zero(1), at_zero(2)}, margin},
          from(narrow(clock.at(each(courses, &Course::t_min), frame.scale, Wide(-1)))),
          to(narrow(clock.at(each(courses, &Course::t_max), frame.scale, Wide(1)))) {}

    Slopes<Narrow> slopes;
    Narrow from;
    Narrow to;

private:
    static Wide each(const Courses& courses, double Course::*field) {
        return Wide::generate([&](std::size_t i) { return courses[i].*field; });
    }

    static Vec3<Wide> each(const Courses& courses, Double4 Course::*field) {
        const auto row = [&](std::size_t k) {
            return Wide::generate([&](std::size_t i) { return (courses[i].*field)[k]; });
        };
        return {row(0), row(1), row(2)};
    }
};

}  // namespace gts_bbox::GTS_BBOX_ISA
