#include "solid/grid/grid.hpp"

#include "bvh/query/nearest.hpp"
#include "solid/grid/grid_line.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

using Cell = Grid::Cell;

/// Sets each cell to the value for its side.
template <class T>
void classify(const Solid& solid, const Grid& grid, const Execution& execution,
              std::array<T, 3> values, T* cells) {
    grid.for_each_part(
        grid[0].size * grid[1].size, 256, execution, [&](std::size_t begin, std::size_t end) {
            GridLine line(solid, grid[2]);
            for (std::size_t number = begin; number < end; ++number) {
                const std::size_t i = number / grid[1].size;
                const std::size_t j = number % grid[1].size;
                line.classify(grid[0][i], grid[1][j], [&](GridAxis::Range range, Side side) {
                    grid.fill(cells, i, j, range, values[static_cast<std::size_t>(side)]);
                });
                spend(grid[2].size / 64);
            }
        });
}

/// Fills one cube of cells. Those with even coordinates come first, since their nearest points then
/// bound the distances of the others tightly.
template <class Real>
class Tile {
public:
    static constexpr std::size_t side = 16;

    /// Without normals, the cells already hold the sides that the solid gives them.
    Tile(const Bvh& given, Signs signs, const Grid& grid, double max_distance, Real* cells,
         const Cell& first)
        : given_(given),
          bvh_(signs.surface == nullptr ? given : signs.surface->tree()),
          normals_(signs.normals),
          surface_(signs.surface),
          grid_(grid),
          max_distance_(max_distance),
          cells_(cells),
          first_(first) {
        for (std::size_t k = 0; k < 3; ++k) {
            size_[k] = std::min(side, grid[k].size - first[k]);
            for (std::size_t i = 0; i < size_[k]; ++i) coordinates_[k][i] = grid[k][first[k] + i];
        }
    }

    void fill() {
        enlist({}, side);
        const double step = max_norm(Point{grid_[0].spacing, grid_[1].spacing, grid_[2].spacing});
        // On a coarse grid, a neighbour's answer leaves too many triangles in reach.
        const double packet_area = 8 * box_area(0.5 * (bvh_.bounds.high - bvh_.bounds.low)) /
                                   static_cast<double>(bvh_.packet_places.size() + 1);
        const bool are_bounds_tight =
            normals_ == nullptr && bvh_.size > 0 && bvh_.is_plain && square(step) < packet_area;
        const auto is_even = [](const Offset& cell) {
            return ((cell[0] | cell[1] | cell[2]) & 1) == 0;
        };
        Offset* const end = wanted_.begin() + wanted_count_;
        if (!are_bounds_tight) return search({wanted_.begin(), end}, false);
        SmallVector<Offset, side * side * side / 8> searched;
        Offset* odd_end = wanted_.begin();
        for (const Offset cell : std::span(wanted_.begin(), end)) {
            searched.push_back_if(is_even(cell), cell);
            *odd_end = cell;
            odd_end += static_cast<std::ptrdiff_t>(!is_even(cell));
        }
        has_foot_.fill(false);
        search(searched, true);
        searched.resize(0);
        for (Offset* run = wanted_.begin(); run < odd_end; run += cells_per_run)
            measure({run, std::min<std::size_t>(cells_per_run, odd_end - run)},
                    [&](const Offset& cell) { searched.push_back(cell); });
        search(searched, false);
    }

private:
    static constexpr std::size_t cells_per_run = 256;
    using Offset = std::array<std::uint8_t, 3>;  ///< of a cell in the tile

    [[nodiscard]] Point point_of(const Offset& cell) const {
        return {coordinates_[0][cell[0]], coordinates_[1][cell[1]], coordinates_[2][cell[2]]};
    }
    [[nodiscard]] Real& value_of(const Offset& cell) const {
        return cells_[grid_.in_memory(
            {first_[0] + cell[0], first_[1] + cell[1], first_[2] + cell[2]})];
    }
    static std::size_t foot_place(std::size_t i, std::size_t j, std::size_t k) {
        return (i * (side / 2) + j) * (side / 2) + k;
    }

