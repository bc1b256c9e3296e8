#include "contact/distance_stats.hpp"

#include <algorithm>
#include <cstdlib>

#include "bvh/query/nearest.hpp"
#include "runtime/work.hpp"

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

/// Where a triangle is sampled. The altitude on its longest edge cuts it into two right triangles.
/// Each is cut into columns along that edge, and each column into the same number of cells.
class Samples {
public:
    Samples(const Triangle& t, double spacing) : triangle_(t) {
        const Point lengths2{norm2(t[2] - t[1]), norm2(t[0] - t[2]), norm2(t[1] - t[0])};
        const std::size_t apex = largest_axis(lengths2);
        const double length = sqrt(lengths2[apex]);
        if (length <= spacing) return;
        triangle_ = {t[(apex + 1) % 3], t[(apex + 2) % 3], t[apex]};
        const auto& [a, b, c] = triangle_;
        const double foot_fraction = clamp(dot(c - a, b - a) / lengths2[apex], 0.0, 1.0);
        foot_ = a + foot_fraction * (b - a);
        shares_ = {foot_fraction, 1 - foot_fraction};
        for (const std::size_t side : {0, 1})
            columns_[side] = std::ceil(shares_[side] * length / spacing);
        cells_ = max(std::ceil(norm(c - foot_) / spacing), 1.0);
    }

    /// As a double, because a tiny spacing can ask for more than any integer holds.
    [[nodiscard]] double count() const {
        return cells_ == 0 ? 1 : (columns_[0] + columns_[1]) * cells_;
    }

    struct Sample {
        Point point;   ///< the centroid of a cell
        double share;  ///< of the triangle's area
    };

    Sample operator[](std::size_t number) const {
        if (cells_ == 0) return {centroid(triangle_), 1};
        const auto [whole_column, cell] =
            std::div(static_cast<std::int64_t>(number), static_cast<std::int64_t>(cells_));
        const auto side =
            static_cast<std::size_t>(static_cast<double>(whole_column) >= columns_[0]);
        const double i = static_cast<double>(whole_column) - (side == 0 ? 0 : columns_[0]);
        const double from_tip = (2.0 / 3) * (3 * i * (i + 1) + 1) / ((2 * i + 1) * columns_[side]);
        const double height = (static_cast<double>(cell) + 0.5) / cells_;
        const Point& tip = triangle_[side];
        return {tip + from_tip * ((foot_ - tip) + height * (triangle_[2] - foot_)),
                shares_[side] * (2 * i + 1) / (square(columns_[side]) * cells_)};
    }

private:
    Triangle triangle_;
    Point foot_{};
    std::array<double, 2> shares_{};
    std::array<double, 2> columns_{};
    double cells_ = 0;  ///< 0 if one sample will do
};

double samples_in(const Bvh& from, std::size_t slot, double spacing) {
    spend_in_turn(slot);
    return from.is_padding(slot) ? 0 : Samples(from.triangle(slot), spacing).count();
}

/// Scaled first, since the square of an area can overflow.
double area_of(const Triangle& t) {
    const Point area = vector_area(t);
    const double size = max(max_norm(area), std::numeric_limits<double>::min());
    return size * norm((1 / size) * area);
}

}  // namespace

double sample_count(const Bvh& from, double spacing) {
    double count = 0;
    for (std::size_t slot = 0; slot < from.ids.size(); ++slot) {
        count += samples_in(from, slot, spacing);
    }
    return count;
}

DistanceStats distance_stats(const Bvh& from, const Bvh& to, double spacing,
                             const Execution& execution) {
    std::vector<std::size_t> first_sample(from.ids.size() + 1);
    for (std::size_t slot = 0; slot < from.ids.size(); ++slot) {
        first_sample[slot + 1] =
            first_sample[slot] + static_cast<std::size_t>(samples_in(from, slot, spacing));
    }
    const std::size_t samples = first_sample.back();

    std::vector<Summary> runs(samples / samples_per_run + 1);
    parallel_for(samples, samples_per_run, execution, [&](std::size_t begin, std::size_t end) {
        Summary run;
        Match nearest = Match::none();
        auto slot = static_cast<std::size_t>(std::ranges::upper_bound(first_sample, begin) -
                                             first_sample.begin() - 1);
        for (std::size_t sample = begin; sample < end; ++slot) {
            if (from.is_padding(slot)) continue;
            const Samples all(from.triangle(slot), spacing);
            const double area = area_of(from.triangle(slot));
            for (; sample < std::min(end, first_sample[slot + 1]); ++sample) {
                const auto [p, share] = all[sample - first_sample[slot]];
                nearest = closest(to, {p, no_limit, nearest.slot});
                run.add({nearest.value, nearest.value, share * area, nearest.value, 0});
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
