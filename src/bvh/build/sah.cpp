// Binned along the widest axis, as in Wald, "On fast Construction of SAH-based Bounding Volume
// Hierarchies" (2007).
#include "bvh/build/sah.hpp"

#include <algorithm>
#include <span>

#include "bvh/build/arrange.hpp"
#include "geometry/hash.hpp"
#include "runtime/equal_span.hpp"
#include "runtime/simd.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

using baseline::Float4;

constexpr std::size_t bin_count = 16;
/// Ranges up to this size are halved on packet boundaries, which keeps the packets full.
constexpr std::size_t small_range = 32;
/// A large range is judged by a sample of about this size.
constexpr std::size_t sample_size = 256;
/// An id rides in the fourth lane of a box. With this bit set it reads as an ordinary float.
constexpr Id id_disguise = Id{1} << 30;

struct alignas(32) Item {
    float low[4];
    float high[4];

    [[nodiscard]] Id id() const { return std::bit_cast<Id>(low[3]) & ~id_disguise; }
    /// Equal for equal primitives; 0 until it is needed.
    [[nodiscard]] float fingerprint() const { return high[3]; }
    /// Twice the centre, which orders items just as well.
    [[nodiscard]] float position(std::size_t axis) const { return low[axis] + high[axis]; }
};

struct ItemBounds {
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
               tuned::girth_in_area * (size[0] + size[1] + size[2]);
    }
};

/// The range of the items' positions along one axis.
struct Spread {
    std::size_t axis;
    float low;
    float length;
};

ItemBounds positions_of(std::span<const Item> items) {
    const auto add = [](ItemBounds& extent, const Item& item) {
        const Float4 position = Float4::load(item.low) + Float4::load(item.high);
        extent.widen(position, position);
    };
    // Two at a time, since each step waits for the one before.
    ItemBounds all;
    ItemBounds odd;
    add(all, items.back());
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        add(all, items[i]);
        add(odd, items[i + 1]);
    }
    all.widen(odd.low, odd.high);
    return all;
}

Spread widest_spread(const ItemBounds& positions) {
    const Float4 size = positions.high - positions.low;
    const std::size_t axis = largest_axis({size[0], size[1], size[2]});
    return {axis, positions.low[axis], size[axis]};
}

float longest(Float4 size) {
    return max_norm(Vec3<float>{size[0], size[1], size[2]});
}

float size_of(const Item& item) {
    return longest(Float4::load(item.high) - Float4::load(item.low));
}

/// Returns the size of the first part. Swapping every item spares a branch that would often fail.
template <class Predicate>
std::size_t partition(std::span<Item> items, Predicate goes_first) {
    std::size_t middle = 0;
    for (Item& item : items) {
        const bool is_first = goes_first(item);
        std::swap(item, items[middle]);
        middle += static_cast<std::size_t>(is_first);
    }
    return middle;
}

