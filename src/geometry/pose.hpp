#pragma once

#include "geometry/box.hpp"

namespace gts_bbox {

/// A matrix that is not singular, and then a shift. Most are rotations.
struct Pose {
    std::array<Point, 3> rows;
    Point shift;

    static constexpr Pose identity() { return {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}}; }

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
    [[nodiscard]] Triangle move(const Triangle& t) const {
        return {move(t[0]), move(t[1]), move(t[2])};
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

    /// A box around all moved points of `box`, as they are rounded.
    [[nodiscard]] Box3 move(const Box3& box) const;

    /// This after `first`, to rounding.
    [[nodiscard]] Pose after(const Pose& first) const {
        return {{first.turn_back(rows[0]), first.turn_back(rows[1]), first.turn_back(rows[2])},
                move(first.shift)};
    }

    [[nodiscard]] double largest_entry() const {
        return max_norm(Point{max_norm(rows[0]), max_norm(rows[1]), max_norm(rows[2])});
    }

    /// The matrix over its largest entry, whose products neither overflow nor vanish.
    [[nodiscard]] Pose normalised() const {
        const double size = largest_entry();
        const auto over_size = [&](const Point& row) {
            return Point{row[0] / size, row[1] / size, row[2] / size};
        };
        return {{over_size(rows[0]), over_size(rows[1]), over_size(rows[2])}, {}};
    }

    /// It turns normals as this turns vectors, apart from their lengths.
    [[nodiscard]] Pose cofactors() const {
        return {{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}, {}};
    }

    [[nodiscard]] double determinant() const { return dot(rows[0], cross(rows[1], rows[2])); }

    /// Whether it keeps lengths, to within `allowance`. It may mirror.
    [[nodiscard]] bool is_rigid(double allowance = chosen::rotation_tolerance) const {
        const auto& [x, y, z] = rows;
        return max(max_norm(Point{norm2(x) - 1, norm2(y) - 1, norm2(z) - 1}),
                   max_norm(Point{dot(x, y), dot(y, z), dot(z, x)})) <= allowance;
    }

    /// No vector grows by more. The bound is tight for a rotation that is scaled evenly.
    [[nodiscard]] double stretch() const {
        const double size = largest_entry();
        if (size == 0) return 0;
        const Pose unit = normalised();
        double most = 0;
        for (const Point& row : unit.rows) most = max(most, dot(abs(unit.turn(row)), {1, 1, 1}));
        return size * sqrt(most) * (1 + derived::stretch_error);
    }
};

/// The way back from a pose.
struct Inverse {
    explicit Inverse(const Pose& forward);

    [[nodiscard]] bool is_usable() const { return !std::isinf(condition); }

    Pose pose{};
    double stretch = 0;
    /// The greatest stretch over the least.
    double condition = std::numeric_limits<double>::infinity();
};

}  // namespace gts_bbox
