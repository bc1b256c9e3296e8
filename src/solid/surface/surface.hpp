// The surface of a solid: its faces, less what is buried in it or lies in a cavity. Signed
// distances, depths, sections and measures all read it, and so see one solid.
#pragma once

#include "bvh/query/nearest.hpp"
#include "solid/surface/measures.hpp"

namespace gts_bbox {

class Surface {
public:
    /// The solid must outlive this.
    explicit Surface(const Solid& solid);

    /// A triangle of the tree: a given face, or a piece of one.
    struct Facet {
        Slot face;           ///< in the given tree
        std::int8_t facing;  ///< 1 if it turns outward, -1 if inward, and 0 if it has no area
        bool is_sheet;       ///< it bounds nothing, and faces as it is given
    };

    [[nodiscard]] const Solid& solid() const { return solid_; }
    /// Whether nothing is buried, and each face bounds the solid as its role says.
    [[nodiscard]] bool is_plain() const { return facets_.empty(); }
    /// The given tree, if it is plain. Otherwise its ids rise with those of the faces.
    [[nodiscard]] const Bvh& tree() const { return is_plain() ? solid_.given() : tree_; }
    /// For a surface that is not plain.
    [[nodiscard]] const Facet& facet(Slot slot) const { return facets_[tree_.ids[slot]]; }
    /// If the solid is open, they leave out whatever spans its holes.
    [[nodiscard]] const Measures& measures() const { return measures_; }
    /// No face farther than this from a point changes its side.
    [[nodiscard]] double widest_gap() const { return widest_gap_; }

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

    [[nodiscard]] std::size_t bytes() const { return tree_.bytes() + facets_.bytes(); }

private:
    class Builder;
    [[nodiscard]] Side side_among_buried(const Point& p, Side side) const;

    const Solid& solid_;
    Bvh tree_;
    Buffer<Facet> facets_;  ///< by id
    Measures measures_;
    double widest_gap_ = 0;  ///< beside the faces that are left out
};

}  // namespace gts_bbox
