// libgts's search for faces that cross. The order in which they join the result shows in its hash
// table, so the last step is libgts's own: a walk of its tree against itself.
#include <vector>

#include "gts/accel/piercing_faces.hpp"
#include "gts/compat/crossing.hpp"
#include "gts/compat/object.hpp"

using namespace gts_bbox;

namespace {

/// Cuts off every subtree without one of these faces. The other boxes stay as they are, so the
/// remaining pairs keep their order.
void keep_only(GNode* tree, const FaceSet& faces) {
    struct Entry {
        GNode* node;
        std::size_t parent;
        bool is_kept;
    };
    std::vector<Entry> entries{{tree, 0, true}};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        for (GNode* child = entries[i].node->children; child != nullptr; child = child->next) {
            entries.push_back({child, i, faces.contains(bbox_at(child)->bounded)});
        }
    }
    for (std::size_t i = entries.size(); i-- > 0;) {
        entries[entries[i].parent].is_kept |= entries[i].is_kept;
    }
    for (const Entry& entry : entries) {
        if (!entry.is_kept && entries[entry.parent].is_kept) gts_bb_tree_destroy(entry.node, TRUE);
    }
}

struct Search {
    const Libgts& gts;
    const GtsSurface* surface;
    GtsSurface* found = nullptr;

    void test(const GtsBBox* first, const GtsBBox* second) {
        auto* pierced = static_cast<GtsFace*>(first->bounded);
        auto* piercing = static_cast<GtsFace*>(second->bounded);
        if (pierced == piercing || !pierces(gts, &piercing->triangle, &pierced->triangle)) return;
        if (found == nullptr) {
            found = gts.surface_new(surface->object.klass, surface->face_class, surface->edge_class,
                                    surface->vertex_class);
        }
        gts.surface_add_face(found, pierced);
        gts.surface_add_face(found, piercing);
    }
};

}  // namespace

// Weak, because libgts.a has it in one object with the booleans.
[[gnu::weak]] GtsSurface* gts_surface_is_self_intersecting(GtsSurface* s) {
    g_return_val_if_fail(s != NULL, nullptr);
    plain_box_class();  // for the debug line
    const Libgts* gts = libgts();
    if (gts == nullptr || gts->surface_new == nullptr || gts->orientation == nullptr) {
        g_critical("%s: the result is a surface of libgts, which is not in this process",
                   G_STRFUNC);
        return nullptr;
    }
    // An empty surface goes the long way, for libgts's three criticals.
    const Faces faces(s);
    const std::optional<FaceSet> culprits =
        faces.empty() ? std::nullopt : piercing_faces(*gts, faces);
    if (culprits && culprits->empty()) return nullptr;

    GNode* tree = gts_bb_tree_surface(s);
    if (culprits) keep_only(tree, *culprits);
    Search search{*gts, s};
    gts_bb_tree_traverse_overlapping(
        tree, tree,
        [](GtsBBox* first, GtsBBox* second, gpointer data) {
            static_cast<Search*>(data)->test(first, second);
        },
        &search);
    gts_bb_tree_destroy(tree, TRUE);
    return search.found;
}
