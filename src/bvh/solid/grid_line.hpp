// Classifying a whole line of cells by one ray.
#pragma once

#include <span>
#include <vector>

#include "bvh/solid/winding_field.hpp"

namespace gts_bbox {

/// Holds scratch space, so each thread needs its own.
class GridLine {
public:
    /// `heights` are the rising z of the cells; there is at least one.
    GridLine(const WindingField& field, std::span<const double> heights)
        : field_(field), heights_(heights) {}

    using Fill = FunctionRef<void(std::size_t begin, std::size_t end, Side side)>;

    /// Calls `fill` with runs of cells until each has its side. A later run overrides an earlier
    /// one.
    void classify(double x, double y, Fill fill);

private:
    struct Run {
        std::size_t begin;
        std::size_t end;
    };

    [[nodiscard]] Point cell(std::size_t k) const { return {x_, y_, heights_[k]}; }
    [[nodiscard]] Run cells_beside(const Triangle& t) const;
    [[nodiscard]] Run cells_in_plane(const Triangle& t, Run beside, int facing) const;
    void note_crossing(const Triangle& t, int weight);
    void note_contact(const Triangle& t, std::vector<Run>& contacts) const;

    const WindingField& field_;
    std::span<const double> heights_;
    double x_ = 0;
    double y_ = 0;
    /// The first cell that is past each crossing, and what that adds for the cells before it.
    std::vector<std::pair<std::size_t, int>> crossings_;
    std::vector<Run> on_surface_;
    std::vector<Run> on_mended_surface_;
};

}  // namespace gts_bbox
