// GtsRange statistics, in libgts's order of operations.
#pragma once

#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

inline constexpr GtsRange empty_range{G_MAXDOUBLE, -G_MAXDOUBLE, 0, 0, 0, 0, 0};

/// The mean and the deviation stay as they were.
inline void reset(GtsRange& range) {
    range = {0, 0, 0, 0, range.mean, range.stddev, 0};
}

inline void add_value(GtsRange& range, double value) {
    range.min = min(value, range.min);
    range.max = max(value, range.max);
    range.sum += value;
    range.sum2 += value * value;
    ++range.n;
}

/// Adds a finished range as one value, its mean, with a weight.
inline void add_weighted(GtsRange& range, const GtsRange& part, double weight) {
    range.min = min(part.min, range.min);
    range.max = max(part.max, range.max);
    range.sum += weight * part.mean;
    range.sum2 += weight * part.mean * part.mean;
    range.n += part.n;
}

inline void finish(GtsRange& range, double total_weight) {
    if (total_weight > 0) {
        const double spread = range.sum2 - range.sum * range.sum / total_weight;
        range.stddev = spread >= 0 ? sqrt(spread / total_weight) : 0;
        range.mean = range.sum / total_weight;
    } else {
        range.min = range.max = range.mean = range.stddev = 0;
    }
}

}  // namespace gts_bbox
