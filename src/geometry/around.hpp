// The order of the faces around an edge, by exact signs.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/vec.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Compares half-planes by their angle about an edge, which turns by the right-hand rule.
class Around {
public:
    /// Angles count from the half-plane of `start`.
    Around(const Segment& edge, const Point& start) : edge_(edge), start_(start) {}

    /// The sign of the angle of `p` less that of `q`. A point on the edge's line has the angle 0.
    [[nodiscard]] int compare(const Point& p, const Point& q) const;

private:
    /// 0 at the start, 1 up to half a turn, 2 at half a turn, and 3 beyond.
    [[nodiscard]] int sector_of(const Point& p) const;

    Segment edge_;
    Point start_;
};

/// A face at an edge. Its material is behind it.
struct Blade {
    Point apex;
    /// 1 if the face runs along the edge, so that turning about the edge leaves the material there;
    /// and -1 if that enters it.
    int direction;
    std::uint32_t name;
};

/// By angle. Faces that coincide count as drawn back into their material, the lower names the
/// farther, so that blocks which touch have a gap between them.
void sort_around(const Segment& edge, std::span<Blade> blades);

/// Pairs sorted blades as brackets are paired: each that enters the material, with the one that
/// leaves it again. Some stay single if there are more of one kind.
void pair_across_material(std::span<const Blade> blades,
                          FunctionRef<void(std::uint32_t entering, std::uint32_t leaving)> pair);

}  // namespace gts_bbox
