#include "bvh/query/distance_stats.hpp"

#include <algorithm>

#include "bvh/query/nearest.hpp"

namespace gts_bbox {
namespace {

constexpr std::size_t samples_per_run = 1024;

/// Weighted moments, kept about the mean so that a small spread survives a large distance
/// (Chan, Golub and LeVeque, "Algorithms for Computing the Sample Variance", 1983).
struct Summary {
    double min = no_limit;
    double max = 0;
    double weight = 0;
    double mean = 0;
    double variance = 0;

    void add(const Summary& other) {
        if (other.weight == 0) return;
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        weight += other.weight;
        const double share = other.weight / weight;
        const double step = other.mean - mean;
        mean += share * step;
        variance = (1 - share) * (variance + share * square(step)) + share * other.variance;
    }
};

double cuts_per_edge(const Bvh& from, std::size_t slot, double spacing) {
    if (from.is_padding(slot)) return 0;
    const auto [a, b, c] = from.triangle(slot);
    return max(std::ceil(sqrt(std::max({norm2(b - a), norm2(c - b), norm2(a - c)})) / spacing),
               1.0);
}

/// The parts fill an n by n grid: the cells beyond its diagonal stand for the inverted ones.
Point part_centroid(const Triangle& t, std::size_t cuts, std::size_t part) {
    const std::size_t i = part / cuts;
    const std::size_t j = part % cuts;
    const auto weight = [&](std::size_t step) {
        const double forward = (static_cast<double>(step) + 1.0 / 3) / static_cast<double>(cuts);
        return i + j < cuts ? forward : 1 - forward;
    };
    return t[0] + (weight(i) * (t[1] - t[0]) + weight(j) * (t[2] - t[0]));
}

/// Scaled first, since the square of an area can overflow.
double area_of(const Triangle& t, double scale) {
    return norm((scale * scale) * vector_area(t)) / (scale * scale);
}

}  // namespace

double sample_count(const Bvh& from, double spacing) {
    double count = 0;
    for (std::size_t slot = 0; slot < from.ids.size(); ++slot) {
        count += square(cuts_per_edge(from, slot, spacing));
    }
    return count;
}

DistanceStats distance_stats(const Bvh& from, const Bvh& to, double spacing,
                             const Execution& execution) {
    std::vector<std::size_t> first_sample(from.ids.size() + 1);
    const auto cuts = [&](std::size_t slot) {
        return static_cast<std::size_t>(cuts_per_edge(from, slot, spacing));
    };
    for (std::size_t slot = 0; slot < from.ids.size(); ++slot) {
        first_sample[slot + 1] = first_sample[slot] + square(cuts(slot));
    }
    const std::size_t samples = first_sample.back();

    std::vector<Summary> runs(samples / samples_per_run + 1);
    parallel_for(samples, samples_per_run, execution, [&](std::size_t begin, std::size_t end) {
        Summary run;
        Match nearest;
        auto slot = static_cast<std::size_t>(std::ranges::upper_bound(first_sample, begin) -
                                             first_sample.begin() - 1);
        for (std::size_t sample = begin; sample < end; ++slot) {
            const std::size_t n = cuts(slot);
            if (n == 0) continue;
            const Triangle triangle = from.triangle(slot);
            const double weight = area_of(triangle, from.frame.scale) / static_cast<double>(n * n);
            for (; sample < std::min(end, first_sample[slot + 1]); ++sample) {
                const Point p = part_centroid(triangle, n, sample - first_sample[slot]);
                nearest = closest(to, p, no_limit, nearest.slot);
                run.add({nearest.value, nearest.value, weight, nearest.value, 0});
            }
        }
        runs[begin / samples_per_run] = run;
    });

    Summary all;
    for (const Summary& run : runs) all.add(run);
    return {
        all.min,    all.max, all.mean, sqrt(square(all.mean) + all.variance), sqrt(all.variance),
        all.weight, samples};
}

}  // namespace gts_bbox
