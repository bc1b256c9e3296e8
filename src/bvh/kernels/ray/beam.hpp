// Eight rays that run nearly alike, one in each lane of a tree's local floats. The axes are turned
// and mirrored so that all rays rise along each, and about fastest along the last: the depth.
#pragma once

#include "bvh/kernels/ray/ray_stack.hpp"
#include "bvh/kernels/ray/sight.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// What the rays of a beam have in common.
struct Heading {
    std::size_t depth_axis;
    unsigned octant;  ///< bit k is set if none falls along axis k

    /// There is none if the rays differ too much, or if one has no length or is out of range.
    static std::optional<Heading> of(const Courses& courses) {
        const Vec3<Double8>& direction = courses.direction;
        unsigned octant = 0;
        unsigned against = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const unsigned falls = is_any((direction[k] < Double8(0)).bits());
            against |= falls * (direction[k] > Double8(0)).bits();
            octant |= (1 - falls) << k;
        }
        const std::size_t axis =
            largest_axis(abs(Point{direction[0][0], direction[1][0], direction[2][0]}));
        const Double8 speed = abs(direction[axis]);
        const Double8 longest = max_norm(direction);
        const Double8 largest = max(max(max_norm(courses.origin), longest), courses.thickness);
        const auto is_usable =
            both(speed > Double8(derived::least_length), largest <= Double8(max_coordinate));
        const auto is_steady = longest <= Double8(derived::steepest_slope) * speed;
        if ((both(is_usable, is_steady).bits() & ~against) != (1U << Courses::width) - 1) return {};
        return Heading{axis, octant};
    }
};

/// A packet of triangles and the rays of a beam, from the packet's first corner. Floats then
/// resolve it however small it is.
struct BeamPacket {
    float corners[3][3][packet_width];  ///< by corner, by axis and by lane
    float size;                         ///< no coordinate is larger
    float depth;                        ///< of the first corner
    Float8 passing[2];                  ///< the rays at that depth
};

/// What the rays of a beam see of one triangle.
struct Glimpse {
    /// A hit lies between these depths, with room for the error of its t.
    Float8 low;
    Float8 high;
    Float8::Mask possible;  ///< that the ray hits it
    Float8::Mask certain;   ///< that the line hits it, off its edges
    unsigned entering;      ///< of the certain hits, those on the front
};

class Beam {
public:
    Beam(const Frame& frame, const Courses& courses, const Heading& heading)
        : axes_{{frame, heading, 1}, {frame, heading, 2}, {frame, heading, 0}},
          octant_(heading.octant),
          scale_(frame.scale) {
        const auto start = [&](std::size_t k) {
            return axes_[k].from(axes_[k].centre, courses.origin[axes_[k].index]);
        };
        const auto speed = [&](std::size_t k) { return abs(courses.direction[axes_[k].index]); };
        const Vec3<Double8> origin{start(0), start(1), start(2)};
        const Double8 stray = stray_of(frame, courses.thickness, max_norm(origin));
        clock_ = LocalClock<Double8>::of(speed(2), Double8(0) - origin[2], stray);
        sideways_[0] = {origin[0], speed(0), clock_};
        sideways_[1] = {origin[1], speed(1), clock_};
        stray_ = max_of_lanes(capped(stray));
        margin_ = Float8(derived::float_margin) + stray_;
        slack_ = Float8(derived::float_margin) + capped(clock_.slack);
        from_ = narrow(clock_.at(courses.t_min, scale_, Double8(-1)));
        earliest_ = min_of_lanes(from_);
        to_ = narrow(clock_.end(courses.t_max, scale_));
    }

    /// How far apart the rays may be within the frame, where a depth is at most 1. A beam that is
    /// wider than 1 must not search, since its errors may pass the clamps.
    [[nodiscard]] float width() const {
        const auto apart = [](const LocalCoordinates<8>& each) {
            return abs(each.passing - Float8(each.passing[0])) +
                   abs(each.slope - Float8(each.slope[0]));
        };
        const Float8 most = max(apart(sideways_[0]), apart(sideways_[1]));
        return max_of_lanes(most + Float8(4) * slack_)[0];
    }

