#include "bvh/query/weld.hpp"

#include <algorithm>

#include "bvh/build/refittable.hpp"
#include "runtime/work.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {
namespace {

/// Links the points of a BVH from its leaves up. Two subtrees that are known to be in one cluster
/// are not compared, so a crowd of points within the tolerance does not cost all of its pairs.
class Linker {
public:
    /// `numbers` gives each id's member of `clusters`.
    Linker(const Bvh& bvh, std::span<const Vertex> numbers,
           FunctionRef<double(std::size_t)> tolerance, DisjointSets& clusters)
        : bvh_(bvh), numbers_(numbers), tolerance_(tolerance), clusters_(clusters) {}

    void link_all() {
        packets_.reserve(bvh_.packet_places.size());
        for (Child packet = 0; packet < bvh_.packet_places.size(); ++packet)
            packets_.push_back(linked_within(leaf_flag | packet));
        nodes_.reserve(bvh_.nodes.size());
        for (Child node = 0; node < bvh_.nodes.size(); ++node)
            nodes_.push_back(linked_within(node));
    }

private:
    /// A subtree, or one point.
    struct Group {
        Box3 box;
        double tolerance;  ///< the greatest in it
        Vertex member;
        Child subtree;  ///< `no_child` for a point
        bool is_one_cluster;
    };

    template <class Visit>
    void for_each_part(Child subtree, Visit visit) const {
        spend(1);
        if (is_leaf(subtree)) {
            for (const Slot slot : bvh_.slots_under(subtree)) {
                const Point p = bvh_.corner(slot, 0);
                const Vertex own = numbers_[bvh_.ids[slot]];
                visit(Group{{p, p}, tolerance_(own), own, no_child, true});
            }
            return;
        }
        const Node& node = bvh_.nodes[subtree];
        for (const Child child : std::span(node.children, node.child_count()))
            visit(is_leaf(child) ? packets_[packet_of(child)] : nodes_[child]);
    }

    Group linked_within(Child subtree) {
        std::array<Group, node_width> parts;
        std::size_t count = 0;
        for_each_part(subtree, [&](const Group& part) {
            for (const Group& earlier : std::span(parts).first(count)) link(earlier, part);
            parts[count++] = part;
        });
        Group whole{Box3::empty(), 0, parts[0].member, subtree, true};
        for (const Group& part : std::span(parts).first(count)) {
            whole.box.widen(part.box);
            whole.tolerance = max(whole.tolerance, part.tolerance);
            whole.is_one_cluster = are_one_cluster(whole, part);
        }
        return whole;
    }

    bool are_one_cluster(const Group& a, const Group& b) {
        return a.is_one_cluster && b.is_one_cluster &&
               clusters_.find(a.member).root == clusters_.find(b.member).root;
    }

    void link(const Group& a, const Group& b) {
        if (norm(gap_between(a.box, b.box)) > min(a.tolerance, b.tolerance) ||
            are_one_cluster(a, b)) {
            return;
        }
        // The points are distinct, so only a group of one has no size.
        const auto size = [](const Group& group) {
            return max_norm(group.box.high - group.box.low);
        };
        if (size(a) == 0 && size(b) == 0) {
            clusters_.unite(a.member, b.member);
            return;
        }
        const auto [small, large] = size(a) < size(b) ? std::pair(&a, &b) : std::pair(&b, &a);
        for_each_part(large->subtree,
                      [&, other = small](const Group& part) { link(*other, part); });
    }

    const Bvh& bvh_;
    std::span<const Vertex> numbers_;
    FunctionRef<double(std::size_t)> tolerance_;
    DisjointSets& clusters_;
    std::vector<Group> packets_;
    std::vector<Group> nodes_;
};

}  // namespace

Buffer<Vertex> first_near_points(std::span<const Point> points,
                                 FunctionRef<double(std::size_t)> tolerance,
                                 const Execution& execution) {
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
    Linker(bvh, numbers, tolerance, clusters).link_all();
    for (Vertex& first : firsts) first = clusters.find(first).root;
    return firsts;
}

}  // namespace gts_bbox
