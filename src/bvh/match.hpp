#pragma once

#include <limits>

#include "bvh/bvh.hpp"

namespace gts_bbox {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

/// A primitive, at a distance or a ray parameter.
struct Match {
    double value = no_limit;
    Id id = padding_flag;
    Slot slot = no_slot;

    [[nodiscard]] bool is_found() const { return slot != no_slot; }
    bool operator<(const Match& other) const {
        return value < other.value || (value == other.value && id < other.id);
    }
};

}  // namespace gts_bbox
