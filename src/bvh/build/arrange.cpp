#include "bvh/build/arrange.hpp"

#include <algorithm>
#include <cassert>
#include <vector>

#include "bvh/build/split_tree.hpp"
#include "bvh/build/validate.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

struct Siblings {
    std::array<Child, node_width> children;
    std::size_t count;
};

/// Collapses the binary tree into the wide nodes of least total cost, as in Ylitie, Karras and
/// Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).
class Collapse {
public:
    Collapse(const SplitTree& tree, std::size_t count) {
        nodes.reserve(count / 16);
        packet_starts.reserve(count / 3);
        add_node(tree.root(), 0);
        packet_starts.push_back(static_cast<Id>(count));
    }

    std::vector<Siblings> nodes;
    std::vector<Id> packet_starts;
    std::size_t depth = 0;

private:
    Child add_node(const Fork* subtree, Id begin) {
        spend_in_turn(nodes.size());
        Siblings siblings{};
        depth = std::max(depth, ++level_);
        spread(subtree, begin, node_width, siblings);
        --level_;
        nodes.push_back(siblings);
        return static_cast<Child>(nodes.size() - 1);
    }

    void spread(const Fork* fork, Id begin, std::size_t lanes, Siblings& siblings) {
        if (fork == nullptr) {
            siblings.children[siblings.count++] =
                leaf_flag | static_cast<Child>(packet_starts.size());
            return packet_starts.push_back(begin);
        }
        if (lanes == 1) {
            siblings.children[siblings.count++] = add_node(fork, begin);
            return;
        }
        const auto cost_with = [&](std::size_t first_lanes) {
            return costs_of(fork->branches[0])[first_lanes - 1] +
                   costs_of(fork->branches[1])[lanes - first_lanes - 1];
        };
        std::size_t first_lanes = 1;
        while (first_lanes + 1 < lanes && cost_with(first_lanes) > fork->costs[lanes - 1])
            ++first_lanes;
        spread(fork->branches[0], begin, first_lanes, siblings);
        spread(fork->branches[1], fork->middle, lanes - first_lanes, siblings);
    }

    std::size_t level_ = 0;
};

void link_nodes(Bvh& bvh, const std::vector<Siblings>& nodes) {
    bvh.nodes = Buffer<Node>(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        spend_in_turn(i);
        Node& node = bvh.nodes[i];
        std::ranges::copy(nodes[i].children, node.children);
        node.used_lanes = (1U << nodes[i].count) - 1;
        node.leaf_count = std::ranges::count_if(node.children, is_leaf);
        node.place = no_place;
        node.precise = node.spare[0] = node.spare[1] = 0;
        node.first_packet = bvh.packets_under(node.children[0]).first;
        node.end_packet = bvh.packets_under(node.children[nodes[i].count - 1]).end;
        for (std::size_t lane = 0; lane < nodes[i].count; ++lane) {
            const Child child = node.children[lane];
            (is_leaf(child) ? bvh.packet_places[packet_of(child)] : bvh.nodes[child].place) =
                static_cast<Place>(i * node_width + lane);
        }
    }
}

}  // namespace

Bvh arrange(Shape shape, std::size_t count, Split split, const Execution& execution,
            std::size_t leaf_size) {
    const Collapse tree(SplitTree(count, split, leaf_size, execution), count);
    const std::size_t packets = tree.packet_starts.size() - 1;
    Bvh bvh;
    bvh.shape = shape;
    bvh.size = count;
    bvh.depth = tree.depth;
    bvh.corners = Buffer<CornerLanes>(packets * corner_count(shape));
    bvh.packet_places = Buffer<Place>(packets);
    bvh.ids = Buffer<Id>(packets * packet_width);
    for (std::size_t packet = 0; packet < packets; ++packet) {
        spend_in_turn(packet);
        const Id first = tree.packet_starts[packet];
        for (Id lane = 0; lane < packet_width; ++lane) {
            const bool is_used = first + lane < tree.packet_starts[packet + 1];
            bvh.ids[slot_of(packet, lane)] = is_used ? first + lane : first | padding_flag;
        }
    }
    link_nodes(bvh, tree.nodes);
    assert(fault_in_ids(bvh) == nullptr);
    return bvh;
}

}  // namespace gts_bbox
