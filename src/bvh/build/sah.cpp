// Binned along the widest axis, as in Wald, "On fast Construction of SAH-based Bounding Volume
// Hierarchies" (2007).
#include "bvh/build/sah.hpp"

#include <algorithm>
#include <span>

#include "bvh/build/arrange.hpp"
#include "runtime/simd.hpp"

namespace gts_bbox {
namespace {

using baseline::Float4;

constexpr std::size_t bin_count = 16;
/// Ranges up to this size are halved on packet boundaries, which keeps the packets full.
constexpr std::size_t small_range = 32;
constexpr float shortest_spread = 0x1p-60F;
/// A large range is judged by a sample of about this size.
constexpr std::size_t sample_size = 256;
/// An id rides in the fourth lane of a box. With this bit set it reads as an ordinary float.
constexpr Id id_disguise = Id{1} << 30;

struct alignas(32) Item {
    float low[4];
    float high[4];

    [[nodiscard]] Id id() const { return std::bit_cast<Id>(low[3]) & ~id_disguise; }
    /// Twice the centre, which orders items just as well.
    [[nodiscard]] float position(std::size_t axis) const { return low[axis] + high[axis]; }
};

struct Extent {
    Float4 low{4};
    Float4 high{-4};

    void widen(Float4 other_low, Float4 other_high) {
        low = min(low, other_low);
        high = max(high, other_high);
    }

    /// Half the surface area. The perimeter is mixed in, so that collinear items have one too.
    [[nodiscard]] float area() const {
        const Float4 size = high - low;
        return size[0] * size[1] + size[1] * size[2] + size[2] * size[0] +
               0x1p-20F * (size[0] + size[1] + size[2]);
    }
};

/// The range of the items' positions along one axis.
struct Spread {
    std::size_t axis;
    float low;
    float length;
};

Spread widest_spread(std::span<const Item> items) {
    const auto add = [](Extent& extent, const Item& item) {
        const Float4 position = Float4::load(item.low) + Float4::load(item.high);
        extent.widen(position, position);
    };
    // Two at a time, since each step waits for the one before.
    Extent all;
    Extent odd;
    add(all, items.back());
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        add(all, items[i]);
        add(odd, items[i + 1]);
    }
    all.widen(odd.low, odd.high);
    const Float4 size = all.high - all.low;
    const std::size_t axis = largest_axis({size[0], size[1], size[2]});
    return {axis, all.low[axis], size[axis]};
}

/// Ranks by counting: quadratic, but it has no branch to mispredict.
void sort_small(std::span<Item> items, const Spread& spread) {
    const float to_key = 0x1p24F / std::max(spread.length, shortest_spread);
    std::array<std::int32_t, small_range> keys;
    std::array<Item, small_range> unsorted;
    keys.fill(std::numeric_limits<std::int32_t>::max());
    for (std::size_t i = 0; i < items.size(); ++i) {
        unsorted[i] = items[i];
        const float key = (items[i].position(spread.axis) - spread.low) * to_key;
        keys[i] = static_cast<std::int32_t>(static_cast<std::uint32_t>(key) * small_range + i);
    }
    const std::size_t whole_vectors = (items.size() + 3) / 4 * 4;
    for (std::size_t i = 0; i < items.size(); ++i) {
        std::int32_t rank = 0;
#pragma GCC unroll 1
        for (std::size_t j = 0; j < whole_vectors; ++j) rank += keys[j] < keys[i] ? 1 : 0;
        items[rank] = unsorted[i];
    }
}

std::size_t halve(std::span<Item> items, const Spread& spread) {
    const std::size_t middle = halfway(0, items.size());
    if (items.size() <= small_range) {
        sort_small(items, spread);
    } else {
        std::ranges::nth_element(
            items, items.begin() + static_cast<std::ptrdiff_t>(middle), {},
            [&](const Item& item) { return std::pair(item.position(spread.axis), item.id()); });
    }
    return middle;
}

/// The first bin of the second part, judged by a sample of the items.
template <class BinOf>
std::size_t cheapest_cut(std::span<const Item> items, BinOf bin_of) {
    std::array<Extent, bin_count> extents;
    std::array<std::uint32_t, bin_count> counts{};
    for (std::size_t i = 0; i < items.size(); i += items.size() / sample_size | 1) {
        const std::uint32_t bin = bin_of(items[i]);
        extents[bin].widen(Float4::load(items[i].low), Float4::load(items[i].high));
        ++counts[bin];
    }

    std::array<float, bin_count> cost{};
    Extent before;
    Extent after;
    std::uint32_t count_before = 0;
    std::uint32_t count_after = 0;
    for (std::size_t i = 0; i + 1 < bin_count; ++i) {
        const std::size_t mirror = bin_count - 1 - i;
        before.widen(extents[i].low, extents[i].high);
        after.widen(extents[mirror].low, extents[mirror].high);
        count_before += counts[i];
        count_after += counts[mirror];
        cost[i + 1] += before.area() * static_cast<float>(count_before);
        cost[mirror] += after.area() * static_cast<float>(count_after);
    }
    return static_cast<std::size_t>(std::min_element(cost.begin() + 1, cost.end()) - cost.begin());
}

std::size_t split_by_area(std::span<Item> items) {
    const Spread spread = widest_spread(items);
    if (items.size() <= small_range || spread.length < shortest_spread) return halve(items, spread);

    // The outermost bins are never empty, so neither is a part.
    const float bins_per_unit = (bin_count - 0.01F) / spread.length;
    const auto bin_of = [spread, bins_per_unit](const Item& item) {
        return static_cast<std::uint32_t>((item.position(spread.axis) - spread.low) *
                                          bins_per_unit);
    };
    const std::size_t cut = cheapest_cut(items, bin_of);

    // Swapping every item spares a branch that would fail half the time.
    std::size_t middle = 0;
    for (Item& item : items) {
        const bool goes_first = bin_of(item) < cut;
        std::swap(item, items[middle]);
        middle += static_cast<std::size_t>(goes_first);
    }
    return middle;
}

}  // namespace

Bvh arrange_by_area(Shape shape, std::size_t count, const Coordinates& vertices,
                    const std::uint32_t* elements, const Box3& bounds) {
    const Frame frame = Frame::around(bounds);
    const std::size_t corners = corner_count(shape);
    Buffer<Item> items(count);
    for (std::size_t id = 0; id < count; ++id) {
        Box3 box = Box3::empty();
        for (std::size_t i = id * corners; i < (id + 1) * corners; ++i) {
            box.widen(vertices[elements == nullptr ? i : elements[i]]);
        }
        const auto low = vec_cast<float>(frame.to_local(box.low));
        const auto high = vec_cast<float>(frame.to_local(box.high));
        items[id] = {
            {low[0], low[1], low[2], std::bit_cast<float>(static_cast<Id>(id) | id_disguise)},
            {high[0], high[1], high[2], 0}};
    }

    const auto range = [&](std::size_t begin, std::size_t end) {
        return std::span(&items[begin], end - begin);
    };
    Bvh bvh = arrange(
        shape, count,
        [&](std::size_t begin, std::size_t end) {
            return begin + split_by_area(range(begin, end));
        },
        [&](std::size_t begin, std::size_t end) {
            return begin + halve(range(begin, end), widest_spread(range(begin, end)));
        });
    for (Id& id : bvh.ids) id = items[id & ~padding_flag].id() | (id & padding_flag);
    return bvh;
}

}  // namespace gts_bbox
