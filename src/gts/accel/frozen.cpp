// A frozen tree's state is filed under the address of its root box, so finding it reads nothing
// that a program may have left unset, and a copy of that box owns nothing. The box gets a subclass
// whose only task is to drop the state when the box is destroyed, through either library.
#include "gts/accel/frozen.hpp"

#include <cstring>
#include <mutex>
#include <tuple>

#include "runtime/address_table.hpp"
#include "runtime/lazy.hpp"
#include "runtime/lock.hpp"
#include "runtime/settings.hpp"

namespace gts_bbox {
namespace {

/// Smaller trees are walked as fast as a BVH is searched, so they do not freeze themselves.
constexpr std::size_t fewest_leaves_to_freeze = 64;
/// Building costs about as much for this many leaves as one live query does.
constexpr std::size_t leaves_per_query = 16;

class FrozenTree {
public:
    /// The searches are built once the tree has answered `queries_to_wait` queries.
    FrozenTree(const GNode* tree, std::size_t queries_to_wait)
        : tree_(tree),
          first_child_box_(tree->children->data),
          root_class_(bbox_at(tree)->object.klass),
          queries_to_wait_(static_cast<std::ptrdiff_t>(queries_to_wait)) {}

    /// False for a box that was overwritten, or freed behind its class's back and made anew.
    [[nodiscard]] bool still_marks(const GtsBBox* root) const {
        return root->object.klass == root_class_;
    }

    /// A box can also outlive its nodes, and be put in new ones.
    [[nodiscard]] bool describes(const GNode* tree) const {
        return tree == tree_ && still_marks(bbox_at(tree)) && tree->children != nullptr &&
               tree->children->data == first_child_box_;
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
    const GtsObjectClass* root_class_;
    std::atomic<std::ptrdiff_t> queries_to_wait_;
    std::atomic<GtsBBoxDistFunc> unknown_distance_ = nullptr;  ///< spares asking the loader again
    Lazy<FlatTree> flat_;
    std::tuple<Lazy<BoxBvh>, Lazy<PackedCandidates>> box_searches_;
    Lazy<ObjectBvh> triangles_;
    Lazy<ObjectBvh> segments_;
};

constinit AddressTable<FrozenTree> trees_by_root_box;
constinit AddressTable<GtsObjectClass> marking_classes_by_parent;
constinit Lock subclass_making;

void unmark(GtsObject* object) {
    object->klass = object->klass->parent_class;
}

void destroy_marked(GtsObject* object) {
    delete trees_by_root_box.take(object);
    unmark(object);
    object->klass->destroy(object);
}

/// There is one for each class of root box. It is never freed, since copies of a box keep it.
GtsObjectClass* marking_subclass_of(GtsObjectClass* parent) {
    const std::scoped_lock lock(subclass_making);
    if (GtsObjectClass* known = marking_classes_by_parent.find(parent)) return known;
    auto* klass = static_cast<GtsObjectClass*>(g_malloc(parent->info.class_size));
    std::memcpy(klass, parent, parent->info.class_size);
    klass->parent_class = parent;
    klass->info.class_init_func = nullptr;
    klass->info.object_init_func = unmark;
    klass->destroy = destroy_marked;
    klass->clone = [](GtsObject* copy, GtsObject* original) {
        original->klass->parent_class->clone(copy, original);
        copy->klass = original->klass->parent_class;
    };
    if (!marking_classes_by_parent.insert(parent, klass)) g_error("out of memory");
    return klass;
}

FrozenTree* frozen_tree(const GNode* tree) {
    FrozenTree* frozen = trees_by_root_box.find(tree->data);
    return frozen != nullptr && frozen->describes(tree) ? frozen : nullptr;
}

/// Without memory, the tree stays live.
void attach_state(GNode* tree, std::size_t queries_to_wait) {
    thaw(tree);
    GtsObject& root = bbox_at(tree)->object;
    if (root.klass->destroy != destroy_marked) root.klass = marking_subclass_of(root.klass);
    auto* frozen = new (std::nothrow) FrozenTree(tree, queries_to_wait);
    if (frozen != nullptr && !trees_by_root_box.insert(&root, frozen)) delete frozen;
}

}  // namespace

void freeze(GNode* tree) {
    // A leaf may be shared between trees, so it carries no state. Nor can a box without a class.
    if (tree->children == nullptr || tree->data == nullptr ||
        bbox_at(tree)->object.klass == nullptr) {
        return;
    }
    if (frozen_tree(tree) == nullptr) attach_state(tree, 0);
    if (FrozenTree* frozen = frozen_tree(tree)) frozen->stop_waiting();
}

void freeze_if_promised(GNode* tree, std::size_t leaf_count) {
    if (leaf_count >= fewest_leaves_to_freeze && freezes_every_tree()) {
        attach_state(tree, (leaf_count + 4 * fewest_leaves_to_freeze) / leaves_per_query);
    }
}

void thaw(GNode* tree) {
    const std::unique_ptr<FrozenTree> frozen(trees_by_root_box.take(tree->data));
    if (frozen != nullptr && frozen->still_marks(bbox_at(tree))) unmark(&bbox_at(tree)->object);
}

const BoxBvh* frozen_overlaps(const GNode* tree) {
    FrozenTree* frozen = frozen_tree(tree);
    return frozen == nullptr ? nullptr : frozen->box_search<BoxBvh>();
}

const PackedCandidates* frozen_candidates(const GNode* tree) {
    FrozenTree* frozen = frozen_tree(tree);
    return frozen == nullptr ? nullptr : frozen->box_search<PackedCandidates>();
}

std::optional<KnownSearch> frozen_objects(const GNode* tree, GtsBBoxDistFunc distance,
                                          std::size_t queries) {
    FrozenTree* frozen = frozen_tree(tree);
    return frozen == nullptr ? std::nullopt : frozen->objects(distance, queries);
}

}  // namespace gts_bbox
