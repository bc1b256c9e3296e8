#include "bvh/spatial_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "geometry/box.hpp"

namespace gts_bbox {
namespace {

constexpr unsigned bits_per_axis = 10;
constexpr std::uint32_t cells_per_axis = 1U << bits_per_axis;
/// Smaller batches are too sparse to gain from sorting.
constexpr std::size_t fewest_rows_to_sort = 256;
/// Blocks are sorted independently. These sizes repay a thread, and keep the scratch space small.
constexpr std::size_t min_block_size = std::size_t{1} << 13;
constexpr std::size_t max_block_size = std::size_t{1} << 19;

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

void sort_block(std::span<std::uint64_t> rows, std::size_t first_row, FunctionRef<Point(std::size_t)> position_of_row) {
const auto position = [&](std::size_t i) { return position_of_row(first_row + i); };
    const Box3 bounds = sampled_bounds(rows.size(), position);
    const double cells_per_unit =
        (cells_per_axis - 1) / max(max_norm(bounds.high - bounds.low), 1e-200);

    // A radix sort in three passes, of codes that carry their row in the low half.
    Buffer<std::uint64_t> scratch(rows.size());
std::uint64_t* from = scratch.begin();
std::uint64_t* to = rows.data();
    const auto digit = [](std::uint64_t entry, unsigned pass) {
        return (entry >> (32 + pass * bits_per_axis)) % cells_per_axis;
    };
    std::array<std::array<std::uint32_t, cells_per_axis>, 3> places{};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::uint64_t code = 0;
        if (const Point p = position(row); is_in_range(p)) {
            for (std::size_t k = 0; k < 3; ++k) {
                const double cell =
                    clamp((p[k] - bounds.low[k]) * cells_per_unit, 0.0, cells_per_axis - 1.0);
                code |= spread_bits[static_cast<std::uint32_t>(cell)] << k;
            }
        }
        from[row] = code << 32 | row;
        for (unsigned pass = 0; pass < 3; ++pass) ++places[pass][digit(from[row], pass)];
    }
    for (unsigned pass = 0; pass < 3; ++pass) {
        auto& place = places[pass];
        std::exclusive_scan(place.begin(), place.end(), place.begin(), 0U);
        for (std::size_t i = 0; i < rows.size(); ++i) to[place[digit(from[i], pass)]++] = from[i];
        std::swap(from, to);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = first_row + static_cast<std::uint32_t>(from[i]);
}

}  // namespace

SpatialOrder::SpatialOrder(std::size_t count, FunctionRef<Point(std::size_t)> position,
                           const Execution& execution)
    : rows_(count) {
    if (count < fewest_rows_to_sort) {
        std::iota(rows_.begin(), rows_.end(), 0);
        return;
    }
    const unsigned threads = execution.threads_for(count / min_block_size);
    const std::size_t blocks = threads * (1 + (count - 1) / (threads * max_block_size));
    const std::size_t block_size = 1 + (count - 1) / blocks;
    parallel_tasks(1 + (count - 1) / block_size, threads, [&](std::size_t block) {
        const std::size_t first = block * block_size;
        sort_block({&rows_[first], std::min(block_size, count - first)}, first, position);
    });
}

}  // namespace gts_bbox
