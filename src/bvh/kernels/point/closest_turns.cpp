// The nearest primitive to each of many points, whose searches take turns.
#include "bvh/kernels/point/near.hpp"
#include "bvh/kernels/traverse/turns.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Answers some consecutive queries, one after another.
template <Shape shape>
class ClosestWalk {
public:
    void assign(std::span<const ClosestQuery> queries, Match* found) {
        query_ = queries.data();
        end_ = query_ + queries.size();
        found_ = found;
        hint_ = no_slot;
    }

    /// Returns false if no query is left.
    bool start(const Bvh& bvh) {
        for (; query_ != end_ && query_->limit < 0; ++query_) *found_++ = Match::none();
        if (query_ == end_) return false;
        const Point local = bvh.frame.to_local_within(query_->point, Frame::farthest_for_floats);
        local_ = vec_cast<float>(local);
        is_far_ = max_norm(local) == Frame::farthest_for_floats;
        double limit = query_->limit;
        if (shape != Shape::box && hint_ != no_slot && bvh.ids[hint_] != query_->skipped) {
            limit = min(limit, norm(query_->point - bvh.corner(hint_, 0)));
        }
        set_best(bvh, Match::none(limit));
        depth_ = 0;
        bounds_[0] = Float8(closed);
        nodes_[0] = bvh.nodes.begin();
        child_ = bvh.root();
        return true;
    }

    void finish() {
        hint_ = best_.slot;
        *found_++ = best_.is_found() ? best_ : Match::none();
        ++query_;
    }

    void open_node(const Bvh& bvh) {
        const Node& node = bvh.nodes[child_];
        if (node.kind != NodeKind::plain || is_far_ || depth_ + 1 == levels) [[unlikely]] {
            return search_alone(bvh, node);
        }
        nodes_[++depth_] = &node;
        const Float8 bounds = distance2_to_children<shape>(node, vec_cast<Float8>(local_));
        bounds_[depth_] = select(Float8::Mask::from_bits(node.used_lanes), bounds, Float8(closed));
    }

    [[nodiscard]] bool is_packet_worth_measuring(const Bvh& bvh) const {
        return !is_packet_beyond<shape>(bvh, packet_of(child_), point(),
                                        precise_reach_of(best_.value));
    }

    /// Returns whether a primitive there may be as near as the best.
    bool measure_packet(const Bvh& bvh) {
        __builtin_prefetch(&bvh.ids[slot_of(packet_of(child_), 0)]);
        distance2_ = distance2_to_packet<shape>(bvh, packet_of(child_), point());
        return (distance2_ <= Double4(precise_reach_of(best_.value))).bits() != 0;
    }

    void keep_best(const Bvh& bvh) {
        const std::size_t packet = packet_of(child_);
        // Padding repeats the id and the distance of the first lane, which then wins the tie.
        const Id* ids = &bvh.ids[slot_of(packet, 0)];
        const auto id = Double4::generate(
            [&](std::size_t lane) { return static_cast<std::int32_t>(ids[lane] & ~padding_flag); });
        const auto is_wanted = Double4(0) < abs(id - Double4(query_->skipped));
        const Double4 distance = select(is_wanted, sqrt(distance2_), Double4(no_limit));
        const Double4 least = min_of_lanes(distance);
        const Double4 tied = select(distance <= least, id, Double4(no_id));
        const unsigned lane = std::countr_zero((tied <= min_of_lanes(tied)).bits());

        // Bits and a table, since a branch here would be a coin toss.
        const Match matches[] = {best_, {least[0], ids[lane], slot_of(packet, lane)}};
        const unsigned is_nearer = least[0] < best_.value;
        const unsigned is_as_near = least[0] <= best_.value;
        const unsigned is_lower = ids[lane] < best_.id;
        const unsigned counts = ids[lane] != query_->skipped;
        set_best(bvh, matches[(is_nearer | (is_as_near & is_lower)) & counts]);
    }

    /// Takes the nearest child that is left on the deepest level, if that is within reach.
    void choose_child() {
        const Float8 bounds = bounds_[depth_];
        const unsigned lanes = (bounds <= Float8(reach_)).bits();
        const unsigned lane = std::countr_zero((bounds <= min_of_lanes(bounds)).bits());
        bounds_[depth_] = select(Float8::Mask::from_bits(1U << lane), Float8(closed), bounds);
        has_child_ = is_any(lanes);
        child_ = nodes_[depth_]->children[lane] * has_child_;
        depth_ -= static_cast<unsigned>(depth_ > 0) & ~is_any(lanes & (lanes - 1));
    }

