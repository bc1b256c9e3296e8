// GtsRange statistics, in libgts's order of operations.
#pragma once

#include "gts/compat/arithmetic.hpp"
#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

inline constexpr GtsRange empty_range{G_MAXDOUBLE, -G_MAXDOUBLE, 0, 0, 0, 0, 0};

/// What a refused sampling leaves. Zeros would read as "no distance".
inline constexpr GtsRange refused_range{NAN, NAN, NAN, NAN, NAN, NAN, 0};

/// The mean and the deviation stay as they were.
inline void reset(GtsRange& range) {
    range = {0, 0, 0, 0, range.mean, range.stddev, 0};
}

inline void add_value(GtsRange& range, double value) {
    range.min = min(value, range.min);
    range.max = max(value, range.max);
    range.sum += value;
    range.sum2 += value * value;  // even a libgts that fuses elsewhere does not here
    ++range.n;
}

/// The weight of a face. Fused, it depends on the order of the corners.
inline double area_of(const GtsTriangle* t) {
    auto [a, b, c] = stored_corners(t);
    if (oriented_points(t)[0] != &t->e1->segment.v1->p) std::swap(b, c);
    return as_libgts::norm(as_libgts::cross(b - a, c - a)) / 2;
}

/// Adds a finished range as one value, its mean, with a weight.
inline void add_weighted(GtsRange& range, const GtsRange& part, double weight) {
    range.min = min(part.min, range.min);
    range.max = max(part.max, range.max);
    range.sum = as_libgts::multiply_add(weight, part.mean, range.sum);
    range.sum2 = as_libgts::multiply_add(weight * part.mean, part.mean, range.sum2);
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
