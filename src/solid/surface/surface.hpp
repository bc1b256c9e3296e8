// The surface of a solid: its faces, less what is buried in it or lies in a cavity. Signed
// distances, depths, sections and measures all read it, and so see one solid.
#pragma once

#include "bvh/query/nearest.hpp"
#include "solid/surface/measures.hpp"

namespace gts_bbox {

/// A triangle of the surface: a given face, or a piece of one.
struct Facet {
    Slot face;               ///< in the given tree
    std::int16_t facing;     ///< 1 if it turns outward, -1 if inward, and 0 if it has no area
    std::uint16_t is_sheet;  ///< it bounds nothing, and faces as it is given
};

/// All that is worked out, as plain arrays.
struct SurfaceData {
    Bvh tree;               ///< empty if the surface is plain
    Buffer<Facet> facets;   ///< by id
    Measures measures;      ///< if the solid is open, without whatever spans its holes
    double widest_gap = 0;  ///< beside the faces that are left out
};

SurfaceData work_out_surface(const Solid& solid);

class Surface {
public:
    /// The solid must outlive this.
    Surface(const Solid& solid, SurfaceData data) : solid_(solid), data_(std::move(data)) {}

    [[nodiscard]] const SurfaceData& data() const { return data_; }
    [[nodiscard]] const Solid& solid() const { return solid_; }
    /// Whether nothing is buried, and each face bounds the solid as its role says.
    [[nodiscard]] bool is_plain() const { return data_.facets.empty(); }
    /// The given tree, if it is plain. Otherwise its ids rise with those of the faces.
    [[nodiscard]] const Bvh& tree() const { return is_plain() ? solid_.given() : data_.tree; }
    /// For a surface that is not plain.
    [[nodiscard]] const Facet& facet(Slot slot) const { return data_.facets[data_.tree.ids[slot]]; }
    /// No face farther than this from a point changes its side.
    [[nodiscard]] double widest_gap() const { return data_.widest_gap; }

    /// `side` is what the solid says, for which buried faces and cracks are not inside.
    [[nodiscard]] Side side_of(const Point& p, Side side) const {
        return is_plain() || side == Side::inside ? side : side_among_buried(p, side);
    }
    [[nodiscard]] Side side_of(const Point& p) const { return side_of(p, solid_.side_of(p)); }

    // From a match in the tree and its foot, to those on the given face.

    [[nodiscard]] Id face_id(const Match& match) const {
        return is_plain() || !match.is_found() ? match.id
                                               : solid_.given().ids[facet(match.slot).face];
    }
    [[nodiscard]] Foot foot_on_face(Slot slot, Foot foot) const;

    [[nodiscard]] std::size_t bytes() const { return data_.tree.bytes() + data_.facets.bytes(); }

private:
    [[nodiscard]] Side side_among_buried(const Point& p, Side side) const;

    const Solid& solid_;
    SurfaceData data_;
};

}  // namespace gts_bbox