    void prefetch_child(const Bvh& bvh) const {
        prefetch<shape, NearProbe<shape>::lines_read>(bvh, child_);
    }

    /// These are 0 or 1. If all are 0, the walk is on its way back up.
    [[nodiscard]] unsigned is_at_leaf() const { return child_ / leaf_flag; }
    [[nodiscard]] unsigned is_at_node() const { return has_child_ - is_at_leaf(); }
    [[nodiscard]] unsigned is_over() const { return depth_ + has_child_ == 0; }

private:
    static constexpr float closed = std::numeric_limits<float>::max();
    /// Few searches need more, and all walks together should fit the first cache.
    static constexpr unsigned levels = 16;

    [[nodiscard]] Vec3<Double4> point() const { return vec_cast<Double4>(query_->point); }

    void set_best(const Bvh& bvh, const Match& best) {
        best_ = best;
        reach_ = local_reach(bvh.frame, best.value);
    }

    [[gnu::noinline, gnu::flatten]] void search_alone(const Bvh& bvh, const Node& node) {
        const auto keep = [&](Match match) {
            if (match.id != query_->skipped && match < best_) set_best(bvh, match);
            return best_;
        };
        NearProbe<shape> probe(bvh, {query_->point, best_.value}, keep);
        NearestFirst(bvh, probe).search(node, node.used_lanes);
        probe.finish();
    }

    /// For each level that has children left. Level 0 has none.
    Float8 bounds_[levels];
    const Node* nodes_[levels];
    Double4 distance2_;
    const ClosestQuery* query_;
    const ClosestQuery* end_;
    Match* found_;
    Match best_;
    Slot hint_;
    Vec3<float> local_;
    float reach_;
    Child child_;
    unsigned has_child_;
    unsigned depth_;
    bool is_far_;
};

template <Shape shape>
[[gnu::noinline, gnu::flatten]] void closest_in_turns(const Bvh& bvh,
                                                      std::span<const ClosestQuery> queries,
                                                      Match* found) {
    using Walk = ClosestWalk<shape>;
    constexpr std::size_t walks_at_once = 16;
    using Walks = Queue<Walk, walks_at_once>;
    Walk walks[walks_at_once];
    Walks busy;
    for (std::size_t i = 0; i < walks_at_once; ++i) {
        const std::size_t begin = queries.size() * i / walks_at_once;
        const std::size_t end = queries.size() * (i + 1) / walks_at_once;
        walks[i].assign(queries.subspan(begin, end - begin), found + begin);
        busy.add_if(walks[i].start(bvh), walks[i]);
    }
    Walks at_node = busy;
    Walks at_leaf;
    Walks measuring;
    Walks improving;
    Walks over;
    Steps steps;
    while (busy.size() > 0) {
        at_node.drain([&](Walk& walk) {
            steps.at_node();
            walk.open_node(bvh);
        });
        at_leaf.drain([&](Walk& walk) {
            steps.at_packet();
            measuring.add_if(walk.is_packet_worth_measuring(bvh), walk);
        });
        measuring.drain([&](Walk& walk) { improving.add_if(walk.measure_packet(bvh), walk); });
        improving.drain([&](Walk& walk) { walk.keep_best(bvh); });
        for (Walk* walk : busy) walk->choose_child();
        busy.drain([&](Walk& walk) {
            walk.prefetch_child(bvh);
            at_node.add_if(walk.is_at_node(), walk);
            at_leaf.add_if(walk.is_at_leaf(), walk);
            over.add_if(walk.is_over(), walk);
            busy.add_if(1 - walk.is_over(), walk);
        });
        over.drain([&](Walk& walk) {
            walk.finish();
            if (!walk.start(bvh)) return;
            at_node.add_if(1, walk);
            busy.add_if(1, walk);
        });
    }
    steps.finish();
}

[[gnu::flatten]] void closest_to_each(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                      Match* found) {
    with_shape(bvh.shape, [&]<Shape shape>() { closest_in_turns<shape>(bvh, queries, found); });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
