// Whether one part lies within another, though their surfaces do not meet.
#pragma once

#include "contact/part.hpp"

namespace gts_bbox {

/// Any point will do, or it must be one that the trees have no say in.
enum class Witness { any, first };

/// A point of one part that is inside the other. A solid is worked out only if there may be one.
std::optional<Point> held_point(const Part& first, const Part& second, Insides insides,
                                Witness witness = Witness::any);

}  // namespace gts_bbox
