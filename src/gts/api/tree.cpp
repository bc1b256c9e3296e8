// Building and destroying GNode trees. The shape is libgts's, so a tree may be as deep as it has
// leaves, and nothing here recurses.
#include <utility>

#include "gts/accel/frozen.hpp"
#include "gts/compat/box_arithmetic.hpp"
#include "gts/compat/faces.hpp"
#include "gts/compat/object.hpp"
#include "runtime/buffer.hpp"

using namespace gts_bbox;

namespace {

struct Item {
    Box3 box;
    gpointer data;
};

/// One of libgts's lists, as a stretch of one of two arrays. A split copies it to the other array,
/// the low side upward and the high side downward, and each is read back in reverse.
struct List {
    std::size_t begin;
    std::size_t size;
    bool is_in_spare;
    bool runs_backward;
};

class TreeBuilder {
public:
    explicit TreeBuilder(std::size_t count) : count_(count) {
        items_.resize(2 * count);
        system::prefer_huge_pages(items_.begin(), 2 * count * sizeof(Item));
    }

    Item& operator[](std::size_t i) { return items_[i]; }

    /// `leaf_box(item)` gives the box for a leaf's node.
    template <class LeafBox>
    GNode* build(LeafBox leaf_box) {
        // Siblings are allocated together, depth first, which is how queries read them.
        const auto new_node = [&](const List& list) {
            return g_node_new(list.size == 1 ? leaf_box(*first_of(list)) : box_around(list));
        };
        struct Task {
            GNode* node;
            List list;
        };
        SmallVector<Task, 64> tasks;
        const List all{0, count_, false, false};
        GNode* root = new_node(all);
        tasks.push_back_if(count_ > 1, {root, all});
        while (!tasks.empty()) {
            const auto [parent, list] = tasks.pop_back();
            const auto [low_list, high_list] = split(list, box_at(parent));
            GNode* low = new_node(low_list);
            GNode* high = new_node(high_list);
            parent->children = low;
            low->parent = high->parent = parent;
            low->next = high;
            high->prev = low;
            tasks.push_back_if(high_list.size > 1, {high, high_list});
            tasks.push_back_if(low_list.size > 1, {low, low_list});
        }
        return root;
    }

    [[nodiscard]] GtsBBox* new_plain_box(const Box3& bounds, gpointer bounded) const {
        GtsBBox* box = new_box(class_);
        box->bounded = bounded;
        set_box(box, bounds);
        return box;
    }

private:
    static std::ptrdiff_t step_of(const List& list) { return list.runs_backward ? -1 : 1; }

    [[nodiscard]] Item* storage(bool is_spare) const { return &items_[is_spare ? count_ : 0]; }

    [[nodiscard]] const Item* first_of(const List& list) const {
        return storage(list.is_in_spare) + list.begin + (list.runs_backward ? list.size - 1 : 0);
    }

    [[nodiscard]] GtsBBox* box_around(const List& list) const {
        // Allocated first: bounds that had to outlive a call would be kept in memory.
        GtsBBox* box = new_box(class_);
        const Item* item = first_of(list);
        Box3 bounds = setter_accepts(item->box) ? item->box : Box3{};
        for (std::size_t i = 1; i < list.size; ++i) {
            item += step_of(list);
            bounds.widen(item->box);
        }
        set_box(box, bounds);
        return box;
    }

    std::pair<List, List> split(const List& list, const Box3& bounds) {
        const std::size_t axis = largest_axis_or_y(bounds.high - bounds.low);
        const double cut = (bounds.low[axis] + bounds.high[axis]) / 2;
        const Item* first = first_of(list);
        Item* target = storage(!list.is_in_spare) + list.begin;
        std::size_t low_count = 0;
        for (std::size_t i = 0; i < list.size; ++i) {
            const Item& item = first[static_cast<std::ptrdiff_t>(i) * step_of(list)];
            const auto is_high =
                static_cast<std::size_t>((item.box.low[axis] + item.box.high[axis]) / 2 > cut);
            target[low_count + is_high * (list.size - 1 - i)] = item;
            low_count += 1 - is_high;
        }

        // A side that got everything keeps the first half of its list, and gives the rest away.
        const auto stretch = [&](std::size_t from, std::size_t to, bool runs_backward) {
            return List{list.begin + from, to - from, !list.is_in_spare, runs_backward};
        };
        const std::size_t kept = (list.size + 1) / 2;
        const std::size_t given = list.size - kept;
        if (low_count == list.size)
            return {stretch(given, list.size, true), stretch(0, given, true)};
        if (low_count == 0) return {stretch(kept, list.size, false), stretch(0, kept, false)};
        return {stretch(0, low_count, true), stretch(low_count, list.size, false)};
    }