/// Ranks by counting: quadratic, but it has no branch to mispredict.
void sort_small(std::span<Item> items, const Spread& spread) {
    const float to_key = float{1 << 24} / std::max(spread.length, derived::least_float_length);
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
    std::array<ItemBounds, bin_count> extents;
    std::array<std::uint32_t, bin_count> counts{};
    for (std::size_t i = 0; i < items.size(); i += items.size() / sample_size | 1) {
        const std::uint32_t bin = bin_of(items[i]);
        extents[bin].widen(Float4::load(items[i].low), Float4::load(items[i].high));
        ++counts[bin];
    }

    std::array<float, bin_count> cost{};
    ItemBounds before;
    ItemBounds after;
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

std::size_t split_by_area(std::span<Item> items, const Spread& spread) {
    // The outermost bins are never empty, so neither is a part.
    const float bins_per_unit = (bin_count - 0.01F) / spread.length;
    const auto bin_of = [spread, bins_per_unit](const Item& item) {
        return static_cast<std::uint32_t>((item.position(spread.axis) - spread.low) *
                                          bins_per_unit);
    };
    const std::size_t cut = cheapest_cut(items, bin_of);
    return partition(items, [=](const Item& item) { return bin_of(item) < cut; });
}

class Splitter {
public:
    Splitter(const Primitives& primitives, const Box3& bounds, const Execution& execution)
        : primitives_(primitives), items_(primitives.count) {
        const Frame frame = Frame::around(bounds);
        parallel_for(items_.size(), 2048, execution.unreported(),
                     [&](std::size_t begin, std::size_t end) {
                         measure(frame, {&items_[begin], end - begin},
                                 [&](std::size_t i) { return static_cast<Id>(begin + i); });
                     });
    }

    [[nodiscard]] Id id_at(std::size_t position) const { return items_[position].id(); }

    std::size_t split(std::size_t begin, std::size_t end, bool must_halve) {
        const std::span items(&items_[begin], end - begin);
        if (items.size() <= small_range)
            return begin + halve(items, widest_spread(positions_of(items)));

        const Survey survey = survey_in_focus(items);
        const Spread spread = widest_spread(survey.positions);
        if (!must_halve && survey.largest_size > 4 * spread.length) {
            // A floor under a scan would otherwise swell every node on the way down to its centre.
            const std::size_t large = partition(
                items, [&](const Item& item) { return size_of(item) > survey.largest_size / 4; });
            if (large < items.size()) return begin + large;
        }
        if (spread.length < derived::least_float_length)
            return begin + split_coinciding(items, must_halve);
        return begin + (must_halve ? halve(items, spread) : split_by_area(items, spread));
    }

private:
    struct Survey {
        ItemBounds positions;
        float largest_size;
    };

    /// Makes each item the box of the primitive `id_of(i)`.
    template <class IdOf>
    [[gnu::flatten]] void measure(const Frame frame, std::span<Item> items, IdOf id_of) const {
        const Primitives primitives = primitives_;
        for (std::size_t i = 0; i < items.size(); ++i) {
            spend_in_turn(i);
            const Id id = id_of(i);
            ItemBounds extent;
            for (std::size_t which = 0; which < corner_count(primitives.shape); ++which) {
                const Point local = frame.to_local(primitives.corner(id, which));
                const auto corner =
                    Float4::generate([&](std::size_t k) { return k < 3 ? local[k] : 0; });
                extent.widen(corner, corner);
            }
            extent.low.store(items[i].low);
            extent.high.store(items[i].high);
            items[i].low[3] = std::bit_cast<float>(id | id_disguise);
        }
    }

    static Survey survey_of(std::span<const Item> items) {
        ItemBounds positions;
        Float4 sizes(0);
        for (const Item& item : items) {
            const Float4 low = Float4::load(item.low);
            const Float4 high = Float4::load(item.high);
            positions.widen(low + high, low + high);
            sizes = max(sizes, high - low);
        }
        return {positions, longest(sizes)};
    }

    /// Items that floats can hardly tell apart are first measured again, in their own frame.
    [[nodiscard]] Survey survey_in_focus(std::span<Item> items) const {
        const Survey survey = survey_of(items);
        const float size =
            survey.largest_size + longest(survey.positions.high - survey.positions.low);
        if (size > tuned::smallest_range * longest(survey.positions.low) +
                       tuned::smallest_range_at_centre ||
            items[0].fingerprint() != 0) {
            return survey;
        }
        Box3 bounds = Box3::empty();
        for (const Item& item : items) {
            for (std::size_t i = 0; i < corner_count(primitives_.shape); ++i)
                bounds.widen(primitives_.corner(item.id(), i));
        }
        measure(Frame::around(bounds), items, [&](std::size_t i) { return items[i].id(); });
        return survey_of(items);
    }

    /// Keeps the copies of a primitive together and in order of id, so that searches can skip them.
    [[nodiscard]] std::size_t split_coinciding(std::span<Item> items, bool must_halve) const {
        if (items[0].fingerprint() == 0) {
            for (Item& item : items) {
                spend_in_turn(item.id());
                std::uint64_t hash = 1;
                for (std::size_t i = 0; i < corner_count(primitives_.shape); ++i) {
                    hash = hash_of(primitives_.corner(item.id(), i), hash);
                }
                item.high[3] = static_cast<float>(hash % (1 << 23) + 1);
            }
            sort_in_steps(items, [](const Item& a, const Item& b) {
                return std::pair(a.fingerprint(), a.id()) < std::pair(b.fingerprint(), b.id());
            });
        }
        const std::size_t middle = halfway(0, items.size());
        const auto copies = equal_span(items, items[middle].fingerprint(), &Item::fingerprint);
        if (must_halve || copies.size() == items.size()) return middle;
        return (copies.begin() == items.begin() ? copies.end() : copies.begin()) - items.begin();
    }

    const Primitives& primitives_;
    Buffer<Item> items_;
};

}  // namespace

Bvh arrange_by_area(const Primitives& primitives, const Box3& bounds, const Execution& execution,
                    std::size_t leaf_size) {
    Splitter splitter(primitives, bounds, execution);
    const auto split = [&](std::size_t begin, std::size_t end, bool must_halve) {
        return splitter.split(begin, end, must_halve);
    };
    Bvh bvh = arrange(primitives.shape, primitives.count, split, execution, leaf_size);
    parallel_for(bvh.ids.size(), 4096, execution.unreported(),
                 [&](std::size_t begin, std::size_t end) {
                     spend(end - begin);
                     for (Id& id : std::span(&bvh.ids[begin], end - begin))
                         id = splitter.id_at(id & ~padding_flag) | (id & padding_flag);
                 });
    return bvh;
}

}  // namespace gts_bbox
