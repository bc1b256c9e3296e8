// Pairs of primitives from two trees: a depth-first search that always opens the larger node.
#include "bvh/kernels/pair/hull.hpp"

#include <cassert>
#include "bvh/kernels/pair/packet_pairs.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

class PairTraversal {
public:
    PairTraversal(const PairSearch& search, Kernels::PairVisitor visit)
        : search_(search),
          trees_{&search.first, &search.second},
          mover_(search.pose != nullptr ? *search.pose : unmoved),
          limit_(search.limit),
          slack_(derived::child_gap_error * (magnitude(search.first.bounds) +
                                             mover_.stretch * magnitude(search.second.bounds) +
                                             max_norm(mover_.pose.shift)) +
                 derived::least_length),
          visit_(visit) {}

    void run() {
        top_ = stack_;
        *top_++ = {{search_.first_part, search_.second_part}, 0};
        while (top_ != stack_ && limit_ >= 0) {
            const Pair pair = *--top_;
            if (pair.gap <= reach()) step(pair);
        }
        steps_.finish();
    }

private:
    static constexpr Pose unmoved = Pose::identity();

    using Places = std::array<Place, 2>;

    struct Pair {
        Places places;
        double gap;
    };

    [[nodiscard]] double reach() const { return limit_ + slack_; }

    [[nodiscard]] const Node& parent(std::size_t side, Place place) const {
        return trees_[side]->nodes[place / node_width];
    }

    [[nodiscard]] AlignedBox<double> box_at(std::size_t side, Place place) const {
        const Bvh& bvh = *trees_[side];
        if (place != no_place)
            return aligned_boxes(bvh, parent(side, place), {}, OneChild{place % node_width});
        return {0.5 * (bvh.bounds.low + bvh.bounds.high), 0.5 * (bvh.bounds.high - bvh.bounds.low)};
    }

    [[nodiscard]] Child child_at(std::size_t side, Place place) const {
        const Bvh& bvh = *trees_[side];
        const Child child = bvh.child_at(place);
        const bool stands_for_copies =
            search_.skips_copies && !is_leaf(child) && bvh.nodes[child].kind == NodeKind::repeated;
        return stands_for_copies ? leaf_flag | bvh.nodes[child].first_packet : child;
    }

    [[nodiscard]] bool is_slender(std::size_t side, Place place) const {
        return place != no_place && parent(side, place).kind == NodeKind::slender;
    }

    /// Whether aligned boxes are about as good as anything for what hangs at these places.
    [[nodiscard]] bool boxes_suffice(const Places& places) const {
        return search_.pose == nullptr && (limit_ == 0 || search_.is_limit_slight) &&
               (search_.test == OverlapTest::boxes ||
                (!is_slender(0, places[0]) && !is_slender(1, places[1])));
    }

    /// The width of what hangs there, if that is long; and otherwise -1.
    [[nodiscard]] double girth(std::size_t side, Place place, const AlignedBox<double>& box) const {
        const Point size =
            is_slender(side, place)
                ? oriented_boxes(*trees_[side], parent(side, place), OneChild{place % node_width})
                      .half_size
                : box.half_size;
        return is_long(size)
                   ? (sum_of_sizes(size) - max_norm(size)) * (side == 0 ? 1 : mover_.stretch)
                   : -1;
    }

    /// Whether the rounding of floats may be all that keeps a gap within the limit.
    [[nodiscard]] bool is_near_tie(double gap, const std::array<double, 2>& sizes2) const {
        const double units = trees_[0]->frame.unit() + mover_.stretch * trees_[1]->frame.unit();
        return limit_ > 0 && gap > limit_ -
                                       tuned::near_tie * (limit_ + sqrt(sizes2[0] + sizes2[1])) -
                                       4 * derived::float_margin * units;
    }

    void step(const Pair& pair) {
        const Places& places = pair.places;
        const std::array children{child_at(0, places[0]), child_at(1, places[1])};
        if (search_.is_self && trees_[1]->packets_under(children[1]).end <=
                                   trees_[0]->packets_under(children[0]).first) {
            return;
        }
        if (is_leaf(children[0]) && is_leaf(children[1])) {
            return visit_packets(packet_of(children[0]), packet_of(children[1]),
                                 boxes_suffice(places));
        }
        steps_.at_node();
        const std::array boxes{box_at(0, places[0]), box_at(1, places[1])};
        std::array sizes{norm2(boxes[0].half_size), norm2(mover_.stretch * boxes[1].half_size)};
        if (search_.are_beyond && is_near_tie(pair.gap, sizes) &&
            (*search_.are_beyond)(children[0], children[1], reach()))
            return;
        // Opening a slender node makes it narrower, but no shorter.
        const double first_girth = girth(0, places[0], boxes[0]);
        const double second_girth = first_girth < 0 ? -1 : girth(1, places[1], boxes[1]);
        const bool are_slender = second_girth >= 0;
        if (are_slender) sizes = {first_girth, second_girth};
        const bool opens_second =
            is_leaf(children[0]) || (!is_leaf(children[1]) && sizes[1] > sizes[0]);
        const auto side = static_cast<std::size_t>(opens_second);
        const Node& node = trees_[side]->nodes[children[side]];
        Places below = places;
        below[side] = children[side] * node_width;
        assert(top_ + node_width <= std::end(stack_));
        if (boxes_suffice(below)) {
            for (unsigned lanes = overlapping_children(*trees_[side], node, boxes[1 - side]);
                 lanes != 0; ++top_) {
                *top_ = {below, 0};
                top_->places[side] += pop_lowest(lanes);
            }
        } else {
            const bool is_dwarfed = is_leaf(children[1 - side]) &&
                                    search_.test == OverlapTest::exact &&
                                    trees_[1 - side]->shape != Shape::box && !are_slender &&
                                    sizes[1 - side] > 4 * sizes[side];
            push_by_gap(below, side,
                        is_dwarfed ? gaps_from_packet(below, side, boxes[side].centre)
                                   : gaps_from_hull(below, side, boxes[1 - side]));
        }
    }