    [[nodiscard]] unsigned octant() const { return octant_; }
    [[nodiscard]] float reach() const { return max_of_lanes(to_)[0]; }
    /// The rays that go at least so deep.
    [[nodiscard]] unsigned reaching(Float8 depth) const { return (depth <= to_).bits(); }

    /// Here the lanes hold the children, and the rays take turns.
    [[nodiscard]] Entries through(const RayNode& node) const {
        const auto sides = [&](std::size_t k) -> Passage {
            const float* both_sides = node.sides[axes_[k].index];
            const Float8 sign(axes_[k].sign);
            return {multiply_add(Float8::load(both_sides + (axes_[k].exit_side ^ node_width)), sign,
                                 Float8(0) - margin_),
                    multiply_add(Float8::load(both_sides + axes_[k].exit_side), sign, margin_)};
        };
        const Passage box[] = {sides(0), sides(1), sides(2)};
        const Float8 entry = max(box[2].entry, earliest_);
        constexpr float never = 64;
        Float8 nearest(never);
#pragma GCC unroll 8
        for (std::size_t ray = 0; ray < Courses::width; ++ray) {
            const auto across = [&](std::size_t k) -> Passage {
                const Float8 inverse = sideways_[k].inverse.broadcast(ray);
                const Float8 at_zero = sideways_[k].at_zero.broadcast(ray);
                return {multiply_add(box[k].entry, inverse, at_zero),
                        multiply_add(box[k].exit, inverse, at_zero)};
            };
            const Passage own =
                both(both(across(0), across(1)), {entry, min(box[2].exit, to_.broadcast(ray))});
            nearest = min(nearest, select(own.is_open(), own.entry, Float8(never)));
        }
        return {(nearest < Float8(never)).bits(), nearest};
    }

    /// Fills `packet`, and returns its lanes that some ray may hit. `girth` is the sum of the sides
    /// of its box.
    unsigned screen(const CornerLanes* corners, float girth, BeamPacket& packet) const {
        Point anchor;
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) {
            const Axis& axis = axes_[k];
            const double first = corners[0].xyz[axis.index][0];
            anchor[k] = axis.scale * (first - axis.centre);
#pragma GCC unroll 3
            for (std::size_t i = 0; i < 3; ++i)
                narrow(axis.from(first, Double4::load(corners[i].xyz[axis.index])))
                    .store(packet.corners[i][k]);
        }
        packet.size = girth + margin_[0];
        packet.depth = static_cast<float>(anchor[2]);
        for (std::size_t k = 0; k < 2; ++k) {
            const auto& [passing, slope] = sideways_[k].in_doubles;
            packet.passing[k] =
                narrow(multiply_add(slope, Double8(anchor[2]), passing - Double8(anchor[k])));
        }
        // If a ray hits a triangle, no corner is farther to its side than the shadow is wide.
        const Float8 radius = Float8(float{derived::steepest_slope} * girth) + Float8(8) * margin_;
        const Float8 least = Float8(0) - error_at(radius, packet);
        unsigned possible = 0;
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < packet_width; ++lane)
            possible |= is_any((least <= shadow_of(packet, lane).inside()).bits()) << lane;
        return possible;
    }

    [[nodiscard]] Glimpse look(const BeamPacket& packet, unsigned lane) const {
        const Shadow shadow = shadow_of(packet, lane);
        const Float8 error = error_at(shadow.radius(), packet);
        const Float8 inside = shadow.inside();
        const auto certain = inside > error;
        const Vec3<Float8>& depths = shadow.depths;
        const Float8 nearest = min(min(depths[0], depths[1]), depths[2]);
        const Float8 farthest = max(max(depths[0], depths[1]), depths[2]);
        const Float8 inverse = Float8(1) / select(certain, shadow.area(), Float8(1));
        const Float8 depth = shadow.moment() * inverse;
        const Float8 doubt =
            Float8(4) * error * (farthest - nearest + margin_ + margin_) * abs(inverse);
        const Float8 low =
            select(certain, depth - doubt, nearest) + (Float8(packet.depth) - slack_);
        const Float8 high =
            select(certain, depth + doubt, farthest) + (Float8(packet.depth) + slack_);
        // Each mirror turns the shadow over.
        const unsigned turned_over = 0 - (std::popcount(~octant_ & 7) & 1U);
        return {low, high, both(Float8(0) <= inside + error, both(low <= to_, from_ <= high)),
                certain, (inverse < Float8(0)).bits() ^ turned_over};
    }

    /// Ends the rays at their certain hits that plainly come after their starts.
    void end_at(const Glimpse& seen) {
        const auto counts =
            both(both(seen.possible, seen.certain), seen.low > from_ + slack_ + slack_);
        to_ = select(counts, min(to_, seen.high), to_);
    }

    void end_at(const Double8& t_max) {
        to_ = min(to_, narrow(clock_.end(t_max, scale_)));
    }

    /// From each ray's depth back to the caller's parameter.
    struct Timetable {
        double shifts[Courses::width];
        double paces[Courses::width];

        [[nodiscard]] double at(float depth, unsigned ray) const {
            return (depth + shifts[ray]) * paces[ray];
        }
    };

    [[nodiscard]] Timetable timetable() const {
        Timetable table;
        clock_.shift.store(table.shifts);
        (Double8(1) / (clock_.speed * Double8(scale_))).store(table.paces);
        return table;
    }

