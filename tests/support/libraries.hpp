// libgts and gts-bbox side by side in one process, and GTS objects to try them on.
#pragma once

#include <gts-bbox.h>

#include <memory>

#include "support/mesh.hpp"

namespace gts_bbox::test {

// clang-format off
#define GTS_BBOX_MODULE(X)                                                                        \
    X(bbox_class) X(bbox_new) X(bbox_set) X(bbox_segment) X(bbox_triangle) X(bbox_surface)        \
    X(bbox_points) X(bbox_bboxes) X(bbox_draw) X(bbox_diagonal2) X(bbox_point_distance2)          \
    X(bbox_is_stabbed) X(bbox_overlaps_triangle) X(bbox_overlaps_segment)                         \
    X(bboxes_are_overlapping) X(bb_tree_new) X(bb_tree_surface) X(bb_tree_destroy)                \
    X(bb_tree_overlap) X(bb_tree_is_overlapping) X(bb_tree_stabbed) X(bb_tree_draw)               \
    X(bb_tree_traverse_overlapping) X(bb_tree_point_closest_bboxes) X(bb_tree_point_distance)     \
    X(bb_tree_point_closest) X(bb_tree_segment_distance) X(bb_tree_triangle_distance)             \
    X(bb_tree_surface_distance) X(bb_tree_surface_boundary_distance) X(surface_distance)     \
    X(point_is_inside_surface) X(surface_is_self_intersecting)
// clang-format on

/// The module's 30 functions and three of its callers from one library, and those that only
/// gts-bbox has.
struct Library {
#define GTS_BBOX_MEMBER(name) \
    decltype(&gts_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    GTS_BBOX_MODULE(GTS_BBOX_MEMBER)
    GTS_BBOX_MEMBER(bb_tree_freeze)
    GTS_BBOX_MEMBER(bb_tree_thaw)
#undef GTS_BBOX_MEMBER
};

Library load(const char* path);

const Library& stock();

/// Aborts unless each function really comes from another library than `stock`'s.
const Library& ours();

struct ObjectDeleter {
    void operator()(void* object) const { gts_object_destroy(static_cast<GtsObject*>(object)); }
};

template <class T>
using Owned = std::unique_ptr<T, ObjectDeleter>;

/// Destroys its leaves too.
class Tree {
public:
    Tree(const Library& library, GNode* root) : library_(library), root_(root) {}
    Tree(const Library& library, GtsSurface* surface)
        : Tree(library, library.bb_tree_surface(surface)) {}
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() { library_.bb_tree_destroy(root_, TRUE); }

    operator GNode*() const { return root_; }
    GNode* operator->() const { return root_; }

private:
    const Library& library_;
    GNode* root_;
};

/// Edges are shared, and point either way.
Owned<GtsSurface> surface_of(const Mesh& mesh);

std::vector<GtsTriangle*> faces_of(GtsSurface* surface);
std::vector<GtsSegment*> edges_of(GtsSurface* surface);

/// Stack objects with garbage headers, as real programs pass them.
GtsPoint stack_point(const Point& p);
GtsBBox stack_box(const Box3& box);

template <class Object>
GtsBBoxDistFunc as_callback(gdouble (*function)(GtsPoint*, Object*)) {
    return reinterpret_cast<GtsBBoxDistFunc>(function);
}

}  // namespace gts_bbox::test