    [[nodiscard]] unsigned overlapping_children(const Bvh& bvh, const Node& node,
                                                const AlignedBox<double>& other) const {
        const Point half_size = other.half_size + reach() * Point{1, 1, 1};
        const Box3 box{other.centre - half_size, other.centre + half_size};
        return node.used_lanes &
               (node.has_precise_bounds()
                    ? precisely_overlapping_children(bvh, node, box, OverlapTest::boxes)
                    : to_local(bvh.frame, box).overlapping_children(node));
    }

    // In these three, `below[side]` is the first lane of the node that is opened.
    [[nodiscard, gnu::noinline, gnu::flatten]] Double8 gaps_from_hull(
        const Places& below, std::size_t side, const AlignedBox<double>& other_box) const {
        const Node& node = parent(side, below[side]);
        Hull<Double8> opened;
        read_hull(*trees_[side], node, EachChild{}, opened);
        Hull<double> other;
        other.box = other_box;
        if (const Place place = below[1 - side]; place != no_place) {
            read_hull(*trees_[1 - side], parent(1 - side, place), OneChild{place % node_width},
                      other);
        }
        return side == 0
                   ? gap_between(opened, other, mover_, search_.test, reach(), node.used_lanes)
                   : gap_between(other, opened, mover_, search_.test, reach(), node.used_lanes);
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] Double8 gaps_from_packet(const Places& below,
                                                                        std::size_t side,
                                                                        const Point& middle) const {
        Hull<Double8> opened;
        read_hull(*trees_[side], parent(side, below[side]), EachChild{}, opened);
        const PacketCorners packet(*trees_[1 - side],
                                   packet_of(child_at(1 - side, below[1 - side])),
                                   side == 0 ? search_.pose : nullptr);
        const Mover mover = side == 0 ? Mover(unmoved) : mover_;
        return gap_from_packet(packet, opened, mover, mover.pose.move(middle));
    }

    /// Leaves the nearest on top.
    void push_by_gap(const Places& below, std::size_t side, Double8 gap) {
        const Node& node = parent(side, below[side]);
        double gaps[node_width];
        gap.store(gaps);
        Pair* const bottom = top_;
        for (unsigned lanes = (gap <= Double8(reach())).bits() & node.used_lanes; lanes != 0;
             ++top_) {
            const unsigned lane = pop_lowest(lanes);
            Pair* place = top_;
            for (; place != bottom && place[-1].gap < gaps[lane]; --place) *place = place[-1];
            *place = {below, gaps[lane]};
            place->places[side] += lane;
        }
    }

    void visit_packets(std::size_t first, std::size_t second, bool do_boxes_suffice) {
        steps_.at_packet();
        const PacketCorners own(*trees_[0], first, nullptr);
        const PacketCorners theirs(*trees_[1], second, search_.pose);
        const PacketBoxes own_boxes = own.boxes();
        const PacketBoxes their_boxes = theirs.boxes();
        const Double4 room(limit_ == 0 ? 0 : reach());
        const StoredLanes low(their_boxes.low - Vec3<Double4>{room, room, room});
        const StoredLanes high(their_boxes.high + Vec3<Double4>{room, room, room});
        const bool is_filtered = !do_boxes_suffice && search_.test == OverlapTest::exact &&
                                 trees_[0]->shape != Shape::box && trees_[1]->shape != Shape::box;
        const unsigned own_lanes = used_lanes(*trees_[0], first);
        for (unsigned their_lanes = used_lanes(*trees_[1], second); their_lanes != 0;) {
            const unsigned lane = pop_lowest(their_lanes);
            unsigned lanes = own_boxes.overlapping({low[lane], high[lane]}) & own_lanes;
            if (search_.is_self && first == second) lanes &= (1U << lane) - 1;
            if (lanes != 0 && is_filtered) {
                const auto corner = [&](std::size_t which) {
                    return StoredLanes(theirs.corners[which])[lane];
                };
                lanes = lanes_within(own, {corner(0), corner(1), corner(2)}, limit_, lanes);
            }
            while (lanes != 0) {
                steps_.at_node();
                limit_ = visit_(slot_of(first, pop_lowest(lanes)), slot_of(second, lane));
                if (limit_ < 0) return;
            }
        }
    }

    const PairSearch& search_;
    std::array<const Bvh*, 2> trees_;
    Mover mover_;
    double limit_;
    /// What rounding can hide: in the caller's coordinates, in the pose, and in the distance
    /// kernel.
    double slack_;
    Kernels::PairVisitor visit_;
    Steps steps_;
    Pair* top_;
    Pair stack_[2 * stack_capacity];
};

[[gnu::flatten]] void visit_pairs(const PairSearch& search, Kernels::PairVisitor visit) {
    if (search.first.size > 0 && search.second.size > 0) PairTraversal(search, visit).run();
}

}  // namespace gts_bbox::GTS_BBOX_ISA
