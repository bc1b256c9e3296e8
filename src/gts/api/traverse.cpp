// The overlapping pairs of leaves of two GNode trees.
#include <algorithm>

#include "gts/compat/box_arithmetic.hpp"
#include "runtime/small_vector.hpp"

using namespace gts_bbox;

namespace {

double volume_at(const GNode* node) {
    const Box3 box = box_at(node);
    const Point size = box.high - box.low;
    return size[0] * size[1] * size[2];
}

/// Without a branch.
bool meet(const GNode* a, const GNode* b) {
    return (static_cast<unsigned>(overlaps_at_once(box_at(a), box_at(b))) |
            static_cast<unsigned>(a->data == b->data)) != 0;
}

/// A node of each tree.
struct Pair {
    const GNode* first;
    const GNode* second;
};

/// Goes depth first. A pair is tested only when its turn comes, because the callback may have
/// changed its boxes by then.
class PairWalk {
public:
    PairWalk(GtsBBTreeTraverseFunc func, gpointer data) : func_(func), data_(data) {}

    void run(Pair pair) {
        if (!meet(pair.first, pair.second)) return;
        for (;;) {
            auto& [a, b] = pair;
            if (b->children != nullptr &&
                (a->children == nullptr || !(volume_at(a) > volume_at(b)))) {
                if (open<&Pair::second>(pair)) continue;
            } else if (a->children != nullptr) {
                if (open<&Pair::first>(pair)) continue;
            } else {
                func_(bbox_at(a), bbox_at(b), data_);
            }
            do {
                if (waiting_.empty()) return;
                pair = waiting_.pop_back();
            } while (!meet(a, b));
        }
    }

private:
    /// Moves one side of the pair down to its first child that meets the other side, if any. The
    /// later children wait.
    template <const GNode* Pair::*side>
    bool open(Pair& pair) {
        const auto with = [pair](const GNode* node) {
            Pair changed = pair;
            changed.*side = node;
            return changed;
        };
        const GNode* left = (pair.*side)->children;
        const GNode* right = left->next;
        if (right == nullptr || right->next != nullptr) [[unlikely]] {
            const std::size_t base = waiting_.size();
            for (const GNode* child = left; child != nullptr; child = child->next)
                waiting_.push_back(with(child));
            std::reverse(waiting_.begin() + base, waiting_.end());
            return false;
        }
        __builtin_prefetch(left->children);
        __builtin_prefetch(right->children);
        // Testing both at once hides the second test behind the first one's mispredicted branch.
        const bool left_meets = meet(with(left).first, with(left).second);
        const bool right_meets = meet(with(right).first, with(right).second);
        if (left_meets) {
            waiting_.push_back(with(right));
            pair.*side = left;
            return true;
        }
        pair.*side = right;
        return right_meets;
    }

    GtsBBTreeTraverseFunc func_;
    gpointer data_;
    SmallVector<Pair, 64> waiting_;
};

}  // namespace

[[gnu::flatten]] void gts_bb_tree_traverse_overlapping(GNode* tree1, GNode* tree2,
                                                       GtsBBTreeTraverseFunc func, gpointer data) {
    g_return_if_fail(tree1 != NULL && tree2 != NULL);
    g_return_if_fail(func != NULL);
    PairWalk(func, data).run({tree1, tree2});
}
