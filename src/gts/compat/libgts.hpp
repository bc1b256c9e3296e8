// What we use of libgts, if the process has it. We never link it or load it.
#pragma once

#include <optional>

#include "bvh/bvh.hpp"
#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

/// A static libgts lacks the parts that the program does not use.
struct Libgts {
    GtsObjectClass* (*object_class)();
    GtsObjectClass* (*point_class)();
    gpointer (*object_class_new)(GtsObjectClass* parent, GtsObjectClassInfo* info);
    /// What its gts_surface_distance passes. A program may have replaced them.
    GtsBBoxDistFunc triangle_distance;
    GtsBBoxDistFunc segment_distance;
    GtsPoint* (*point_new)(GtsObjectClass* klass, gdouble x, gdouble y, gdouble z);
    /// gts_point_orientation_3d_sos, which is never 0.
    gint (*orientation)(GtsPoint* a, GtsPoint* b, GtsPoint* c, GtsPoint* d);
    GtsSurface* (*surface_new)(GtsObjectClass* klass, GtsFaceClass*, GtsEdgeClass*,
                               GtsVertexClass*);
    void (*surface_add_face)(GtsSurface* surface, GtsFace* face);
    /// Its own module. These are null if it is linked statically, as ours has then taken its place.
    decltype(&gts_bbox_class) box_class;
    decltype(&gts_bb_tree_new) tree_new;
    decltype(&gts_bb_tree_destroy) tree_destroy;
};

/// Null while libgts is absent. It is looked for again whenever more libraries have been loaded.
const Libgts* libgts();

/// One of libgts's distance functions, or ours. They are pure, and measure to some point of the
/// object.
struct KnownDistance {
    GtsBBoxDistFunc function;
    Shape shape;
    bool is_squared;
};

std::optional<KnownDistance> recognise(GtsBBoxDistFunc function);

}  // namespace gts_bbox