private:
    struct Axis {
        Axis(const Frame& frame, const Heading& heading, std::size_t turns)
            : index((heading.depth_axis + turns) % 3),
              exit_side((heading.octant >> index & 1) * node_width),
              sign(static_cast<float>(heading.octant >> index & 1) * 2 - 1),
              scale(sign * frame.scale),
              centre(frame.centre[index]) {}

        /// In local units. The scale is a power of two, so this rounds only once.
        template <class Wide>
        [[nodiscard]] Wide from(double start, const Wide& coordinate) const {
            return multiply_add(coordinate, Wide(scale), Wide(-scale * start));
        }

        std::size_t index;
        std::size_t exit_side;
        float sign;
        double scale;
        double centre;
    };

    [[nodiscard]] Shadow<Float8> shadow_of(const BeamPacket& packet, unsigned lane) const {
        const auto sheared = [&](std::size_t corner) {
            const auto coordinate = [&](std::size_t k) {
                return Float8(packet.corners[corner][k][lane]);
            };
            const auto aside = [&](std::size_t k) {
                return multiply_subtract_from(sideways_[k].slope, coordinate(2),
                                              coordinate(k) - packet.passing[k]);
            };
            return Vec3<Float8>{aside(0), aside(1), coordinate(2)};
        };
        return {sheared(0), sheared(1), sheared(2)};
    }

    /// Of the weights of a shadow.
    [[nodiscard]] Float8 error_at(Float8 radius, const BeamPacket& packet) const {
        const Float8 blur = Float8(derived::float_shear_error) * (Float8(packet.size) + radius) +
                            Float8(10) * stray_;
        return blur * (radius + blur);
    }

    Axis axes_[3];
    unsigned octant_;
    double scale_;
    LocalClock<Double8> clock_;
    LocalCoordinates<8> sideways_[2];
    Float8 stray_;  ///< the most of any ray
    Float8 margin_;
    Float8 slack_;  ///< of a hit's depth
    Float8 from_;
    Float8 earliest_;
    Float8 to_;
};

}  // namespace gts_bbox::GTS_BBOX_ISA
