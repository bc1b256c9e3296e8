// The vectorised traversals. Each is written once, in bvh/kernels/, and compiled for every
// instruction set. They find primitives and hand them to a visitor, which holds the query's logic.
// An empty BVH visits nothing.
#pragma once

#include <span>

#include "bvh/bvh.hpp"
#include "geometry/ray.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// What the triangles under each child of a node look like from afar, in local units.
struct alignas(32) Moments {
    float area[3][node_width];  ///< the sum of vector areas
    /// The symmetric part of the sum of area x (centroid - box centre): xx, yy, zz, yz, zx, xy.
    float spread[6][node_width];
};

struct Kernels {
    /// Returns the new limit, which is no greater. A negative one ends the search.
    using NearVisitor = FunctionRef<double(Slot slot, double distance)>;
    /// Returns whether to go on.
    using OverlapVisitor = FunctionRef<bool(Slot slot)>;
    /// Returns the new greatest t of interest. One below `t_min` ends that ray's search.
    using RayVisitor = FunctionRef<double(std::size_t ray, Slot slot)>;

    void (*fit)(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices);

    /// Visits, once, each primitive whose distance from `p` is within the limit at that time.
    /// `hint`, unless it is `no_slot`, is probably near and is tried first.
    void (*visit_near)(const Bvh& bvh, const Point& p, double limit, Slot hint, NearVisitor visit);

    /// Visits, in slot order, each primitive whose box overlaps `box`, which may be infinite.
    void (*visit_overlapping)(const Bvh& bvh, const Box3& box, OverlapVisitor visit);

    /// Visits, roughly front to back, each triangle that each ray may hit. Rays take turns.
    void (*visit_along)(const Bvh& bvh, std::span<const Ray> rays, RayVisitor visit);

    /// The total solid angle at `p`. Subtrees farther than `remoteness` times their radius
    /// contribute through their moments, of which there is one for each node.
    double (*solid_angle)(const Bvh& bvh, const Moments* moments, const Point& p, float remoteness);
};

namespace baseline {
extern const Kernels table;
}
namespace avx2 {
extern const Kernels table;
}

/// The kernels for `instruction_set()`.
const Kernels& kernels();

}  // namespace gts_bbox
