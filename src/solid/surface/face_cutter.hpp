// The local arrangement of one face, after Trettner, Nehring-Wirxel and Kobbelt, "EMBER: Exact Mesh
// Booleans via Efficient & Robust Local Arrangements" (2022). The faces that meet it cut it into
// convex pieces, and an exact inside test on either side of a piece tells what it is.
//
// The cuts are rounded, so a sliver beside one may be misjudged. But a piece is kept only where a
// point beside it is outside, so that no error leaves a piece deep in the solid.
#pragma once

#include "geometry/polygon.hpp"
#include "solid/surface/contacts.hpp"

namespace gts_bbox {

/// What lies on the two sides of a piece.
struct Exposure {
    enum class Kind : std::uint8_t {
        buried,    ///< solid on both, or a cavity; or it coincides with a face of lower id
        in_crack,  ///< solid on one, and on the other after a gap of rounding size
        boundary,  ///< solid on one
        sheet,     ///< solid on neither
    };
    Kind kind = Kind::buried;
    std::int8_t facing = 0;  ///< 1 if the solid is behind it, -1 if before it, and otherwise 0

    [[nodiscard]] bool is_surface() const { return kind >= Kind::boundary; }
    bool operator==(const Exposure&) const = default;
};

struct Piece {
    Polygon corners;  ///< from the face's first corner, and turning as the face does
    Exposure exposure;
};

/// The pieces of the wall in `slot`. A face that is alike all over is one piece.
std::vector<Piece> pieces_of(const Solid& solid, const Contacts& contacts, Slot slot);

/// The widest gap beside a face that is no empty space.
double crack_at(const Solid& solid, const Triangle& face);

/// Whether there is more than such a gap beside `p`, which is on or near the face.
bool has_room_at(const Solid& solid, const Triangle& face, const Point& p);

/// How far off a face with coordinates of that magnitude a point is, once it is surely off it.
double probe_height(double magnitude);

}  // namespace gts_bbox
