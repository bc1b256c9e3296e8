#include "bvh/solid/grid.hpp"

#include <algorithm>

#include "bvh/query/nearest.hpp"
#include "bvh/solid/grid_line.hpp"

namespace gts_bbox {
namespace {

using Cell = std::array<std::size_t, 3>;

std::size_t cell_count(const GridAxes& axes) {
    return axes[0].size() * axes[1].size() * axes[2].size();
}

/// Reports the progress of a loop over lines or tiles in cells.
template <class Body>
void for_each_part(std::size_t count, std::size_t grain, const GridAxes& axes,
                   const Execution& execution, Body body) {
    const auto report = [&](std::size_t done, std::size_t total) {
        execution.report(done == total ? cell_count(axes) : cell_count(axes) / total * done,
                         cell_count(axes));
    };
    parallel_for(count, grain,
                 execution.progress ? Execution{execution.threads, report} : execution, body);
}

/// Sets each cell to the value for its side.
template <class T>
void classify(const Solid& solid, const GridAxes& axes, const Execution& execution,
              std::array<T, 3> values, T* cells) {
    const std::size_t lines = axes[2].empty() ? 0 : axes[0].size() * axes[1].size();
    for_each_part(lines, 256, axes, execution, [&](std::size_t begin, std::size_t end) {
        GridLine line(solid.repaired(), axes[2]);
        for (std::size_t i = begin; i < end; ++i) {
            T* const row = cells + i * axes[2].size();
            line.classify(axes[0][i / axes[1].size()], axes[1][i % axes[1].size()],
                          [&](std::size_t from, std::size_t to, Side side) {
                              std::fill(row + from, row + to,
                                        values[static_cast<std::size_t>(side)]);
                          });
            spend(axes[2].size() / 64);
        }
    });
}

/// Fills blocks of cells, by halves, so that each search starts from a neighbour's answer.
template <class Real>
class BlockFiller {
public:
    BlockFiller(const Solid& solid, SignRule rule, const GridAxes& axes, double max_distance,
                Real* cells)
        : solid_(solid),
          bvh_(solid.repaired().mesh().bvh),
          rule_(rule),
          axes_(axes),
          max_distance_(max_distance),
          cells_(cells) {}

    /// The cube of that side, a power of two, as far as it is in the grid.
    void fill(const Cell& first, std::size_t side) {
        enlist(first, side);
        fill_enlisted();
    }

private:
    static constexpr std::size_t cells_per_run = 256;

    void enlist(const Cell& first, std::size_t side) {
        for (std::size_t k = 0; k < 3; ++k) {
            if (first[k] >= axes_[k].size()) return;
        }
        if (side == 1) return enlist_cell(first);
        if (rule_ == SignRule::solid && max_distance_ < no_limit && is_beyond_band(first, side))
            return;
        for (const std::size_t octant : {0, 1, 3, 2, 6, 7, 5, 4}) {
            const auto along = [&](std::size_t k) {
                return first[k] + (octant >> (2 - k) & 1) * side / 2;
            };
            enlist({along(0), along(1), along(2)}, side / 2);
        }
    }

    [[nodiscard]] Point point_of(const Cell& cell) const {
        return {axes_[0][cell[0]], axes_[1][cell[1]], axes_[2][cell[2]]};
    }

    [[nodiscard]] bool is_beyond_band(const Cell& first, std::size_t side) {
        const auto last = [&](std::size_t k) {
            return std::min(first[k] + side, axes_[k].size()) - 1;
        };
        const Point low = point_of(first);
        const Point high = point_of({last(0), last(1), last(2)});
        const Point middle = 0.5 * (low + high);
        const double rounding =
            0x1p-44 * (magnitude({low, high}) + magnitude(bvh_.bounds)) + 0x1p-500;
        bool is_any_near = false;
        kernels().visit_near(bvh_, {middle, max_distance_ + norm(high - middle) + rounding, hint_},
                             [&](Match match) {
                                 hint_ = match.slot;
                                 is_any_near = true;
                                 return Match::none(-1);
                             });
        return !is_any_near;
    }

    void enlist_cell(const Cell& cell) {
        queries_[count_] = {point_of(cell), max_distance_, no_id};
        values_[count_] =
            &cells_[(cell[0] * axes_[1].size() + cell[1]) * axes_[2].size() + cell[2]];
        if (++count_ == cells_per_run) fill_enlisted();
    }

    void fill_enlisted() {
        std::array<Match, cells_per_run> nearest;
        closest_to_each(bvh_, {queries_.data(), count_}, nearest.data());
        for (std::size_t i = 0; i < count_; ++i) {
            Real& value = *values_[i];
            const Side side = rule_ == SignRule::normal
                                  ? side_of(solid_, rule_, queries_[i].point, nearest[i])
                              : value == 0 ? Side::surface
                              : value < 0  ? Side::inside
                                           : Side::outside;
            value = static_cast<Real>(with_sign(nearest[i].value, side));
        }
        count_ = 0;
    }

    const Solid& solid_;
    const Bvh& bvh_;
    SignRule rule_;
    const GridAxes& axes_;
    double max_distance_;
    Real* cells_;
    Slot hint_ = no_slot;
    std::array<ClosestQuery, cells_per_run> queries_;
    std::array<Real*, cells_per_run> values_;
    std::size_t count_ = 0;
};

}  // namespace

void contains_grid(const Solid& solid, const GridAxes& axes, const Execution& execution,
                   std::uint8_t* inside) {
    classify<std::uint8_t>(solid, axes, execution, {0, 1, 1}, inside);
}

template <class Real>
void signed_distance_grid(const Solid& solid, SignRule rule, const GridAxes& axes,
                          double max_distance, const Execution& execution, Real* distances) {
    // The signs come first, and are the whole answer beyond the band.
    constexpr Real beyond = std::numeric_limits<Real>::infinity();
    if (rule == SignRule::solid)
        classify<Real>(solid, axes, execution.unreported(), {beyond, -beyond, 0}, distances);

    constexpr std::size_t side = 16;
    const auto tiles = [&](std::size_t k) { return (axes[k].size() + side - 1) / side; };
    for_each_part(
        tiles(0) * tiles(1) * tiles(2), 1, axes, execution, [&](std::size_t tile, std::size_t) {
            const Cell first{tile / tiles(2) / tiles(1) * side, tile / tiles(2) % tiles(1) * side,
                             tile % tiles(2) * side};
            BlockFiller<Real>(solid, rule, axes, max_distance, distances).fill(first, side);
        });
}

template void signed_distance_grid(const Solid&, SignRule, const GridAxes&, double,
                                   const Execution&, double*);
template void signed_distance_grid(const Solid&, SignRule, const GridAxes&, double,
                                   const Execution&, float*);

}  // namespace gts_bbox
