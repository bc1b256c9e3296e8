#include "bvh/ray_tree.hpp"

#include <algorithm>

#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

bool do_floats_serve(const Node& node) {
    if (node.kind != NodeKind::small) return node.kind == NodeKind::plain;
    for (std::size_t lane = 0; lane < node.child_count(); ++lane) {
        const auto& half_size = node.half_size;
        if (max(max(half_size[0][lane], half_size[1][lane]), half_size[2][lane]) <
            tuned::smallest_size_for_rays)
            return false;
    }
    return true;
}

Hop hop_to(const Bvh& bvh, Child child) {
    if (is_leaf(child)) return hop_to(HopKind::packet, packet_of(child));
    return hop_to(do_floats_serve(bvh.nodes[child]) ? HopKind::node : HopKind::special, child);
}

/// A node's children, halved three times. Each halving sets a bit of their lanes.
struct Halvings {
    explicit Halvings(const Node& node) {
        const std::size_t count = node.child_count();
        for (std::size_t bit = 3; bit-- > 0;) {
            // All groups are halved along one axis: that which parts their children most.
            Vec3<float> apart{};
            std::array<Vec3<int>, node_width> ranks{};
            for (std::size_t a = 0; a < count; ++a) {
                for (std::size_t b = 0; b < a; ++b) {
                    if (lanes[a] != lanes[b]) continue;
                    for (std::size_t k = 0; k < 3; ++k) {
                        const float offset = node.centre[k][a] - node.centre[k][b];
                        apart[k] += abs(offset);
                        ranks[a][k] += offset < 0 ? -1 : 1;
                        ranks[b][k] += offset < 0 ? 1 : -1;
                    }
                }
            }
            axes[bit] = largest_axis(vec_cast<double>(apart));
            for (std::size_t child = 0; child < count; ++child)
                lanes[child] |= static_cast<unsigned>(ranks[child][axes[bit]] > 0) << bit;
        }
    }

    std::array<unsigned, node_width> lanes{};
    std::array<std::size_t, 3> axes{};  ///< by bit
};

RayNode ray_node_of(const Bvh& bvh, const Node& node) {
    constexpr float far_off = 128;
    RayNode own;
    for (float* sides : own.sides) {
        std::fill_n(sides, node_width, far_off);
        std::fill_n(sides + node_width, node_width, -far_off);
    }
    std::ranges::fill(own.hops, hop_to(HopKind::end, 0));
    own.packet_lanes = 0;
    const auto [lanes, axes] = Halvings(node);
    for (std::size_t child = 0; child < node.child_count(); ++child) {
        for (std::size_t k = 0; k < 3; ++k) {
            const float centre = node.centre[k][child];
            own.sides[k][lanes[child]] = centre - node.half_size[k][child];
            own.sides[k][node_width + lanes[child]] = centre + node.half_size[k][child];
        }
        own.hops[lanes[child]] = hop_to(bvh, node.children[child]);
        own.packet_lanes |= static_cast<unsigned>(is_leaf(node.children[child])) << lanes[child];
    }
    for (unsigned octant = 0; octant < 8; ++octant) {
        own.flips[octant] = 0;
        for (std::size_t bit = 0; bit < 3; ++bit)
            own.flips[octant] |= (octant >> axes[bit] & 1) << bit;
    }
    return own;
}

}  // namespace

RayTree::RayTree(const Bvh& bvh) : nodes(bvh.nodes.size()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        spend_in_turn(i);
        nodes[i] = ray_node_of(bvh, bvh.nodes[i]);
    }
    if (bvh.size > 0) root = hop_to(bvh, bvh.root());
}

}  // namespace gts_bbox
