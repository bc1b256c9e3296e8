// Classifying a whole line of cells by one ray.
#pragma once

#include "solid/grid/axes.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// Holds scratch space, so each thread needs its own.
class GridLine {
public:
    /// There is at least one cell.
    GridLine(const Solid& solid, const GridAxis& heights) : solid_(solid), heights_(heights) {}

    using Range = GridAxis::Range;
    using Fill = FunctionRef<void(Range cells, Side side)>;

    /// Calls `fill` until each cell has its side. A later call overrides an earlier one.
    void classify(double x, double y, Fill fill);

private:
    struct Crossing {
        std::size_t end;  ///< of the cells below it
        Slot slot;
        int facing;
    };
    /// An open layer that the line passes through.
    struct Passage {
        std::uint32_t layer;
        Range cells;
        std::optional<Estimate> share;  ///< of its rim, for all of them
    };

    [[nodiscard]] Point cell(std::size_t k) const { return {x_, y_, heights_[k]}; }
    [[nodiscard]] Range cells_in_plane(const Triangle& t, int facing) const;
    void note_contact(const Triangle& t, std::vector<Range>& contacts) const;
    [[nodiscard]] std::optional<Estimate> share_for(std::uint32_t layer, Range cells) const;
    void fill_open(std::uint32_t layer, Range cells, std::int64_t crossings,
                   const std::optional<Estimate>& share, Fill fill) const;

    const Solid& solid_;
    const GridAxis& heights_;
    double x_ = 0;
    double y_ = 0;
    std::vector<Crossing> crossings_;
    std::vector<Passage> passages_;
    std::vector<Range> on_walls_;
    std::vector<Range> on_given_;  ///< if the walls have moved
};

}  // namespace gts_bbox