    /// libgts's choice: y wins a tie with x, and z loses any.
    static std::size_t largest_axis_or_y(const Point& size) {
        const std::size_t axis = size[0] > size[1] ? 0 : 1;
        return size[2] > size[axis] ? 2 : axis;
    }

    std::size_t count_;
    GtsBBoxClass* class_ = plain_box_class();
    SmallVector<Item, 128> items_;
};

}  // namespace

GNode* gts_bb_tree_new(GSList* bboxes) {
    g_return_val_if_fail(bboxes != NULL, nullptr);
    if (bboxes->next == nullptr) return g_node_new(bboxes->data);
    std::size_t count = 0;
    for (const GSList* link = bboxes; link != nullptr; link = link->next, ++count) {
        g_return_val_if_fail(link->data != NULL, nullptr);
    }
    TreeBuilder builder(count);
    std::size_t i = 0;
    for (const GSList* link = bboxes; link != nullptr; link = link->next) {
        builder[i++] = {box_of(static_cast<GtsBBox*>(link->data)), link->data};
    }
    GNode* tree = builder.build([](const Item& item) { return static_cast<GtsBBox*>(item.data); });
    if (box_of(static_cast<GtsBBox*>(bboxes->data)).is_ordered()) bbox_at(tree)->bounded = bboxes;
    freeze_if_promised(tree, count);
    return tree;
}

GNode* gts_bb_tree_surface(GtsSurface* s) {
    g_return_val_if_fail(s != NULL, nullptr);
    const Faces faces(s);
    if (faces.empty()) return gts_bb_tree_new(nullptr);  // for its critical
    TreeBuilder builder(faces.size());
    for_each_triangle(faces, [&](std::size_t i, GtsTriangle* face) {
        const auto [a, b, c] = stored_corners(face);
        Item item = setter_accepts({a, a}) ? Item{{a, a}, face} : Item{};
        item.box.widen(b);
        item.box.widen(c);
        builder[faces.size() - 1 - i] = item;
    });
    GNode* tree =
        builder.build([&](const Item& item) { return builder.new_plain_box(item.box, item.data); });
    freeze_if_promised(tree, faces.size());
    return tree;
}

void gts_bb_tree_destroy(GNode* tree, gboolean free_leaves) {
    g_return_if_fail(tree != NULL);
    for (GNode* above = tree->parent; above != nullptr; above = above->parent) thaw(above);
    g_node_unlink(tree);

    // Parents before children, as in libgts. g_node_destroy recurses, so it gets the nodes in one
    // row.
    SmallVector<GtsBBox*, 64> boxes;
    SmallVector<GNode*, 64> pending;
    GNode* row = nullptr;
    pending.push_back(tree);
    while (!pending.empty()) {
        GNode* node = pending.pop_back();
        boxes.push_back_if(
            node->data != nullptr && (node->children != nullptr || free_leaves != FALSE),
            bbox_at(node));
        pending.push_back_if(node->next != nullptr, node->next);
        pending.push_back_if(node->children != nullptr, node->children);
        node->children = nullptr;
        if (node != tree) node->next = std::exchange(row, node);
    }
    tree->children = row;
    g_node_destroy(tree);
    // Leaves may lie all over the heap, so they are requested ahead.
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const GtsBBox* later = boxes[std::min(i + 12, boxes.size() - 1)];
        __builtin_prefetch(later);
        __builtin_prefetch(later + 1);
        destroy_object(&boxes[i]->object);
    }
}

void gts_bb_tree_freeze(GNode* tree) {
    g_return_if_fail(tree != NULL);
    freeze(tree);
}

void gts_bb_tree_thaw(GNode* tree) {
    g_return_if_fail(tree != NULL);
    thaw(tree);
}
