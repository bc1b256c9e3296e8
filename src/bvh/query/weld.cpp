#include "bvh/query/weld.hpp"

#include "bvh/build/refittable.hpp"
#include "bvh/kernels.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

Buffer<Vertex> first_near_points(std::span<const Point> points,
                                 FunctionRef<double(std::size_t)> tolerance,
                                 const Execution& execution) {
    // Equal points go first, since a search would meet every pair of them.
    Buffer<Vertex> firsts =
        first_equal_points(points.size(), [&](std::size_t i) { return points[i]; });
    std::vector<Vertex> numbers;
    std::vector<Point> distinct;
    for (Vertex i = 0; i < points.size(); ++i) {
        if (firsts[i] != i) continue;
        numbers.push_back(i);
        distinct.push_back(points[i]);
    }
    const Bvh bvh = RefittableBvh::over(Shape::point, distinct, execution);
    DisjointSets clusters(points.size());
    for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
        if (bvh.is_padding(slot)) continue;
        const Vertex own = numbers[bvh.ids[slot]];
        kernels().visit_near(bvh, {points[own], tolerance(own), slot}, [&](Match match) {
            if (match.value <= tolerance(numbers[match.id])) clusters.unite(own, numbers[match.id]);
            return Match::none(tolerance(own));
        });
    }
    for (Vertex& first : firsts) first = clusters.find(first).root;
    return firsts;
}

}  // namespace gts_bbox
