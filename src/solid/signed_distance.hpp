#pragma once

#include "solid/solid.hpp"

namespace gts_bbox {

inline double with_sign(double distance, Side side) {
    if (side == Side::surface) return 0;
    // A distance that rounds to 0 must still carry its sign.
    const double magnitude = max(distance, std::numeric_limits<double>::min());
    return side == Side::inside ? -magnitude : magnitude;
}

/// The side of a surface that need not have an inside: behind or before the nearest face, edge or
/// corner.
class NormalSign {
public:
    /// The solid must outlive this.
    explicit NormalSign(const Solid& solid) : solid_(solid) {}

    [[nodiscard]] const Solid& solid() const { return solid_; }

    /// `nearest` is the match for `p` among the given triangles, which need not be found.
    [[nodiscard]] Side side_of(const Point& p, const Match& nearest) const;

    /// Whether it is one closed shell that does not touch itself, whose back is its inside.
    [[nodiscard]] bool equals_solid() const;

    /// The side of all points in `box`, if the box is plainly on that side of each face that can be
    /// the nearest to one. Some face is within `reach` of every point.
    [[nodiscard]] std::optional<Side> side_of_all(const Box3& box, double reach) const;

private:
    /// Around the normals under each child of a node.
    using Normals = std::array<Box3, node_width>;
    [[nodiscard]] Point normal_at(Slot slot) const;
    [[nodiscard]] std::unique_ptr<std::vector<Normals>> bound_normals() const;

    const Solid& solid_;
    Once<bool> equals_solid_;
    Once<std::vector<Normals>> normals_;
};

}  // namespace gts_bbox
