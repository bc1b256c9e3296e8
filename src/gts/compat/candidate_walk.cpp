#include "gts/compat/candidate_walk.hpp"

#include <algorithm>

#include "gts/compat/box_arithmetic.hpp"

namespace gts_bbox {
namespace {

struct Reached {
    const GNode* node;
    double lower;
};

using Stack = SmallVector<Reached, 256>;

/// For a node that libgts would not have built: the same rule, for any number of children.
[[gnu::noinline]] double push_children(const GNode* node, const Point& p, double limit,
                                       Stack& pending) {
    const std::size_t base = pending.size();
    for (const GNode* child = node->children; child != nullptr; child = child->next) {
        const auto [lower, upper] = distance_bounds(box_at(child), p);
        limit = min(upper, limit);
        pending.push_back({child, lower});
    }
    std::stable_sort(pending.begin() + base, pending.end(),
                     [](const Reached& a, const Reached& b) { return a.lower > b.lower; });
    return limit;
}

}  // namespace

[[gnu::flatten]] void walk_candidates(const GNode* tree, const Point& point,
                                      Candidates& candidates) {
    if (tree->children == nullptr) {
        // The lower bound of an inverted box can exceed its upper one.
        const auto [lower, upper] = distance_bounds(box_at(tree), point);
        candidates.push_back_if(!(lower > upper), bbox_at(tree));
        return;
    }
    const Point p = point;
    double limit = distance_bounds(box_at(tree), p).upper;
    Stack pending;
    Stack leaves;
    for (const GNode* node = tree;;) {
        const GNode* first = node->children;
        const GNode* second = first->next;
        if (second != nullptr && second->next == nullptr) [[likely]] {
            __builtin_prefetch(first->children);
            __builtin_prefetch(second->children);
            const auto [lower, upper] = distance_bounds(box_at(first), box_at(second), p);
            limit = min(upper[1], min(upper[0], limit));
            const std::array<Reached, 2> children{{{first, lower[0]}, {second, lower[1]}}};
            const auto later = static_cast<std::size_t>(is_left_entered_first(lower[0], lower[1]));
            pending.push_back_if(children[later].lower <= limit, children[later]);
            // The sooner child goes past the stack, which would delay every step down.
            if (const Reached sooner = children[1 - later]; sooner.lower <= limit) {
                node = sooner.node;
                if (node->children != nullptr) continue;
                leaves.push_back(sooner);
            }
        } else {
            limit = push_children(node, p, limit, pending);
        }
        node = nullptr;
        while (node == nullptr && !pending.empty()) {
            const Reached next = pending.pop_back();
            if (!(next.lower <= limit)) continue;
            if (next.node->children != nullptr) {
                node = next.node;
            } else {
                leaves.push_back(next);
            }
        }
        if (node == nullptr) break;
    }
    while (!leaves.empty()) {
        const Reached leaf = leaves.pop_back();
        candidates.push_back_if(leaf.lower <= limit, bbox_at(leaf.node));
    }
}

Winner choose_among(const Candidates& candidates, GtsPoint* p, GtsBBoxDistFunc distance) {
    // A guess at what the callback will read, and harmless if `bounded` is not even an address.
    for (const GtsBBox* box : candidates) {
        const auto address = reinterpret_cast<std::uintptr_t>(box->bounded);
        for (const std::size_t offset : {offsetof(GtsTriangle, e1), offsetof(GtsTriangle, e3)}) {
            __builtin_prefetch(
                reinterpret_cast<void*>(address + offset));  // NOLINT(performance-no-int-to-ptr)
        }
    }
    Winner winner;
    for (GtsBBox* box : candidates) {
        const double value = distance(p, box->bounded);
        if (abs(value) < abs(winner.distance)) winner = {value, box};
    }
    return winner;
}

}  // namespace gts_bbox
