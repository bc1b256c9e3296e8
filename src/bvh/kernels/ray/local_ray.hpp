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

/// One ray that has a length. It is `LocalRays` with the three axes in lanes.
struct LocalRay {
    LocalRay(const Frame& frame, const Course& course) {
        const auto& [origin, direction, thickness, t_min, t_max] = course;
        const auto narrow = [](Double4 v) {
            return Float4::generate([&](std::size_t k) { return v[k]; });
        };
        const Double4 start = Double4(frame.scale) * (origin - lanes_of(frame.centre));
        const Double4 speed = max_of_lanes(abs(direction));
        const Double4 scaled = direction / speed;
        // Any of the longest components will do.
        const Double4 shift =
            max_of_lanes(select(abs(direction) < speed, Double4(-no_limit),
                                select(direction < Double4(0), start, Double4(0) - start)));
        clock = {speed[0], shift[0], derived::float_margin + derived::t_error * abs(shift[0])};
        margin = narrow(min(Double4(derived::float_margin + frame.scale * thickness) +
                                Double4(derived::slide_error) * max_of_lanes(abs(start)),
                            Double4(16)));
        const Float4 unit = narrow(scaled);
        const Float4 least(derived::least_float_component);
        inverse = Float4(1) / select(abs(unit) < least, least, unit);
        passing = narrow(clamp(start + shift * scaled, Double4(-4), Double4(4)));
        const double range[] = {t_min, t_max};
        static constexpr double sides[] = {-1, 1};
        const Double2 ends = clock.at(Double2::load(range), frame.scale, Double2::load(sides));
        from = static_cast<float>(ends[0]);
        to = static_cast<float>(ends[1]);
    }

    [[nodiscard]] Slopes<float> slopes() const {
        const auto axes = [](Float4 v) { return Vec3<float>{v[0], v[1], v[2]}; };
        return {axes(inverse), axes(Float4(0) - passing * inverse), margin[0]};
    }

    Float4 inverse;
    Float4 passing;  ///< the point at parameter 0
    Float4 margin;
    LocalClock<double> clock;
    float from;
    float to;
};

/// A ray in each lane. One of no length has `from` beyond `to`.
struct LocalRays {
    static constexpr std::size_t width = 8;
    using Wide = Double8;
    using Narrow = Float8;

    LocalRays(const Frame& frame, const std::array<Course, width>& courses) {
        const auto each = [&](double Course::*field) {
            return Wide::generate([&](std::size_t i) { return courses[i].*field; });
        };
        Vec3<Wide> direction;
        Vec3<Wide> start;
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) {
            direction[k] = Wide::generate([&](std::size_t i) { return courses[i].direction[k]; });
            start[k] = Wide(frame.scale) *
                       (Wide::generate([&](std::size_t i) { return courses[i].origin[k]; }) -
                        Wide(frame.centre[k]));
        }
        const Wide speed = max_norm(direction);
        const auto has_length = speed > Wide(0);
        clock.speed = select(has_length, speed, Wide(1));

        Vec3<Wide> scaled;
        clock.shift = Wide(0);
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) {
            scaled[k] = direction[k] / clock.speed;
            clock.shift =
                select(abs(direction[k]) < speed, clock.shift, Wide(0) - start[k] * scaled[k]);
        }
        clock.slack = Wide(derived::float_margin) + Wide(derived::t_error) * abs(clock.shift);
        from = narrow(
            select(has_length, clock.at(each(&Course::t_min), frame.scale, Wide(-1)), Wide(64)));
        to = narrow(clock.at(each(&Course::t_max), frame.scale, Wide(1)));

        // Past these clamps the margin covers the whole scene, or the ray misses it either way.
        slopes.margin =
            narrow(min(Wide(derived::float_margin) + Wide(frame.scale) * each(&Course::thickness) +
                           Wide(derived::slide_error) * max_norm(start),
                       Wide(16)));
        const Narrow least(derived::least_float_component);
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) {
            passing[k] = narrow(clamp(start[k] + clock.shift * scaled[k], Wide(-4), Wide(4)));
            unit[k] = narrow(scaled[k]);
            slopes.inverse[k] = Narrow(1) / select(abs(unit[k]) < least, least, unit[k]);
            slopes.at_zero[k] = Narrow(0) - passing[k] * slopes.inverse[k];
        }
    }

    Vec3<Narrow> passing;  ///< the point at parameter 0
    Vec3<Narrow> unit;
    Slopes<Narrow> slopes;
    LocalClock<Wide> clock;
    Narrow from;
    Narrow to;

    static Narrow narrow(Wide value) {
        return Narrow::generate([&](std::size_t lane) { return value[lane]; });
    }
};

}  // namespace gts_bbox::GTS_BBOX_ISA