    /// Lists the cells of a cube that need a search, by halves, so that each is near the one
    /// before.
    void enlist(const Offset& first, std::size_t length) {
        if (first[0] >= size_[0] || first[1] >= size_[1] || first[2] >= size_[2]) return;
        if (length == 1) {
            wanted_[wanted_count_++] = first;
            return;
        }
        if (max_distance_ < no_limit && settle_beyond_band(first, length)) return;
        for (const std::size_t octant : {0, 1, 3, 2, 6, 7, 5, 4}) {
            const auto along = [&](std::size_t k) {
                return static_cast<std::uint8_t>(first[k] + (octant >> (2 - k) & 1) * length / 2);
            };
            enlist({along(0), along(1), along(2)}, length / 2);
        }
    }

    /// Returns whether the whole cube is beyond the band, and has its signs.
    bool settle_beyond_band(const Offset& first, std::size_t length) {
        const auto end = [&](std::size_t k) { return std::min(first[k] + length, size_[k]); };
        const auto last = [&](std::size_t k) { return static_cast<std::uint8_t>(end(k) - 1); };
        const Box3 box{point_of(first), point_of({last(0), last(1), last(2)})};
        const Point middle = centre_of(box);
        const double radius =
            norm(box.high - middle) +
            measured::grid_bound_error * (magnitude(box) + magnitude(bvh_.bounds)) +
            derived::least_length;
        bool is_any_near = false;
        // Buried faces count, since the cells on them and in their cracks are yet to be put inside.
        const double reach = max(max_distance_, surface_ == nullptr ? 0 : surface_->widest_gap());
        kernels().visit_near(given_, {middle, reach + radius, hint_}, [&](Match match) {
            hint_ = match.slot;
            is_any_near = true;
            return Match::none(-1);
        });
        if (is_any_near || normals_ == nullptr) return !is_any_near;
        if (length < 4) return false;
        const std::optional<Side> common = normals_->side_of_all(
            box, closest(normals_->solid().walls(), {middle, no_limit}).value + radius);
        for (std::size_t i = first[0]; common && i < end(0); ++i) {
            for (std::size_t j = first[1]; j < end(1); ++j)
                grid_.fill(cells_, first_[0] + i, first_[1] + j,
                           {first_[2] + first[2], first_[2] + end(2)},
                           static_cast<Real>(with_sign(no_limit, *common)));
        }
        return common.has_value();
    }

    void set_distance(const Offset& cell, double distance) const {
        Real& value = value_of(cell);
        Side own = value == 0 ? Side::surface : value < 0 ? Side::inside : Side::outside;
        if (surface_ != nullptr && !surface_->is_plain())
            own = surface_->side_of(point_of(cell), own);
        value = static_cast<Real>(with_sign(distance, own));
    }

