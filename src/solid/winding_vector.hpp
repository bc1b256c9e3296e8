#pragma once

#include <algorithm>

#include "runtime/small_vector.hpp"

namespace gts_bbox {

/// A face counts `weight` times in a layer.
struct Share {
    std::uint32_t layer;
    std::int32_t weight;
};

/// The signed crossings of a ray, by layer. It holds those that are not 0, in order of layer.
class WindingVector {
public:
    void add(std::uint32_t layer, std::int64_t crossings) {
        Entry* entry = find(layer);
        if (entry == entries_.end() || entry->layer != layer) {
            const std::ptrdiff_t place = entry - entries_.begin();
            entries_.push_back({layer, crossings});
            std::rotate(entries_.begin() + place, entries_.end() - 1, entries_.end());
        } else if ((entry->crossings += crossings) == 0) {
            std::copy(entry + 1, entries_.end(), entry);
            entries_.pop_back();
        }
    }

    std::int64_t operator[](std::uint32_t layer) const {
        const Entry* entry = find(layer);
        return entry != entries_.end() && entry->layer == layer ? entry->crossings : 0;
    }

    struct Entry {
        std::uint32_t layer;
        std::int64_t crossings;
    };
    [[nodiscard]] const Entry* begin() const { return entries_.begin(); }
    [[nodiscard]] const Entry* end() const { return entries_.end(); }

private:
    [[nodiscard]] Entry* find(std::uint32_t layer) const {
        return std::ranges::lower_bound(entries_, layer, {}, &Entry::layer);
    }

    SmallVector<Entry, 16> entries_;
};

}  // namespace gts_bbox
