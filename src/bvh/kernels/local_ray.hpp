#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// A ray in local units, remade so that floats can follow it: its longest component is 1, and it
/// starts where it passes the geometry, however far away the caller's origin is.
class LocalRay {
public:
    LocalRay() = default;
    LocalRay(const Frame& frame, const Point& origin, const Point& direction)
        : speed_(max_norm(direction)), scale_(frame.scale) {
        // In lanes, where clamping needs no branches.
        const auto lanes_of = [](const Point& p) {
            return Double4::generate([&](std::size_t k) { return p[k % 3]; });
        };
        const Double4 unit = lanes_of(direction) / Double4(speed_);
        const Double4 start = Double4(frame.scale) * (lanes_of(origin) - lanes_of(frame.centre));
        const Double4 none(-std::numeric_limits<double>::max());
        const Double4 shift =
            Double4(0) - max_of_lanes(select(abs(unit) < Double4(1), none, start * unit));
        shift_ = shift[0];
        slack_ = Frame::margin + 0x1p-36 * abs(shift_);

        // Past these clamps the margin covers the whole scene, or the ray misses it either way.
        const Double4 margin = Double4(Frame::margin) + Double4(0x1p-49) * max_of_lanes(abs(start));
        const Double4 passing = clamp(start + shift * unit, Double4(-4), Double4(4));
        const Double4 least(0x1p-30);
        const Double4 inverse = Double4(1) / select(abs(unit) < least, least, unit);
        const Double4 at_zero = Double4(0) - passing * inverse;
        const Double4 margins = min(margin, Double4(16)) * abs(inverse);
        for (std::size_t k = 0; k < 3; ++k) {
            inverse_[k] = Float8(static_cast<float>(inverse[k]));
            at_zero_[k] = Float8(static_cast<float>(at_zero[k]));
            margin_[k] = Float8(static_cast<float>(margins[k]));
        }
    }

    /// Local parameters that lie before and after the caller's parameter `t`.
    [[nodiscard]] float before(double t) const { return to_local(t, -slack_); }
    [[nodiscard]] float after(double t) const { return to_local(t, slack_); }

    struct Passage {
        Float8 entry;
        Float8 exit;
    };

    /// Where the part from `from` to `to` is inside the box of each child.
    [[nodiscard]] Passage through(const Node& node, float from, float to) const {
        Vec3<Float8> enters;
        Vec3<Float8> exits;
        for (std::size_t k = 0; k < 3; ++k) {
            const Float8 middle =
                multiply_add(Float8::load(node.centre[k]), inverse_[k], at_zero_[k]);
            const Float8 half =
                multiply_add(Float8::load(node.half_size[k]), abs(inverse_[k]), margin_[k]);
            enters[k] = middle - half;
            exits[k] = middle + half;
        }
        return {max(max(enters[0], enters[1]), max(enters[2], Float8(from))),
                min(min(exits[0], exits[1]), min(exits[2], Float8(to)))};
    }

private:
    [[nodiscard]] float to_local(double t, double slack) const {
        const Double2 local(t * speed_ * scale_ - shift_ + slack);
        return static_cast<float>(clamp(local, Double2(-32), Double2(32))[0]);
    }

    double speed_;
    double scale_;
    double shift_;
    double slack_;
    Vec3<Float8> inverse_;
    Vec3<Float8> at_zero_;  ///< the parameter where each coordinate is 0
    Vec3<Float8> margin_;   ///< as a parameter
};

}  // namespace gts_bbox::GTS_BBOX_ISA
