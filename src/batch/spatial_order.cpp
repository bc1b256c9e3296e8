#include "batch/spatial_order.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "geometry/box.hpp"

namespace gts_bbox {
namespace {

constexpr unsigned bits_per_axis = 10;
constexpr std::uint32_t cells_per_axis = 1U << bits_per_axis;
/// Smaller batches are too sparse to gain from sorting.
constexpr std::size_t fewest_rows_to_sort = 256;
constexpr std::size_t rows_per_thread = std::size_t{1} << 14;
/// Blocks are sorted one by one, which bounds the scratch space and the wait for a cancellation.
constexpr std::size_t block_size = std::size_t{1} << 22;

/// Each cell number with two zeros put after every bit.
constexpr auto spread_bits = [] {
    std::array<std::uint32_t, cells_per_axis> table{};
    for (std::uint32_t cell = 1; cell < cells_per_axis; ++cell) {
        table[cell] = table[cell / 2] << 3 | cell % 2;
    }
    return table;
}();

/// Bounds from a sample of the rows. Those it misses are only ordered less well.
Box3 sampled_bounds(std::size_t count, FunctionRef<Point(std::size_t)> position) {
    Box3 bounds = Box3::empty();
    for (std::size_t row = 0; row < count; row += count / 1024 | 1) {
        if (const Point p = position(row); is_in_range(p)) bounds.widen(p);
    }
    return bounds.is_ordered() ? bounds : Box3{};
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

/// A radix sort in three passes, of codes that carry their position in the low half. Each thread
/// counts and moves its own share.
void sort_block(std::span<std::uint64_t> rows, std::size_t first_row,
                FunctionRef<Point(std::size_t)> position_of_row, unsigned threads) {
    const auto position = [&](std::size_t i) { return position_of_row(first_row + i); };
    const Curve curve(sampled_bounds(rows.size(), position));
    Buffer<std::uint64_t> scratch(rows.size());
    std::uint64_t* from = scratch.begin();
    std::uint64_t* to = rows.data();

    using Places = std::array<std::uint32_t, cells_per_axis>;
    Buffer<Places> places(threads);
    const auto in_shares = [&](auto work) {
        parallel_tasks(threads, threads, [&](std::size_t share) {
            // A copy can live in registers, where the original might be changed by any store.
            auto own_work = work;
            own_work(rows.size() * share / threads, rows.size() * (share + 1) / threads,
                     places[share]);
        });
    };
    for (std::size_t pass = 0; pass < 3; ++pass) {
        const auto digit = [shift = 32 + pass * bits_per_axis](std::uint64_t entry) {
            return (entry >> shift) % cells_per_axis;
        };
        in_shares([=](std::size_t begin, std::size_t end, Places& counts) {
            if (pass == 0) {
                for (std::size_t i = begin; i < end; ++i) {
                    from[i] = curve.code_of(position(i)) << 32 | i;
                }
            }
            counts = {};
            for (std::size_t i = begin; i < end; ++i) ++counts[digit(from[i])];
        });
        std::uint32_t next = 0;
        for (std::size_t value = 0; value < cells_per_axis; ++value) {
            for (Places& share : places) next += std::exchange(share[value], next);
        }
        in_shares([=](std::size_t begin, std::size_t end, Places& place) {
            for (std::size_t i = begin; i < end; ++i) {
                to[place[digit(from[i])]++] =
                    pass < 2 ? from[i] : first_row + static_cast<std::uint32_t>(from[i]);
            }
        });
        std::swap(from, to);
    }
}

}  // namespace

SpatialOrder::SpatialOrder(std::size_t count, FunctionRef<Point(std::size_t)> position,
                           const Execution& execution)
    : rows_(count) {
    if (count < fewest_rows_to_sort) {
        std::iota(rows_.begin(), rows_.end(), 0);
        return;
    }
    for (std::size_t first = 0; first < count; first += block_size) {
        if (execution.progress) execution.progress(0, count);
        const std::size_t size = std::min(block_size, count - first);
        sort_block({&rows_[first], size}, first, position,
                   execution.threads_for(size / rows_per_thread));
    }
}

}  // namespace gts_bbox
