#pragma once

#include "gts/compat/libgts.hpp"

namespace gts_bbox {

/// Set by our gts_bbox_bboxes, as the sign that a call has come to us.
inline thread_local bool has_bounded_boxes = false;

/// Says whether the takeover worked, if G_MESSAGES_DEBUG lists our domain. `gts` may be null.
void announce_if_asked(const Libgts* gts);

}  // namespace gts_bbox
