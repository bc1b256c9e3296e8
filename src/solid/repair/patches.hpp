// The patches of a mesh, each turned as most of its area is given, and the junctions where they
// end. Whatever has junctions is numbered by its coordinates, so that no later choice depends on
// the order of the faces or on the tree.
#pragma once

#include "geometry/zoom.hpp"
#include "solid/precision.hpp"
#include "solid/repair/adjacency.hpp"

namespace gts_bbox {

using PatchId = std::uint32_t;

/// A patch, taken so many times. A negative weight reverses it.
struct Term {
    PatchId patch;
    int weight;
};
using Chain = std::vector<Term>;

/// A face of a patch, at a junction.
struct End {
    PatchId patch;
    int direction;  ///< 1 if it runs along the junction's edge
    Point apex;
};

struct Patch {
    Box3 box = Box3::empty();
    int copies = 0;          ///< of its least copied face
    int net = 0;             ///< as most of it is given: copies that face forward, less the others
    bool has_flips = false;  ///< some faces are given one way, and some the other
    bool has_free_edge = false;
    /// These two are measured only if it has flips or junctions.
    double area = 0;
    double majority =
        1;  ///< the share of the area that is given forward, less the share that is not
};

class Patches {
public:
    Patches(const Bvh& bvh, const Adjacency& adjacency);

    [[nodiscard]] std::size_t size() const { return patches_.size(); }
    [[nodiscard]] Precision precision() const { return Precision(bvh_.bounds); }
    const Patch& operator[](PatchId patch) const { return patches_[patch]; }

    /// Its faces, as slots, and then its slivers, numbered on from the last slot.
    [[nodiscard]] std::span<const std::uint32_t> faces(PatchId patch) const {
        return faces_[patches_[patch].source];
    }
    /// -1 if that face or sliver is reversed in the patch, and otherwise 1.
    [[nodiscard]] int turn_of(PatchId patch, std::uint32_t face) const {
        return patches_[patch].turn * adjacency_.turn[slot_of_face(face)];
    }
    /// As it is given, but with its cracks closed.
    [[nodiscard]] Triangle triangle(std::uint32_t face) const;

    /// Calls `visit(triangle, weight)` with each triangle as it is given, and how often it counts.
    template <class Visit>
    void for_each_triangle(std::span<const Term> chain, Visit visit) const {
        for (const auto [patch, weight] : chain) {
            std::size_t turn = 0;
            for (const std::uint32_t face : faces(patch)) {
                spend_in_turn(turn++);
                visit(triangle(face), weight * turn_of(patch, face));
            }
        }
    }

    [[nodiscard]] std::size_t junction_count() const { return edges_.size(); }
    [[nodiscard]] const Segment& edge(std::size_t junction) const { return edges_[junction]; }
    [[nodiscard]] std::span<const End> ends(std::size_t junction) const { return ends_[junction]; }

    /// A junction of a patch, and the sum of the patch's directions there: 0 if it passes through.
    struct Border {
        std::uint32_t junction;
        int direction;
    };
    [[nodiscard]] std::span<const Border> borders(PatchId patch) const { return borders_[patch]; }

    /// The junctions that a chain leaves open, each with how often it runs along them.
    [[nodiscard]] std::vector<Border> boundary(std::span<const Term> chain) const;
    [[nodiscard]] Box3 box(std::span<const Term> chain) const;

    struct Volume {
        double value;  ///< in the zoom's units, and measured from its origin
        int sign;      ///< exact
    };
    [[nodiscard]] Volume volume(std::span<const Term> chain, const Zoom& zoom) const;

private:
    struct Entry : Patch {
        std::uint32_t source = 0;  ///< its number in the adjacency
        int turn = 1;              ///< from the adjacency's orientation
        Triangle least{};          ///< the least of its faces' sorted corners, if it has junctions
    };

    [[nodiscard]] Slot slot_of_face(std::uint32_t face) const {
        return face < adjacency_.faces.size()
                   ? face
                   : adjacency_.seams.slivers()[face - adjacency_.faces.size()].face;
    }
    [[nodiscard]] Entry measured(std::uint32_t source, bool has_junctions) const;
    void weigh_votes(Entry& patch) const;
    void list_junctions();

    const Bvh& bvh_;
    const Adjacency& adjacency_;
    Groups<std::uint32_t> faces_;
    std::vector<Entry> patches_;
    std::vector<Segment> edges_;
    Groups<End> ends_;
    Groups<Border> borders_;
};

}  // namespace gts_bbox
