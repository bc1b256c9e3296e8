// Step 1, stitching: edges that lie along each other become the same edges. No point of the surface
// moves by more than the rounding of a float, and none at all where the edges are exactly in line.
#pragma once

#include <vector>

#include "bvh/connectivity.hpp"
#include "runtime/groups.hpp"

namespace gts_bbox {

/// One face's use of an edge, or of a piece of one.
struct EdgeUse {
    Vertex low;
    Vertex high;
    Vertex apex;
    Slot face;
    int direction;  ///< 1 if the face runs from `low` to `high`, and otherwise -1
    bool is_piece = false;
};

/// It fills the gap between a face's edge and the pieces that the edge was cut into, or is part of
/// a lid. It counts as that face does.
struct Sliver {
    Face corners;
    Slot face;
};

/// Whether the faces at an edge leave it open.
using IsOpen = FunctionRef<bool(std::span<const EdgeUse> uses)>;

/// The edges that do not simply join two faces.
class Seams {
public:
    /// `sort` must follow.
    void add(const EdgeUse& use) { uses_.push_back(use); }
    void sort();
    void add_sliver(const Sliver& sliver) { slivers_.push_back(sliver); }

    template <class Visit>
    void for_each_edge(Visit visit) const {
        for_each_equal_run(
            uses_, [](const EdgeUse& use) { return std::pair(use.low, use.high); }, visit);
    }

    template <class Keep>
    void keep_edges(Keep keep) {
        std::vector<EdgeUse> kept;
        for_each_edge([&](std::span<const EdgeUse> uses) {
            if (keep(uses)) kept.insert(kept.end(), uses.begin(), uses.end());
        });
        uses_ = std::move(kept);
    }

    /// Ends of open edges that are only a crack apart, each with the vertex that it should become.
    [[nodiscard]] std::vector<std::array<Vertex, 2>> welds(const Bvh& bvh, IsOpen is_open) const;

    /// Cuts each open edge at the ends of other open edges that lie on it: exactly, or else to
    /// within a crack. The last way passes over the tip of a thin face at that edge. Returns
    /// whether it cut any.
    enum class Fit { exact, within_crack, past_apexes };
    bool stitch(const Bvh& bvh, IsOpen is_open, Fit fit);

    [[nodiscard]] bool empty() const { return uses_.empty(); }
    [[nodiscard]] std::span<const Sliver> slivers() const { return slivers_; }

private:
    void cut(const EdgeUse& use, std::span<const Vertex> path);

    std::vector<EdgeUse> uses_;
    std::vector<Sliver> slivers_;
};

}  // namespace gts_bbox
