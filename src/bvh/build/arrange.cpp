#include "bvh/build/arrange.hpp"

#include <algorithm>
#include <cassert>
#include <vector>

#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// A node costs the primitives under it, which is how often it is visited, and this much more.
constexpr float node_overhead = 50;

/// Element i: the least cost of the nodes in a subtree that is given i + 1 lanes of its parent.
using Costs = std::array<float, node_width>;

/// The binary tree of splits. A Child here is a fork's index, or a packet.
class SplitTree {
public:
    struct Fork {
        Child first;
        Child second;
        Costs costs;
    };

    SplitTree(std::size_t count, Split split) : split_(split) {
        forks.reserve(count / 3);
        root = subdivide(0, count, 0);
        packet_starts.push_back(static_cast<Id>(count));
    }

    [[nodiscard]] const Costs& costs_of(Child child) const {
        static constexpr Costs free{};
        return is_leaf(child) ? free : forks[child].costs;
    }

    std::vector<Fork> forks;
    std::vector<Id> packet_starts;
    Child root;

private:
    Child subdivide(std::size_t begin, std::size_t end, std::size_t depth) {
        if (end - begin <= packet_width) {
            packet_starts.push_back(static_cast<Id>(begin));
            return leaf_flag | static_cast<Child>(packet_starts.size() - 1);
        }
        spend((end - begin) / 8);
        const std::size_t middle = split_(begin, end, depth >= free_split_depth);
        assert(begin < middle && middle < end && depth < max_depth);
        const Child first = subdivide(begin, middle, depth + 1);
        const Child second = subdivide(middle, end, depth + 1);

        Costs costs;
        costs.fill(std::numeric_limits<float>::max());
        const Costs& first_costs = costs_of(first);
        const Costs& second_costs = costs_of(second);
        for (std::size_t i = 0; i + 1 < node_width; ++i) {
            for (std::size_t j = 0; i + j + 1 < node_width; ++j) {
                costs[i + j + 1] = min(costs[i + j + 1], first_costs[i] + second_costs[j]);
            }
        }
        costs[0] = costs.back() + static_cast<float>(end - begin) + node_overhead;
        forks.push_back({first, second, costs});
        return static_cast<Child>(forks.size() - 1);
    }

    Split split_;
};

struct Siblings {
    std::array<Child, node_width> children;
    std::size_t count;
};

/// Collapses the binary tree into the wide nodes of least total cost, as in Ylitie, Karras and
/// Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).
class Collapse {
public:
    explicit Collapse(const SplitTree& tree) : tree_(tree) { add_node(tree.root); }

    std::vector<Siblings> nodes;

private:
    Child add_node(Child subtree) {
        spend(8);
        Siblings siblings{};
        spread(subtree, node_width, siblings);
        nodes.push_back(siblings);
        return static_cast<Child>(nodes.size() - 1);
    }

    void spread(Child subtree, std::size_t lanes, Siblings& siblings) {
        if (is_leaf(subtree) || lanes == 1) {
            siblings.children[siblings.count++] = is_leaf(subtree) ? subtree : add_node(subtree);
            return;
        }
        const SplitTree::Fork& fork = tree_.forks[subtree];
        const auto cost_with = [&](std::size_t first_lanes) {
            return tree_.costs_of(fork.first)[first_lanes - 1] +
                   tree_.costs_of(fork.second)[lanes - first_lanes - 1];
        };
        std::size_t first_lanes = 1;
        while (first_lanes + 1 < lanes && cost_with(first_lanes) > fork.costs[lanes - 1])
            ++first_lanes;
        spread(fork.first, first_lanes, siblings);
        spread(fork.second, lanes - first_lanes, siblings);
    }

    const SplitTree& tree_;
};

void link_nodes(Bvh& bvh, const std::vector<Siblings>& nodes) {
    bvh.nodes = Buffer<Node>(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        spend(8);
        Node& node = bvh.nodes[i];
        std::ranges::copy(nodes[i].children, node.children);
        node.used_lanes = (1U << nodes[i].count) - 1;
        node.place = no_place;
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

Bvh arrange(Shape shape, std::size_t count, Split split) {
    const SplitTree tree(count, split);
    const std::size_t packets = tree.packet_starts.size() - 1;
    Bvh bvh;
    bvh.shape = shape;
    bvh.size = count;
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
    link_nodes(bvh, Collapse(tree).nodes);
    return bvh;
}

}  // namespace gts_bbox
