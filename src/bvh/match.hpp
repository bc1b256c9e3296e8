#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "bvh/bvh.hpp"

namespace gts_bbox {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr Point no_point{not_a_number, not_a_number, not_a_number};

/// It is above every real id.
inline constexpr Id no_id = padding_flag;

/// A primitive, at a distance or a ray parameter.
struct Match {
    double value;
    Id id;
    Slot slot;

    /// As a limit, it admits every primitive up to that value.
    static constexpr Match none(double value = no_limit) { return {value, no_id, no_slot}; }

    [[nodiscard]] bool is_found() const { return slot != no_slot; }
    bool operator<(const Match& other) const {
        return value < other.value || (value == other.value && id < other.id);
    }
};

/// The primitives that one query ignores.
struct Skipped {
    std::span<const Id> ids;

    [[nodiscard]] bool has(Id id) const {
        return std::find(ids.begin(), ids.end(), id) != ids.end();
    }
};

/// One of any number of results for a query.
struct ListEntry {
    double value;
    Id id;
    int facing;  ///< for a ray: 1 entering, -1 leaving, 0 grazing

    bool operator<(const ListEntry& other) const {
        return value < other.value || (value == other.value && id < other.id);
    }
};

}  // namespace gts_bbox