    void search(std::span<const Offset> cells, bool keeps_feet) {
        for (; !cells.empty(); cells = cells.subspan(std::min(cells_per_run, cells.size()))) {
            const std::span queries(queries_.data(), std::min(cells_per_run, cells.size()));
            // The sign of a normal needs the nearest face, however far.
            for (std::size_t i = 0; i < queries.size(); ++i)
                queries[i] = {point_of(cells[i]), normals_ == nullptr ? max_distance_ : no_limit,
                              no_id};
            std::array<Match, cells_per_run> nearest;
            closest_to_each(bvh_, queries, nearest.data());
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const double distance =
                    nearest[i].value <= max_distance_ ? nearest[i].value : no_limit;
                if (normals_ == nullptr) {
                    set_distance(cells[i], distance);
                } else {
                    value_of(cells[i]) = static_cast<Real>(
                        with_sign(distance, normals_->side_of(queries[i].point, nearest[i])));
                }
            }
            if (!keeps_feet) continue;
            for_each_foot(bvh_, queries, nearest.data(), [&](std::size_t i, const Foot& foot) {
                const std::size_t place =
                    foot_place(cells[i][0] / 2, cells[i][1] / 2, cells[i][2] / 2);
                feet_[place] = foot.point;
                has_foot_[place] = true;
            });
        }
    }

    /// The squared distance to the nearest of its even neighbours' feet.
    [[nodiscard]] double bound_for(const Offset& cell, const Point& p) const {
        const auto last = [&](std::size_t k) {
            return std::min<std::size_t>((cell[k] + 1) / 2, side / 2 - 1);
        };
        double least = no_limit;
        for (const std::size_t i : {std::size_t{cell[0]} / 2, last(0)}) {
            for (const std::size_t j : {std::size_t{cell[1]} / 2, last(1)}) {
                for (const std::size_t k : {std::size_t{cell[2]} / 2, last(2)}) {
                    if (has_foot_[foot_place(i, j, k)])
                        least = min(least, norm2(p - feet_[foot_place(i, j, k)]));
                }
            }
        }
        return least;
    }

    template <class GiveUp>
    void measure(std::span<const Offset> cells, GiveUp give_up) {
        const double rounding =
            measured::grid_bound_error * magnitude(bvh_.bounds) + derived::least_length;
        std::array<Offset, cells_per_run> bounded;
        std::size_t count = 0;
        for (const Offset& cell : cells) {
            const Point p = point_of(cell);
            if (const double bound =
                    sqrt(bound_for(cell, p)) * (1 + measured::grid_bound_error) + rounding;
                bound < max_distance_) {
                bounded[count] = cell;
                queries_[count++] = {p, bound, no_id};
            } else {
                give_up(cell);
            }
        }
        std::array<double, cells_per_run> distances;
        kernels().distance_to_each(bvh_, {queries_.data(), count}, distances.data());
        for (std::size_t i = 0; i < count; ++i)
            std::isnan(distances[i]) ? give_up(bounded[i]) : set_distance(bounded[i], distances[i]);
    }

    const Bvh& given_;
    const Bvh& bvh_;  ///< that the distances are to
    const NormalSign* normals_;
    const Surface* surface_;
    const Grid& grid_;
    double max_distance_;
    Real* cells_;
    Cell first_;
    Cell size_{};
    std::array<std::array<double, side>, 3> coordinates_;
    Slot hint_ = no_slot;
    std::array<Offset, side * side * side> wanted_;
    std::size_t wanted_count_ = 0;
    std::array<Point, side * side * side / 8> feet_;
    std::array<bool, side * side * side / 8> has_foot_;
    std::array<ClosestQuery, cells_per_run> queries_;
};

}  // namespace

void contains_grid(const Solid& solid, const Grid& grid, const Execution& execution,
                   std::uint8_t* inside) {
    classify<std::uint8_t>(solid, grid, execution, {0, 1, 1}, inside);
}

template <class Real>
void signed_distance_grid(Signs signs, const Grid& grid, double max_distance,
                          const Execution& execution, Real* distances) {
    const Solid& solid = signs.normals != nullptr ? signs.normals->solid() : signs.surface->solid();
    if (signs.normals != nullptr && (solid.given().size == 0 || signs.normals->equals_solid()))
        signs.normals = nullptr;
    // The signs come first, and are the whole answer beyond the band.
    constexpr Real beyond = std::numeric_limits<Real>::infinity();
    if (signs.normals == nullptr)
        classify<Real>(solid, grid, execution.unreported(), {beyond, -beyond, 0}, distances);
    constexpr std::size_t side = Tile<Real>::side;
    const auto tiles = [&](std::size_t k) { return (grid[k].size + side - 1) / side; };
    grid.for_each_part(
        tiles(0) * tiles(1) * tiles(2), 1, execution, [&](std::size_t tile, std::size_t) {
            const Cell first{tile / tiles(2) / tiles(1) * side, tile / tiles(2) % tiles(1) * side,
                             tile % tiles(2) * side};
            // On the heap, since a caller's thread may have little stack.
            std::make_unique<Tile<Real>>(solid.given(), signs, grid, max_distance, distances, first)
                ->fill();
        });
}

template void signed_distance_grid(Signs, const Grid&, double, const Execution&, double*);
template void signed_distance_grid(Signs, const Grid&, double, const Execution&, float*);

}  // namespace gts_bbox
