// Where libgts samples a segment or a triangle. Parameters grow by repeated addition, as they do
// there, so the last sample may miss the far end by a few ulps.
#pragma once

#include <cstdint>
#include <limits>

#include "gts/compat/arithmetic.hpp"

namespace gts_bbox {

/// What `GtsRange.n` holds.
inline constexpr double max_samples = std::numeric_limits<std::uint32_t>::max();

/// The steps along a length, which is sampled once more than that. NaN gives none.
inline double steps_along(const Point& span, double delta) {
    const double steps = as_libgts::norm(span) / delta + 1;
    if (std::isnan(steps)) return 0;
    return static_cast<double>(static_cast<std::int64_t>(min(steps, max_samples)));
}

/// Calls `visit(t)` for t from 0 to about `end`.
template <class Visit>
void for_each_step(double steps, double end, Visit visit) {
    const double increment = end / steps;
    double t = 0;
    for (auto left = static_cast<std::int64_t>(steps); left >= 0; --left) {
        visit(t);
        t += increment;
    }
}

/// Calls `visit(start, span, steps, end)` for each row of samples start + t span, t up to `end`.
template <class Visit>
void for_each_row(const Segment& s, double delta, Visit visit) {
    visit(s[0], s[1] - s[0], steps_along(s[1] - s[0], delta), 1.0);
}

template <class Visit>
void for_each_row(const Triangle& t, double delta, Visit visit) {
    const Point across = t[2] - t[0];
    for_each_step(steps_along(t[1] - t[0], delta), 1, [&](double s) {
        const double rest = 1 - s;
        visit(as_libgts::multiply_add(rest, t[0], s * t[1]), across,
              steps_along(rest * across, delta), rest);
    });
}

template <class Element, class Visit>
void for_each_sample(const Element& element, double delta, Visit visit) {
    for_each_row(
        element, delta, [&](const Point& start, const Point& span, double steps, double end) {
            for_each_step(steps, end,
                          [&](double t) { visit(as_libgts::multiply_add(t, span, start)); });
        });
}

/// A quick count that is not above the true one.
inline double fewest_samples(const Segment&, double) {
    return 1;
}

inline double fewest_samples(const Triangle& t, double delta) {
    const double first_row = steps_along(t[2] - t[0], delta);
    return (steps_along(t[1] - t[0], delta) + 1) * max(0.499 * first_row, min(first_row + 1, 2.0));
}

template <class Element>
double count_samples(const Element& element, double delta) {
    double count = 0;
    for_each_row(element, delta,
                 [&](const Point&, const Point&, double steps, double) { count += steps + 1; });
    return count;
}

}  // namespace gts_bbox
