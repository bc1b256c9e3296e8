#pragma once

#include <optional>

#include "geometry/pose.hpp"

namespace gts_bbox {

/// About an axis of length 1, with the same bits under every C library.
Pose rotation(const Point& axis, double angle);

/// From one pose to another as t goes from 0 to 1: the origin moves in a straight line, and the
/// body turns about it evenly, by the shorter way.
class Motion {
public:
    /// Nothing if more than a turn lies between the two, beyond what rounding to 3 decimals gives.
    static std::optional<Motion> between(const Pose& start, const Pose& end);

    [[nodiscard]] Pose at(double t) const;

    [[nodiscard]] Motion shifted(const Point& shift) const {
        Motion other = *this;
        other.start_.shift = start_.shift + shift;
        return other;
    }

    /// Of any point of a box.
    [[nodiscard]] double top_speed(const Box3& box) const;
    /// How far such a point gets from the straight line between its ends.
    [[nodiscard]] double bulge(const Box3& box) const;
    /// A box around all places of a box's points.
    [[nodiscard]] Box3 swept(const Box3& box) const;

    Point velocity{};
    Point spin{};  ///< along the axis, and as long as the angle
    double angle = 0;
    /// What is left between the two matrices after the turn moves no point faster than this, times
    /// its distance from the origin.
    double drift = 0;

private:
    Pose start_{};
    Pose rest_{};
};

}  // namespace gts_bbox
