#include "bvh/build/fit.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "bvh/build/precise_bounds.hpp"
#include "bvh/build/validate.hpp"
#include "bvh/kernels.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Children that tile a surface have a crowding of 1 to 2, and n that coincide have one of n.
bool is_crowded(const Node& node) {
    return node.crowding > 0.78F + 0.42F * static_cast<float>(node.child_count());
}

bool is_repeated(const Bvh& bvh, const Node& node) {
    if (node.place != no_place && bvh.nodes[node.place / node_width].kind == NodeKind::repeated) {
        return true;
    }
    const Slot first = slot_of(node.first_packet, 0);
    const Triangle model = bvh.triangle(first);
    for (Slot slot = first + 1, previous = first; slot < slot_of(node.end_packet, 0); ++slot) {
        spend_in_turn(slot - first);
        if (bvh.is_padding(slot)) continue;
        if (bvh.ids[slot] < bvh.ids[previous] || bvh.triangle(slot) != model) return false;
        previous = slot;
    }
    return true;
}

/// The surface areas of a child's precise box, and of the tighter of its two boxes.
struct Areas {
    double aligned = 0;
    double tightest = 0;
};

Areas areas_of_child(const Bvh& bvh, std::size_t precise, std::size_t lane) {
    const auto area = [&](const double(&size)[3][node_width]) {
        return box_area(bvh.frame.scale * Point{size[0][lane], size[1][lane], size[2][lane]});
    };
    const double aligned = area(bvh.precise_boxes[precise].half_size);
    if (!has_oriented_boxes(bvh.shape)) return {aligned, aligned};
    return {aligned, min(aligned, area(bvh.oriented_boxes[precise].half_size))};
}

/// Keeps them only if they are of use.
void try_precise_bounds(Bvh& bvh, Node& node, bool is_needed) {
    const std::size_t precise = bvh.precise_boxes.size();
    const Box3 own_box = add_precise_bounds(bvh, node);
    Areas sum;
    for (std::size_t lane = 0; lane < node.child_count(); ++lane) {
        const auto [aligned, tightest] = areas_of_child(bvh, precise, lane);
        sum = {sum.aligned + aligned, sum.tightest + tightest};
    }
    double own_area =
        max(box_area(0.5 * bvh.frame.scale * (own_box.high - own_box.low)), derived::least_square);
    const bool is_slender = sum.aligned > 1.5 * own_area && sum.tightest < 0.4 * sum.aligned;
    if (!is_slender && !is_needed) {
        bvh.precise_boxes.pop_back();
        bvh.oriented_boxes.pop_back();
        return;
    }
    node.kind = is_slender ? NodeKind::slender : NodeKind::small;
    node.precise = precise;
    if (node.place != no_place && bvh.nodes[node.place / node_width].has_precise_bounds()) {
        const std::size_t above = bvh.nodes[node.place / node_width].precise;
        own_area = max(areas_of_child(bvh, above, node.place % node_width).tightest,
                       derived::least_square);
    }
    node.crowding = static_cast<float>(min(sum.tightest / own_area, 8.0));
}

void settle_kind(Bvh& bvh, Node& node) {
    const bool needs_precision = node.has_small_children != 0;
    if (!needs_precision && !is_crowded(node)) return;
    if (is_repeated(bvh, node)) {
        node.kind = NodeKind::repeated;
        node.crowding = 1;
    } else if (needs_precision || has_oriented_boxes(bvh.shape)) {
        try_precise_bounds(bvh, node, needs_precision);
    }
    bvh.is_plain = bvh.is_plain && node.kind == NodeKind::plain;
}

}  // namespace

void fit(Bvh& bvh, const Coordinates& vertices, const std::uint32_t* slot_vertices,
         const Box3& bounds, const Execution& execution) {
    if (bvh.size == 0) return;
    bvh.bounds = bounds;
    bvh.frame = Frame::around(bounds);
    bvh.precise_boxes.clear();
    bvh.oriented_boxes.clear();
    bvh.is_plain = true;
    constexpr std::size_t nodes_per_run = 128;
    parallel_for(bvh.nodes.size(), nodes_per_run, execution.unreported(),
                 [&](std::size_t begin, std::size_t end) {
                     kernels().fit_nodes(bvh, vertices, slot_vertices, begin, end);
                     spend(16 * (end - begin));
                 });
    // A node with children in an earlier run is an ancestor of the previous run's last node.
    for (std::size_t end = nodes_per_run; end < bvh.nodes.size(); end += nodes_per_run) {
        for (Place place = bvh.nodes[end - 1].place;
             place != no_place && place / node_width < end + nodes_per_run;) {
            Node& node = bvh.nodes[place / node_width];
            kernels().refit_inner_children(bvh, node);
            place = node.place;
        }
    }
}

void refine(Bvh& bvh) {
    if (bvh.size == 0) return;
    // From the root down, each node's crowding becomes the product of those on its path.
    double sum = 0;
    for (std::size_t i = bvh.nodes.size(); i-- > 0;) {
        spend_in_turn(i);
        Node& node = bvh.nodes[i];
        settle_kind(bvh, node);
        node.crowding = max(node.crowding, 1.0F);
        if (node.place != no_place) {
            node.crowding = min(node.crowding * bvh.nodes[node.place / node_width].crowding,
                                tuned::most_crowding);
        }
        sum += node.crowding * static_cast<float>(node.leaf_count);
    }
    bvh.crowding = sum / static_cast<double>(bvh.packet_places.size());
    bvh.precise_boxes.own_tightly();
    bvh.oriented_boxes.own_tightly();
    assert(first_fault_in(bvh) == nullptr);
}

}  // namespace gts_bbox
