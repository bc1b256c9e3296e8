// GTS's object system, as far as boxes need it. Our classes descend from libgts's root class if
// libgts is there when they are first used, and from a private stand-in if not.
#pragma once

#include <memory>

#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

GtsBBoxClass* plain_box_class();

/// A zeroed box that has been through the init functions of its class.
GtsBBox* new_box(GtsBBoxClass* klass);

/// An object without a class is only freed.
void destroy_object(GtsObject* object);

struct PointDeleter {
    void operator()(GtsPoint* point) const { destroy_object(&point->object); }
};
using OwnedPoint = std::unique_ptr<GtsPoint, PointDeleter>;

OwnedPoint new_point();

/// Whether a triangle is a GtsFace, or has no class to say otherwise.
bool is_face(const GtsTriangle* triangle);

}  // namespace gts_bbox
