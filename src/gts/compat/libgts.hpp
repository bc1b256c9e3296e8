// What we use of libgts, if the process has it. We never link it or load it.
#pragma once

#include <optional>

#include "bvh/bvh.hpp"
#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

struct Libgts {
    GtsObjectClass* (*object_class)();
    GtsObjectClass* (*point_class)();
    gpointer (*object_class_new)(GtsObjectClass* parent, GtsObjectClassInfo* info);
};

/// Null while libgts is absent. It is looked for again whenever more libraries have been loaded.
const Libgts* libgts();

/// One of libgts's own distance functions. They are pure, and measure to some point of the object.
struct KnownDistance {
    GtsBBoxDistFunc function;
    Shape shape;
    bool is_squared;
};

std::optional<KnownDistance> recognise(GtsBBoxDistFunc function);

}  // namespace gts_bbox
