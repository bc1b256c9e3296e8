// A frozen tree's state hangs from its root box, which gets a subclass of its own. Whoever destroys
// that box, through either library, so frees the state. No table is keyed by address, and
// `reserved` stays the program's.
#include "gts/accel/frozen.hpp"

#include <tuple>

#include "runtime/lazy.hpp"
#include "runtime/settings.hpp"

namespace gts_bbox {
namespace {

/// Smaller trees are walked as fast as a BVH is searched, so they do not freeze themselves.
constexpr std::size_t fewest_leaves_to_freeze = 64;
/// Building costs about as much for this many leaves as one live query does.
constexpr std::size_t leaves_per_query = 16;

/// A hand-made node may have a box with a garbage class pointer. Before following one, we look for
/// a seal in the flags that only we would have put beside it.
constexpr guint32 seal_bits = 0xffffff00;

guint32 seal_for(const GtsObjectClass* klass) {
    const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(klass) * 0x9e3779b97f4a7c15;
    return (static_cast<guint32>(mixed >> 32) | 0x100) & seal_bits;
}

class FrozenClass : public GtsObjectClass {
public:
    /// The searches are built once the tree has answered `queries_to_wait` queries.
    static void attach(GNode* tree, std::size_t queries_to_wait) {
        GtsObject& root = bbox_at(tree)->object;
        if (auto* frozen = new (std::nothrow) FrozenClass(tree, queries_to_wait)) {
            root.klass = frozen;
            root.flags = (root.flags & ~seal_bits) | seal_for(frozen);
        }
    }

    static void detach(GtsObject* root) {
        const std::unique_ptr<FrozenClass> frozen(static_cast<FrozenClass*>(root->klass));
        frozen->restore(root);
    }

    static bool is_attached_to(const GNode* node) {
        if (node->children == nullptr) return false;
        const GtsObject& root = bbox_at(node)->object;
        return (root.flags & seal_bits) == seal_for(root.klass) && root.klass != nullptr &&
               root.klass->destroy == destroy_root;
    }

    /// Null unless this very tree was frozen: a box can outlive its nodes, and be put in new ones.
    static FrozenClass* of(const GNode* tree) {
        if (!is_attached_to(tree)) return nullptr;
        auto* frozen = static_cast<FrozenClass*>(bbox_at(tree)->object.klass);
        return frozen->tree_ == tree && frozen->first_child_box_ == tree->children->data ? frozen
                                                                                         : nullptr;
    }

    void stop_waiting() {
        queries_to_wait_ = 0;
        flat(1);
    }

    template <class Search>
    const Search* box_search() {
        const FlatTree* tree = flat(1);
        return tree == nullptr
                   ? nullptr
                   : std::get<Lazy<Search>>(box_searches_).get([&] { return Search(*tree); });
    }

    std::optional<KnownSearch> objects(GtsBBoxDistFunc distance, std::size_t queries) {
        if (distance == unknown_distance_.load(std::memory_order_relaxed)) return {};
        const std::optional<KnownDistance> known = recognise(distance);
        if (!known) {
            unknown_distance_.store(distance, std::memory_order_relaxed);
            return {};
        }
        const FlatTree* tree = flat(queries);
        if (tree == nullptr) return {};
        Lazy<ObjectBvh>& lazy = known->shape == Shape::triangle ? triangles_ : segments_;
        const ObjectBvh* search = lazy.get([&] { return ObjectBvh::of(*tree, known->shape); });
        if (search == nullptr) return {};
        return KnownSearch{*search, *known};
    }

private:
    FrozenClass(const GNode* tree, std::size_t queries_to_wait)
        : GtsObjectClass(*bbox_at(tree)->object.klass),
          tree_(tree),
          first_child_box_(tree->children->data),
          own_flags_(bbox_at(tree)->object.flags & seal_bits),
          queries_to_wait_(static_cast<std::ptrdiff_t>(queries_to_wait)) {
        parent_class = bbox_at(tree)->object.klass;
        info.class_init_func = nullptr;
        destroy = destroy_root;
        // Other boxes made from this class, or cloned from the root, get the original class.
        info.object_init_func = [](GtsObject* object) {
            object->klass = object->klass->parent_class;
        };
        clone = [](GtsObject* copy, GtsObject* root) {
            root->klass->parent_class->clone(copy, root);
            static_cast<FrozenClass*>(root->klass)->restore(copy);
        };
    }

    static void destroy_root(GtsObject* root) {
        detach(root);
        root->klass->destroy(root);
    }

    void restore(GtsObject* object) const {
        object->klass = parent_class;
        object->flags = (object->flags & ~seal_bits) | own_flags_;
    }

    const FlatTree* flat(std::size_t queries) {
        const auto count = static_cast<std::ptrdiff_t>(queries);
        if (!flat_.is_settled() &&
            queries_to_wait_.fetch_sub(count, std::memory_order_relaxed) > count) {
            return nullptr;
        }
        return flat_.get([&] { return FlatTree::of(tree_); });
    }

    const GNode* tree_;
    gconstpointer first_child_box_;
    guint32 own_flags_;
    std::atomic<std::ptrdiff_t> queries_to_wait_;
    std::atomic<GtsBBoxDistFunc> unknown_distance_ = nullptr;  ///< spares asking the loader again
    Lazy<FlatTree> flat_;
    std::tuple<Lazy<BoxBvh>, Lazy<PackedCandidates>> box_searches_;
    Lazy<ObjectBvh> triangles_;
    Lazy<ObjectBvh> segments_;
};

}  // namespace

void freeze_if_promised(GNode* tree, std::size_t leaf_count) {
    if (leaf_count >= fewest_leaves_to_freeze && freezes_every_tree()) {
        FrozenClass::attach(tree, (leaf_count + 4 * fewest_leaves_to_freeze) / leaves_per_query);
    }
}

void thaw(GNode* tree) {
    if (FrozenClass::is_attached_to(tree)) FrozenClass::detach(&bbox_at(tree)->object);
}

const BoxBvh* frozen_overlaps(const GNode* tree) {
    FrozenClass* frozen = FrozenClass::of(tree);
    return frozen == nullptr ? nullptr : frozen->box_search<BoxBvh>();
}

const PackedCandidates* frozen_candidates(const GNode* tree) {
    FrozenClass* frozen = FrozenClass::of(tree);
    return frozen == nullptr ? nullptr : frozen->box_search<PackedCandidates>();
}

std::optional<KnownSearch> frozen_objects(const GNode* tree, GtsBBoxDistFunc distance,
                                          std::size_t queries) {
    FrozenClass* frozen = FrozenClass::of(tree);
    return frozen == nullptr ? std::nullopt : frozen->objects(distance, queries);
}

}  // namespace gts_bbox

using namespace gts_bbox;

void gts_bb_tree_freeze(GNode* tree) {
    g_return_if_fail(tree != NULL);
    // A leaf may be shared between trees, so it carries no state. Nor can a box without a class.
    if (tree->children == nullptr || bbox_at(tree)->object.klass == nullptr) return;
    if (FrozenClass::of(tree) == nullptr) {
        thaw(tree);
        FrozenClass::attach(tree, 0);
    }
    if (FrozenClass* frozen = FrozenClass::of(tree)) frozen->stop_waiting();
}

void gts_bb_tree_thaw(GNode* tree) {
    g_return_if_fail(tree != NULL);
    thaw(tree);
}
