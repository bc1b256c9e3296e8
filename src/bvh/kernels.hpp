// The vectorised traversals. Each is written once, in bvh/kernels/, and compiled for every
// instruction set. They find primitives and hand them to a visitor, which holds the query's logic.
// An empty BVH visits nothing.
#pragma once

#include <optional>
#include <span>

#include "bvh/instances.hpp"
#include "bvh/match.hpp"
#include "geometry/distance.hpp"
#include "geometry/pose.hpp"
#include "geometry/ray.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// What the triangles under each child of a node look like from afar. Lengths are from `origin`,
/// and times `scale`.
struct alignas(32) Moments {
    float centre[3][node_width];
    float radius[node_width];
    /// A linear, a quadratic and a cubic form in the direction to the centre. Over the second,
    /// third and fourth powers of the distance, they add up to the solid angle.
    float forms[3 + 6 + 10][node_width];
    Point origin;
    double scale;
};

/// Edges of a mesh's boundary, and how often each counts. A spare lane counts 0 times.
struct alignas(32) EdgeLanes {
    double from[3][packet_width];
    double to[3][packet_width];
    double weight[packet_width];
};

/// Whether to compare bounding boxes, or the primitives themselves.
enum class OverlapTest { boxes, exact };

struct NearSearch {
    Point point;
    double limit;
    Slot hint = no_slot;               ///< probably near, and tried first
    std::size_t max_steps = SIZE_MAX;  ///< if under a few thousand, the search gives up after them
};

struct ClosestQuery {
    Point point;
    double limit;  ///< a negative one finds nothing
    Id skipped;
};

/// A search for all points of a cloud within a radius that few are expected in.
struct Gathering {
    static constexpr std::size_t capacity = 256;
    enum class Order { by_distance, by_id };

    Point point;
    double radius;
    Order order = Order::by_distance;
    Id lowest_id = 0;
};

/// How a search goes on after a primitive. Copies of it that have higher ids may be passed over.
enum class Next { stop, go_on, skip_copies };

/// Rays, and the triangles that they pass through unseen.
struct RayBatch {
    std::span<const Ray> rays;
    const Id* skipped = nullptr;  ///< `skips_per_ray` for each
    std::size_t skips_per_ray = 0;
    int culled_facing = 0;  ///< 0 if none

    [[nodiscard]] bool skips(std::size_t ray, Id id) const {
        return skips_per_ray != 0 &&
               Skipped{{skipped + ray * skips_per_ray, skips_per_ray}}.has(id);
    }
};

enum class WantedHits {
    first,  ///< with those that tie with it, but for its copies; and perhaps some later ones
    any,    ///< whose numbers may be left out
    all,
};

struct RaySearch : RayBatch {
    WantedHits wanted;
};

/// A triangle, and the ray that is cast at it.
struct RayTarget {
    const Instance* instance;  ///< if the triangle is of one
    std::uint32_t ray;
    Slot slot;
};

/// Two trees, or parts of them, and how near their primitives must be.
struct PairSearch {
    const Bvh& first;
    const Bvh& second;
    OverlapTest test;
    const Pose* pose = nullptr;    ///< moves `second`, if there is one
    double limit = 0;              ///< a distance, for the exact test
    bool is_self = false;          ///< the trees are one, and only pairs of rising slots count
    bool skips_copies = false;     ///< of a primitive, with higher ids; it may still visit some
    bool is_limit_slight = false;  ///< beside the primitives, so that it is searched as 0 is
    Place first_part = no_place;
    Place second_part = no_place;
    /// Asked about two subtrees whose gap is too near the limit for floats to tell.
    std::optional<FunctionRef<bool(Child first, Child second, double limit)>> are_beyond{};
};

struct Kernels {
    /// Returns the new limit, which is no greater. One of negative value ends the search.
    using NearVisitor = FunctionRef<Match(Match match)>;
    using OverlapVisitor = FunctionRef<Next(Slot slot)>;
    using RayVisitor = FunctionRef<void(const RayTarget& target, const RayHit& hit)>;
    /// Returns the new limit, which is no greater. A negative one ends the search.
    using PairVisitor = FunctionRef<double(Slot first, Slot second)>;

    /// Fits the nodes [begin, end) and their packets. It leaves out children before `begin`, so the
    /// nodes above those need `refit_inner_children` afterwards.
    void (*fit_nodes)(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices,
                      Child begin, Child end);
    void (*refit_inner_children)(Bvh& bvh, Node& node);

    /// Visits, once, each primitive that comes before the limit at that time, by distance and then
    /// by id. Returns false if it gave up.
    bool (*visit_near)(const Bvh& bvh, const NearSearch& search, NearVisitor visit);

    /// The first match of each query, or `Match::none()`. The BVH is not empty. It is fastest for
    /// many queries, of which each is near the one before.
    void (*closest_to_each)(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found);

    /// The least distance from each point to the triangles, or NaN where it gives up. It is for
    /// many queries whose limits are only just above their answers.
    void (*distance_to_each)(const Bvh& bvh, std::span<const ClosestQuery> queries,
                             double* distances);
    /// The first match of each query in a cloud, for limits that few points are within. It leaves
    /// `Match::none()` also for a tie, or a skipped point. Returns false if it gave up on all.
    static constexpr std::size_t most_cloud_queries = 48;
    bool (*closest_in_cloud)(const Bvh& bvh, std::span<const ClosestQuery> queries, Match* found);
    /// Lists them in order, and returns how many there are; or more than the capacity, if it gives
    /// up.
    std::size_t (*gather_points)(const Bvh& bvh, const Gathering& gathering, Match* found);
    /// Projects each query's point on the triangle found for it, or on any if none was.
    void (*project_each)(const Bvh& bvh, std::span<const ClosestQuery> queries, const Match* found,
                         Projection<double>* projections);

    /// Visits, in slot order, each primitive whose box overlaps `box`, which may be infinite. For
    /// the exact test it may leave out those that themselves do not.
    void (*visit_overlapping)(const Bvh& bvh, const Box3& box, OverlapTest test,
                              OverlapVisitor visit);

    /// Visits the wanted hits, in no fixed order. The rays take turns.
    void (*visit_along)(const Bvh& bvh, const RayTree& tree, const RaySearch& search,
                        RayVisitor visit);
    /// These rays skip nothing.
    void (*visit_instances_along)(const Instances& instances, const RaySearch& search,
                                  RayVisitor visit);
    /// For one of the rays, which need not go beyond `t_max`. The tree may be that of an instance.
    void (*visit_along_one)(const Bvh& bvh, const Instance* instance, const RaySearch& search,
                            std::size_t row, double t_max, RayVisitor visit);

    /// Visits, once, each pair whose boxes overlap; or, for the exact test, at least each pair that
    /// is within the limit at that time, the nearer ones tending to come first.
    void (*visit_pairs)(const PairSearch& search, PairVisitor visit);

    /// The total solid angle at `p`. Subtrees farther than `remoteness` times their radius
    /// contribute through their moments, of which there is one for each node.
    double (*mesh_angle)(const Bvh& bvh, const Moments* moments, const Point& p, float remoteness);
    /// The solid angle that the edges span with the point at infinity behind the ray's origin. That
    /// counts as moved just as in `crossing`. `scale` brings their lengths to about 1 or less.
    double (*boundary_angle)(std::span<const EdgeLanes> edges, const AxisRay& ray, double scale);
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
