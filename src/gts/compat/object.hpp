// GTS's object system, as far as boxes need it. The classes are libgts's if it is there when they
// are first used, and private stand-ins if not.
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

}  // namespace gts_bbox
