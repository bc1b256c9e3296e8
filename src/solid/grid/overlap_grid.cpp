#include "geometry/intersect.hpp"
#include "solid/grid/grid.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

using Block = std::array<GridAxis::Range, 3>;

class Marker {
public:
    Marker(const Grid& grid, std::uint8_t* marks)
        : grid_(grid),
          half_(0.5 * abs(Point{grid[0].spacing, grid[1].spacing, grid[2].spacing})),
          marks_(marks) {}

    [[nodiscard]] Box3 box_of(const Block& block) const {
        return {grid_.point({block[0].begin, block[1].begin, block[2].begin}) - half_,
                grid_.point({block[0].end - 1, block[1].end - 1, block[2].end - 1}) + half_};
    }

    /// Within the planes of x in `slab`.
    void mark(const Bvh& bvh, Slot slot, GridAxis::Range slab) const {
        const Triangle t = bvh.triangle(slot);
        const Box3 box = bounds_of(t);
        Block block;
        for (std::size_t k = 0; k < 3; ++k)
            block[k] = grid_[k].between(box.low[k], box.high[k], half_[k]);
        block[0] = {std::max(block[0].begin, slab.begin), std::min(block[0].end, slab.end)};
        if (std::ranges::any_of(
                block, [](const GridAxis::Range& range) { return range.begin >= range.end; }))
            return;
        if (bvh.shape == Shape::segment || bvh.shape == Shape::triangle) return mark(t, block);
        for (std::size_t i = block[0].begin; i < block[0].end; ++i) {
            spend(block[1].end - block[1].begin);
            for (std::size_t j = block[1].begin; j < block[1].end; ++j)
                grid_.fill<std::uint8_t>(marks_, i, j, block[2], 1);
        }
    }

private:
    void mark(const Triangle& t, Block block) const {
        const auto length = [&](std::size_t k) {
            return static_cast<double>(block[k].end - block[k].begin);
        };
        if (length(0) * length(1) * length(2) <= 32) return mark_each(t, block);
        spend(1);
        if (!intersects(t, box_of(block))) return;
        const std::size_t axis = largest_axis({length(0), length(1), length(2)});
        const auto [begin, end] = block[axis];
        for (const GridAxis::Range half :
             {GridAxis::Range{begin, (begin + end) / 2}, {(begin + end) / 2, end}}) {
            block[axis] = half;
            mark(t, block);
        }
    }

    void mark_each(const Triangle& t, const Block& block) const {
        const TriangleAgainstBoxes test(t, box_of(block));
        for (std::size_t i = block[0].begin; i < block[0].end; ++i) {
            for (std::size_t j = block[1].begin; j < block[1].end; ++j) {
                for (std::size_t k = block[2].begin; k < block[2].end; ++k) {
                    std::uint8_t& mark = marks_[grid_.in_memory({i, j, k})];
                    if (mark == 0 && test.intersects(grid_.point({i, j, k}), half_)) mark = 1;
                }
            }
        }
        spend(1);
    }

    /// The separating axes in floating point, which leave few boxes to the exact test.
    class TriangleAgainstBoxes {
    public:
        TriangleAgainstBoxes(const Triangle& t, const Box3& region) : triangle_(t) {
            const std::array edges{t[1] - t[0], t[2] - t[1], t[0] - t[2]};
            const Box3 own = bounds_of(t);
            const double size = size_of(own);
            const double rounding = derived::reach_error * (magnitude(region) + magnitude(own));
            std::size_t count = 0;
            const auto add = [&](const Point& direction, double scale) {
                const auto [low, high] =
                    std::minmax({0.0, dot(direction, edges[0]), -dot(direction, edges[2])});
                axes_[count++] = {direction, 0.5 * (low + high), 0.5 * (high - low),
                                  scale * rounding + derived::underflow_error};
            };
            add(cross(edges[0], edges[1]), 8 * square(size));
            for (const Point& e : edges) {
                for (const Point& direction :
                     {Point{0, -e[2], e[1]}, Point{e[2], 0, -e[0]}, Point{-e[1], e[0], 0}})
                    add(direction, 4 * size);
            }
        }

        /// For a box that meets the triangle's own.
        [[nodiscard]] bool intersects(const Point& centre, const Point& half) const {
            const Point from_corner = centre - triangle_[0];
            bool is_certain = true;
            for (const Axis& axis : axes_) {
                const double gap = abs(dot(axis.direction, from_corner) - axis.middle) -
                                   axis.half_width - dot(abs(axis.direction), half);
                if (gap > axis.error) return false;
                is_certain = is_certain && gap < -axis.error;
            }
            return is_certain ||
                   gts_bbox::intersects(triangle_, Box3{centre - half, centre + half});
        }

    private:
        struct Axis {
            Point direction;
            double middle;
            double half_width;
            double error;
        };
        const Triangle& triangle_;
        std::array<Axis, 10> axes_;
    };

    const Grid& grid_;
    Point half_;
    std::uint8_t* marks_;
};

}  // namespace

void overlap_grid(const Bvh& bvh, const Grid& grid, const Execution& execution,
                  std::uint8_t* marks) {
    const Marker marker(grid, marks);
    const std::size_t plane = grid[1].size * grid[2].size;
    grid.for_each_part(
        grid[0].size, std::max<std::size_t>(8, 4096 / (plane + 1)), execution,
        [&](std::size_t begin, std::size_t end) {
            std::fill_n(marks + plane * grid[0].in_memory(grid[0].spacing > 0 ? begin : end - 1),
                        plane * (end - begin), 0);
            const Box3 slab = marker.box_of({{{begin, end}, {0, grid[1].size}, {0, grid[2].size}}});
            kernels().visit_overlapping(bvh, slab, OverlapTest::exact, [&](Slot slot) {
                marker.mark(bvh, slot, {begin, end});
                return Next::skip_copies;
            });
        });
}

}  // namespace gts_bbox
