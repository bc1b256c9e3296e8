#pragma once

#include "geometry/box.hpp"

namespace gts_bbox {

/// A rotation, to float precision, and then a shift.
struct Pose {
    /// How far the products of the rotation's columns may be from 0 and 1.
    static constexpr double tolerance = 1e-5;

    std::array<Point, 3> rows;
    Point shift;

    template <class T>
    [[nodiscard]] Vec3<T> turn(const Vec3<T>& v) const {
        return {dot(vec_cast<T>(rows[0]), v), dot(vec_cast<T>(rows[1]), v),
                dot(vec_cast<T>(rows[2]), v)};
    }

    /// The formula that defines a moved vertex.
    template <class T>
    [[nodiscard]] Vec3<T> move(const Vec3<T>& p) const {
        return turn(p) + vec_cast<T>(shift);
    }

    /// By the transpose: dot(v, turn(p)) is dot(turn_back(v), p).
    template <class T>
    [[nodiscard]] Vec3<T> turn_back(const Vec3<T>& v) const {
        return v[0] * vec_cast<T>(rows[0]) + v[1] * vec_cast<T>(rows[1]) +
               v[2] * vec_cast<T>(rows[2]);
    }

    /// The half-size of the box around a turned box.
    template <class T>
    [[nodiscard]] Vec3<T> turn_half_size(const Vec3<T>& half_size) const {
        return Pose{{abs(rows[0]), abs(rows[1]), abs(rows[2])}, {}}.turn(half_size);
    }

    [[nodiscard]] double determinant() const { return dot(rows[0], cross(rows[1], rows[2])); }

    /// By the true inverse, which the transpose only approaches.
    [[nodiscard]] Point move_back(const Point& p) const {
        const Pose cofactors{
            {cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}, {}};
        return (1 / determinant()) * cofactors.turn_back(p - shift);
    }
};

}  // namespace gts_bbox
