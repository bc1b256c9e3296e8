#include "bvh/build.hpp"

#include <algorithm>
#include <vector>

#include "bvh/kernels.hpp"

namespace gts_bbox {
namespace {

/// Subtrees, in order, that have no parent yet.
struct Siblings {
    std::array<Child, node_width> children;
    std::size_t count;
};

/// Collapses the binary tree of splits as it unwinds. A node is closed only when its children
/// cannot join their neighbours, and the fuller side goes first, which gives the fewest nodes
/// (Kundu and Misra, "A Linear Tree Partitioning Algorithm", 1977).
class Arranger {
public:
    Arranger(Split split, Split halve) : split_(split), halve_(halve) {}

    Bvh run(Shape shape, std::size_t count) {
        if (count > 0) close(subdivide(0, count, 0));
        packet_starts_.push_back(static_cast<Id>(count));

        Bvh bvh;
        bvh.shape = shape;
        bvh.size = count;
        bvh.nodes = Buffer<Node>(nodes_.size());
        const std::size_t packets = packet_starts_.size() - 1;
        bvh.packet_places = Buffer<Place>(packets);
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            bvh.nodes[i].place = no_place;
            for (std::size_t lane = 0; lane < nodes_[i].count; ++lane) {
                const Child child = nodes_[i].children[lane];
                (is_leaf(child) ? bvh.packet_places[packet_of(child)] : bvh.nodes[child].place) =
                    static_cast<Place>(i * node_width + lane);
            }
            std::ranges::copy(nodes_[i].children, bvh.nodes[i].children);
            bvh.nodes[i].used_lanes = (1U << nodes_[i].count) - 1;
        }
        bvh.corners = Buffer<CornerLanes>(packets * corner_count(shape));
        bvh.ids = Buffer<Id>(packets * packet_width);
        for (std::size_t packet = 0; packet < packets; ++packet) {
            const Id first = packet_starts_[packet];
            for (Id lane = 0; lane < packet_width; ++lane) {
                const bool is_used = first + lane < packet_starts_[packet + 1];
                bvh.ids[packet * packet_width + lane] =
                    is_used ? first + lane : first | padding_flag;
            }
        }
        return bvh;
    }

private:
    Siblings subdivide(std::size_t begin, std::size_t end, std::size_t depth) {
        if (end - begin <= packet_width) {
            packet_starts_.push_back(static_cast<Id>(begin));
            return {{leaf_flag | static_cast<Child>(packet_starts_.size() - 1)}, 1};
        }
        const std::size_t middle = (depth < free_split_depth ? split_ : halve_)(begin, end);
        Siblings first = subdivide(begin, middle, depth + 1);
        Siblings second = subdivide(middle, end, depth + 1);
        while (first.count + second.count > node_width) {
            Siblings& fuller = first.count >= second.count ? first : second;
            fuller = close(fuller);
        }
        for (std::size_t i = 0; i < second.count; ++i) {
            first.children[first.count++] = second.children[i];
        }
        return first;
    }

    Siblings close(const Siblings& siblings) {
        nodes_.push_back(siblings);
        return {{static_cast<Child>(nodes_.size() - 1)}, 1};
    }

    Split split_;
    Split halve_;
    std::vector<Siblings> nodes_;
    std::vector<Id> packet_starts_;
};

}  // namespace

Bvh arrange(Shape shape, std::size_t count, Split split, Split halve) {
    return Arranger(split, halve).run(shape, count);
}

void fit(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices,
         const Box3& bounds) {
    if (bvh.size == 0) return;
    bvh.bounds = bounds;
    bvh.frame = Frame::around(bounds);
    kernels().fit(bvh, vertices, slot_vertices);
}

}  // namespace gts_bbox
