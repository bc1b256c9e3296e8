#include "batch/spatial_order.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "geometry/box.hpp"
#include "runtime/equal_span.hpp"
#include "runtime/team.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

constexpr unsigned bits_per_axis = 10;
constexpr std::uint32_t cells_per_axis = 1U << bits_per_axis;
/// More rows than this in one cell are sorted again, on a grid of their own.
constexpr std::size_t fullest_cell = 512;
/// Each grid is a thousand times finer than the one before, at best.
constexpr int most_grids = 6;
constexpr std::size_t rows_per_thread = std::size_t{1} << 14;
/// Blocks are sorted one by one, which bounds the scratch space and the wait for a cancellation.
constexpr std::size_t block_size = std::size_t{1} << 21;

/// Each cell number with two zeros put after every bit.
constexpr auto spread_bits = [] {
    std::array<std::uint32_t, cells_per_axis> table{};
    for (std::uint32_t cell = 1; cell < cells_per_axis; ++cell) {
        table[cell] = table[cell / 2] << 3 | cell % 2;
    }
    return table;
}();

using Rows = std::span<std::uint64_t>;
using Position = FunctionRef<Point(std::size_t)>;

/// Bounds from a sample of the rows, without its outliers. What lies beyond shares the outer cells.
Box3 usual_bounds(Rows rows, Position position) {
    constexpr std::size_t sample_size = 128;
    std::array<std::array<double, sample_size>, 3> sample;
    std::size_t count = 0;
    for (std::size_t i = 0; i < rows.size(); i += rows.size() / sample_size + 1) {
        const Point p = position(rows[i]);
        if (!is_in_range(p)) continue;
        for (std::size_t k = 0; k < 3; ++k) sample[k][count] = p[k];
        ++count;
    }
    Box3 bounds{};
    for (std::size_t k = 0; k < 3 && count > 0; ++k) {
        std::sort(sample[k].begin(), sample[k].begin() + count);
        const double low = sample[k][count / 16];
        const double high = sample[k][count - 1 - count / 16];
        bounds.low[k] = low - 0.5 * (high - low);
        bounds.high[k] = high + 0.5 * (high - low);
    }
    return bounds;
}

/// Numbers the cells of a grid along the curve.
class Curve {
public:
    explicit Curve(const Box3& bounds)
        : low_(bounds.low),
          cells_per_unit_(last_cell / max(max_norm(bounds.high - bounds.low), 1e-200)) {}

    [[nodiscard]] std::uint64_t code_of(const Point& p) const {
        if (!is_in_range(p)) return 0;
        std::uint64_t code = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const double cell = clamp((p[k] - low_[k]) * cells_per_unit_, 0.0, last_cell);
            code |= spread_bits[static_cast<std::uint32_t>(cell)] << k;
        }
        return code;
    }

private:
    static constexpr double last_cell = cells_per_axis - 1;

    Point low_;
    double cells_per_unit_;
};

/// A radix sort in three passes, of entries that hold a code above a row. Each thread counts and
/// moves its own share.
void sort_by_code(Rows rows, Rows scratch, const Curve& curve, Position position,
                  unsigned threads) {
    using Places = std::array<std::uint32_t, cells_per_axis>;
    Buffer<Places> places(threads);
    const auto count_or_move = [&](std::size_t phase, std::size_t share) {
        // Copies can live in registers, where the originals might be changed by any store.
        const std::size_t begin = rows.size() * share / threads;
        const std::size_t end = rows.size() * (share + 1) / threads;
        const std::size_t pass = phase / 2;
        std::uint64_t* const from = (pass == 1 ? rows : scratch).data();
        std::uint64_t* const to = (pass == 1 ? scratch : rows).data();
        const auto digit = [=](std::uint64_t entry) {
            return (entry >> (32 + pass * bits_per_axis)) % cells_per_axis;
        };
        if (phase == 0) {
            const Curve own_curve = curve;
            for (std::size_t i = begin; i < end; ++i)
                from[i] = own_curve.code_of(position(to[i])) << 32 | to[i];
        }
        Places place{};
        if (phase % 2 == 0) {
            for (std::size_t i = begin; i < end; ++i) ++place[digit(from[i])];
            places[share] = place;
            return;
        }
        std::uint32_t next = 0;
        for (std::size_t value = 0; value < cells_per_axis; ++value) {
            for (std::size_t other = 0; other < threads; ++other) {
                if (other == share) place[value] = next;
                next += places[other][value];
            }
        }
        for (std::size_t i = begin; i < end; ++i) to[place[digit(from[i])]++] = from[i];
    };
    const Team team;
    for (std::size_t phase = 0; phase < 6; ++phase)
        parallel_tasks(threads, threads, [&](std::size_t share) { count_or_move(phase, share); });
    spend(rows.size());
}

void sort_rows(Rows rows, Rows scratch, Position position, const Execution& execution,
               int grids_left) {
    sort_by_code(rows, scratch, Curve(usual_bounds(rows, position)), position,
                 execution.threads_for(rows.size() / rows_per_thread));
    std::size_t cleared = 0;
    const auto clear_codes = [&](std::size_t end) {
        for (; cleared < end; ++cleared) rows[cleared] = static_cast<std::uint32_t>(rows[cleared]);
    };
    for (std::size_t i = 0; grids_left > 1 && i + fullest_cell < rows.size(); i += fullest_cell) {
        const auto code = [](std::uint64_t entry) { return entry >> 32; };
        if (code(rows[i]) != code(rows[i + fullest_cell])) continue;
        const Rows cell = equal_span(rows.subspan(cleared), code(rows[i]), code);
        if (cell.size() == rows.size()) break;
        clear_codes(cell.data() + cell.size() - rows.data());
        sort_rows(cell, scratch, position, execution, grids_left - 1);
        i = cleared - fullest_cell;
    }
    clear_codes(rows.size());
}

}  // namespace

void SpatialOrder::sort(std::size_t count, Position position, const Execution& execution) {
    rows_ = Buffer<std::uint64_t>(count);
    Buffer<std::uint64_t> scratch(std::min(count, block_size));
    for (std::size_t first = 0; first < count; first += block_size) {
        const Rows rows(&rows_[first], std::min(block_size, count - first));
        std::iota(rows.begin(), rows.end(), 0);
        const auto in_block = [&](std::size_t row) { return position(first + row); };
        sort_rows(rows, scratch, first == 0 ? position : Position(in_block), execution, most_grids);
        if (first == 0) continue;
        for (std::uint64_t& row : rows) row += first;
    }
}

}  // namespace gts_bbox
