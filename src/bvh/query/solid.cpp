#include "bvh/query/solid.hpp"

#include <bit>
#include <numbers>

#include "bvh/build/moments.hpp"
#include "geometry/hash.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {
namespace {

/// A subtree is summarised from this many times its radius away.
constexpr float usual_remoteness = 3;
/// A winding number this near 1/2 is computed again, with the error cut some thirty times.
constexpr double doubtful_band = 0.05;
constexpr float careful_remoteness = 12;

AxisRay shortest_way_out(const Point& p, const Box3& bounds) {
    const Point back = p - bounds.low;
    const Point forth = bounds.high - p;
    const std::size_t axis = largest_axis(-1.0 * min(back, forth));
    return {p, axis, forth[axis] < back[axis] ? 1 : -1};
}

}  // namespace

Solid::Solid(const Bvh& bvh) : bvh_(bvh), closure_(closure_of(bvh)), moments_(moments_of(bvh)) {}

// In a closed mesh the edges cancel in pairs, and so do their hashes. That needs neither welding
// nor a table. A closed mesh always passes, and an open one with a chance of about 2^-64.
Solid::Closure Solid::closure_of(const Bvh& bvh) {
    std::uint64_t directed_sum = 0;
    std::uint64_t undirected_parity = 0;
    for (std::size_t slot = 0; slot < bvh.ids.size(); ++slot) {
        if (bvh.is_padding(slot)) continue;
        const Triangle t = bvh.triangle(slot);
        const std::array hashes{hash_of(t[0]), hash_of(t[1]), hash_of(t[2])};
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint64_t from = hashes[i];
            const std::uint64_t to = hashes[(i + 1) % 3];
            if (from == to) continue;
            const std::uint64_t edge = scramble(scramble(std::min(from, to)) + std::max(from, to));
            directed_sum += from < to ? edge : -edge;
            undirected_parity ^= edge;
        }
    }
    if (directed_sum == 0) return Closure::oriented;
    return undirected_parity == 0 ? Closure::unoriented : Closure::open;
}

// Only a closed mesh needs the whole ray. For an open one, this finds whether `p` is on it.
Solid::Crossings Solid::crossings(const Point& p) const {
    Crossings result;
    if (!overlaps({p, p}, bvh_.bounds)) return result;
    const AxisRay ray = shortest_way_out(p, bvh_.bounds);
    kernels().visit_overlapping(bvh_, is_closed() ? ray.box() : Box3{p, p}, OverlapTest::exact,
                                [&](Slot slot) {
                                    const Triangle triangle = bvh_.triangle(slot);
                                    result.sum += crossing(triangle, ray);
                                    result.starts_on_surface = intersects(triangle, p);
                                    return !result.starts_on_surface;
                                });
    return result;
}

double Solid::approximate_winding(const Point& p, float remoteness) const {
    return kernels().solid_angle(bvh_, moments_.begin(), p, remoteness) / (4 * std::numbers::pi);
}

Solid::Side Solid::side_of(const Point& p) const {
    const auto [sum, is_on_surface] = crossings(p);
    if (is_on_surface) return Side::surface;
    if (is_closed()) {
        const int winding = closure_ == Closure::oriented ? sum : sum % 2;
        return winding != 0 ? Side::inside : Side::outside;
    }
    double winding = abs(approximate_winding(p, usual_remoteness));
    if (abs(winding - 0.5) < doubtful_band)
        winding = abs(approximate_winding(p, careful_remoteness));
    return winding > 0.5 ? Side::inside : Side::outside;
}

double Solid::winding_number(const Point& p) const {
    if (closure_ == Closure::oriented) {
        const auto [sum, is_on_surface] = crossings(p);
        if (!is_on_surface) return sum;
    }
    return approximate_winding(p, usual_remoteness);
}

}  // namespace gts_bbox
