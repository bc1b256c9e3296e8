// The points of a cloud within a radius. With a fixed radius no step depends on another, so the
// search goes breadth first, and neither it nor the ranking has a branch to mispredict.
#include "bvh/kernels/point/near.hpp"

namespace gts_bbox::GTS_BBOX_ISA {
namespace {

constexpr std::size_t capacity = Gathering::capacity;
constexpr std::size_t too_many = capacity + 1;
constexpr std::size_t most_children = 320;

/// Returns how many, or more than `most_children` if it gives up.
std::size_t gather_leaves(const Bvh& bvh, const Gathering& gathering, Child* leaves) {
    const Point local = bvh.frame.to_local_within(gathering.point, Frame::farthest_for_floats);
    const auto p = vec_cast<Float8>(vec_cast<float>(local));
    const Float8 reach(local_reach(bvh.frame, gathering.radius));
    Child nodes[most_children + 2 * node_width];
    nodes[0] = bvh.root();
    Child* nodes_end = nodes + 1;
    Child* leaves_end = leaves;
    for (const Child* next = nodes; next != nodes_end; ++next) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it does not see vector stores
        const Node& node = bvh.nodes[*next];
        unsigned lanes = (distance2_to_children<Shape::point>(node, p) <= reach).bits();
        if (node.kind != NodeKind::plain || nodes_end > nodes + most_children ||
            leaves_end > leaves + most_children) [[unlikely]] {
            return most_children + 1;
        }
        lanes &= node.used_lanes;
        const unsigned inner = inner_lanes(node);
        nodes_end = append_lanes(node.children, lanes & inner, nodes_end);
        leaves_end = append_lanes(node.children, lanes & ~inner, leaves_end);
    }
    spend(static_cast<std::size_t>((nodes_end - nodes) + (leaves_end - leaves)));
    return leaves_end - leaves;
}

/// Orders the matches by counting, for each, the lesser keys. No two are equal.
void rank(const Match* matches, std::int32_t* keys, std::size_t count, Match* ranked) {
    Int8(0).store(keys + count);
    Int8(0).store(keys + count + 8);
    std::int32_t ranks[capacity + 16];
    for (std::size_t first = 0; first < count; first += 16) {
        const Int8 own[] = {Int8::load(keys + first), Int8::load(keys + first + 8)};
        Int8 lesser[] = {Int8(0), Int8(0)};
        for (const std::int32_t key : std::span(keys, count)) {
            for (const int i : {0, 1}) lesser[i] = lesser[i] - Int8::from_mask(Int8(key) < own[i]);
        }
        lesser[0].store(ranks + first);
        lesser[1].store(ranks + first + 8);
    }
    for (std::size_t i = 0; i < count; ++i) ranked[ranks[i]] = matches[i];
}

}  // namespace

[[gnu::flatten]] std::size_t gather_points(const Bvh& bvh, const Gathering& gathering,
                                           Match* found) {
    Child leaves[most_children + 2 * node_width];
    const std::size_t leaf_count = gather_leaves(bvh, gathering, leaves);
    if (leaf_count > most_children) return too_many;

    // Two packets at a time. A place is a position in `squares`.
    double squares[(most_children + 1) * packet_width];
    std::uint32_t places[(most_children + 3) * packet_width];
    std::uint32_t* places_end = places;
    const auto p = vec_cast<Double4>(gathering.point);
    const Double4 reach(precise_reach_of(gathering.radius));
    const auto measure = [&](std::size_t i) {
        const std::size_t packet = packet_of(leaves[std::min(i, leaf_count - 1)]);
        const Double4 distance2 = distance2_to_packet<Shape::point>(bvh, packet, p);
        distance2.store(&squares[i * packet_width]);
        // Padding reads as negative.
        const auto ids =
            Int4::load(reinterpret_cast<const std::int32_t*>(&bvh.ids[slot_of(packet, 0)]));
        return (distance2 <= reach).bits() &
               (Int4(static_cast<std::int32_t>(gathering.lowest_id)) <= ids).bits();
    };
    for (std::uint32_t i = 0; i < leaf_count; i += 2) {
        const std::uint32_t first = i * packet_width;
        const std::uint32_t these[] = {first,     first + 1, first + 2, first + 3,
                                       first + 4, first + 5, first + 6, first + 7};
        const unsigned lanes = measure(i) | measure(i + 1) << packet_width;
        places_end = append_lanes(these, lanes & (i + 1 < leaf_count ? 0xff : 0xf), places_end);
    }
    if (places_end > places + capacity) return too_many;

    Match matches[capacity + 1];
    std::int32_t keys[capacity + 16];
    std::size_t count = 0;
    const bool is_by_id = gathering.order == Gathering::Order::by_id;
    const double to_key = (1 << 21) / max(gathering.radius, 1 / derived::moderate);
    for (const std::uint32_t place : std::span(places, places_end)) {
        const Slot slot = slot_of(packet_of(leaves[place / packet_width]), place % packet_width);
        const double distance = sqrt(squares[place]);
        matches[count] = {distance, bvh.ids[slot], slot};
        keys[count] = static_cast<std::int32_t>(
            is_by_id ? bvh.ids[slot]
                     : static_cast<std::int32_t>(distance * to_key) * capacity + count);
        count += static_cast<std::size_t>(distance <= gathering.radius);
    }
    rank(matches, keys, count, found);
    // The keys are coarse, so near ties may still be out of order.
    for (std::size_t i = 1; i < count && !is_by_id; ++i) {
        if (found[i - 1].value < found[i].value) [[likely]]
            continue;
        for (Match* m = found + i; m != found && *m < m[-1]; --m) std::swap(*m, m[-1]);
    }
    return count;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
