// Joining segments into curves by the edges that they end on, and never by a distance.
#pragma once

#include <span>
#include <vector>

#include "bvh/bvh.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Polylines, one after another. A closed one does not repeat its first point.
struct Curves {
    std::vector<std::int64_t> offsets{0};
    std::vector<Point> points;
    /// By point: the faces of the segment that starts there, or -1 at the end of an open curve.
    std::vector<std::int64_t> faces;
    std::vector<std::int64_t> other_faces;  ///< empty for sections
    std::vector<std::uint8_t> are_closed;
    std::vector<std::int64_t> planes;  ///< for sections, by curve
};

/// Where the edge of a face passes through something.
struct Passing {
    Segment edge;  ///< the same for all faces at that edge
    Point apex;
    int direction;      ///< 1 if the face, turned outward, runs along `edge`
    std::uint64_t tag;  ///< tells what it passes through
};

/// The part of a curve that lies on one face, or on one of each mesh.
struct CurveSegment {
    std::array<Passing, 2> ends;
    std::uint64_t rank;  ///< orders them, whatever the tree
    Id face;
    Id other_face;  ///< `no_id` for sections
};

/// Appends the curves. Segments of no length are left out, and so are curves.
void join_segments(std::span<const CurveSegment> segments,
                   FunctionRef<Point(const Passing&)> point_of, Curves& curves);

}  // namespace gts_bbox
