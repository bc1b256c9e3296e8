#include "solid/surface/measures.hpp"

#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

/// In the unit cube. Its steps are the inverse powers of the positive root of x^4 = x + 1, so any
/// first part of the sequence is spread evenly, also across a thin slab.
Point sample(std::size_t n) {
    Point p = static_cast<double>(n + 1) *
              Point{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    for (double& x : p) x -= std::floor(x);
    return p;
}

}  // namespace

Measures checked_by_samples(const Measures& by_lids, const Solid& solid) {
    const Box3& box = solid.given().bounds;
    const Point size = box.high - box.low;
    const bool has_centroid = by_lids.volume > 0;
    const Point pivot = has_centroid ? by_lids.centroid : centre_of(box);
    std::size_t count = 0;
    double inside = 0;
    double volume = 0;
    Point sum{};
    double squares = 0;
    for (const auto [samples, deviations] : chosen::volume_checks) {
        for (; count < samples; ++count) {
            const Point share = sample(count);
            const Point p =
                box.low + Point{share[0] * size[0], share[1] * size[1], share[2] * size[2]};
            if (solid.side_of(p) != Side::inside) continue;
            ++inside;
            sum = sum + (p - pivot);
            squares += norm2(p - pivot);
        }
        const double each = size[0] * size[1] * size[2] / static_cast<double>(count);
        volume = inside * each;
        // Lids may add on one side what they cut off on another.
        const bool is_centred = !has_centroid || norm2(sum) <= square(deviations) * squares;
        if (is_centred && abs(volume - by_lids.volume) <= deviations * sqrt(inside + 1) * each)
            return by_lids;
    }
    return {volume, by_lids.area, inside > 0 ? pivot + 1 / inside * sum : no_point};
}

}  // namespace gts_bbox
