// The kernels against exact rational arithmetic.
#include "unit/geometry/rational.hpp"

#include "bvh/build/refittable.hpp"
#include "bvh/query/raycast.hpp"
#include "geometry/distance.hpp"
#include "geometry/intersect.hpp"
#include "geometry/nearest_points.hpp"
#include "geometry/ray.hpp"
#include "support/harness.hpp"
#include "support/mesh.hpp"

namespace gts_bbox::test {
namespace {

/// Calls `property(triangle, point)`, where `point()` draws nasty points around the triangle.
template <class Property>
void for_nasty_triangles(std::size_t seeds, Property property) {
    for_each_seed(seeds, [&](Random& random) {
        const Mesh mesh = nasty_mesh(random, 3);
        for (int i = 0; i < 10; ++i) {
            const Triangle triangle = mesh.triangle(random.below(mesh.faces.size()));
            property(triangle, [&] {
                return random.one_in(3) ? triangle[random.below(3)] : nasty_point(random, mesh);
            });
        }
        count_cases(10);
    });
}

/// Whether the root of `square_value` is within `error` of `value`.
bool is_near_root(double value, const Rational& square_value, double error) {
    const Rational below = std::max(Rational(Rational(value) - error), Rational(0));
    return square(below) <= square_value &&
           square_value <= square(Rational(Rational(value) + error));
}

TEST(Exactly, DistanceToATriangleIsGoodToAFewUlpsOfItsSize) {
    for_nasty_triangles(3000, [](const Triangle& t, auto point) {
        const Point p = point();
        const auto [distance2, u, v] = project_on_triangle(p, t[0], t[1], t[2]);
        const double size = std::max({max_norm(p - t[0]), max_norm(p - t[1]), max_norm(p - t[2])});
        const double error = 0x1p-49 * size + 0x1p-505;
        ASSERT_TRUE(is_near_root(sqrt(distance2), distance2_to_triangle(p, t), error));

        ASSERT_TRUE(u >= 0 && v >= 0 && u + v <= 1) << u << " " << v;
        const auto corners = polygon_of(t);
        const RationalPoint foot = corners[0] + Rational(u) * (corners[1] - corners[0]) +
                                   Rational(v) * (corners[2] - corners[0]);
        ASSERT_TRUE(is_near_root(sqrt(distance2), norm2(exactly(p) - foot), error));

        ASSERT_TRUE(is_near_root(sqrt(project_on_segment(p, t[0], t[1]).distance2),
                                 distance2_to_segment(exactly(p), corners[0], corners[1]), error));
        ASSERT_EQ(project_on_segment(p, t[0], t[1]).distance2,
                  project_on_segment(p, t[1], t[0]).distance2);
    });
}

TEST(Exactly, OrientationSigns) {
    for_nasty_triangles(2000, [](const Triangle& t, auto point) {
        const Point p = point();
        const auto c = polygon_of(t);
        ASSERT_EQ(orientation(t, p), sgn(dot(exactly(p) - c[0], cross(c[1] - c[0], c[2] - c[0]))));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            ASSERT_EQ(orientation_along(axis, t[0], t[1], p),
                      sgn(cross(c[1] - c[0], exactly(p) - c[0])[axis]));
        }
    });
}

TEST(Exactly, ArithmeticOverTheWholeRangeOfDoubles) {
    for_each_seed(5000, [](Random& random) {
        const auto any = [&] {
            const double mantissa = random.one_in(3) ? random.whole(-1, 1) : random.between(-1, 1);
            return std::ldexp(mantissa,
                              static_cast<int>(random.one_in(2) ? random.whole(-1074, 1023)
                                                                : random.whole(-40, 40)));
        };
        const std::array x{any(), any(), any(), any(), any()};
        const auto formula = [&]<class T>(T) {
            return T((T(x[0]) - T(x[1])) * (T(x[2]) + T(x[3])) * T(x[0]) - T(x[4]));
        };
        const Rational expected = formula(Rational());
        ASSERT_EQ(formula(Exact(0)).sign(), sgn(expected));
        if (x[1] == 0) return;
        const double ratio = quotient(formula(Exact(0)), Exact(x[1]));
        if (!std::isnormal(ratio) || abs(ratio) < 1e-280 || abs(ratio) > 1e308) return;
        for (const double toward : {-HUGE_VAL, HUGE_VAL}) {
            ASSERT_LE(abs(expected / x[1] - ratio),
                      abs(expected / x[1] - std::nextafter(ratio, toward)));
        }
    });
}

TEST(Exactly, TriangleAgainstPointSegmentAndBox) {
    for_nasty_triangles(600, [](const Triangle& t, auto point) {
        const Segment s{point(), point()};
        ASSERT_EQ(intersects(t, s[0]), !clipped({exactly(s[0])}, t).empty());
        ASSERT_EQ(intersects(t, s), !clipped({exactly(s[0]), exactly(s[1])}, t).empty());

        const Box3 box = bounds_of(s);
        auto rest = polygon_of(t);
        for (std::size_t k = 0; k < 3; ++k) {
            Point axis{};
            axis[k] = 1;
            rest = clipped(clipped(rest, exactly(axis), box.high[k]), exactly(-1.0 * axis),
                           -box.low[k]);
        }
        ASSERT_EQ(intersects(t, box), !rest.empty());
    });
}

TEST(Exactly, TriangleAgainstTriangle) {
    for_nasty_triangles(600, [](const Triangle& t, auto point) {
        const Triangle other{point(), point(), point()};
        const auto common = clipped(polygon_of(other), t);
        ASSERT_EQ(intersects(t, other), !common.empty());

        std::vector<Point> shared;
        for (const Point& corner : t) {
            if (std::ranges::count(other, corner) > 0 && std::ranges::count(shared, corner) == 0)
                shared.push_back(corner);
        }
        const bool goes_beyond =
            shared.size() == 3 || std::ranges::any_of(common, [&](const RationalPoint& p) {
                return shared.empty() ||
                       distance2_to_segment(p, exactly(shared.front()), exactly(shared.back())) > 0;
            });
        ASSERT_EQ(intersects_beyond_shared(t, other), goes_beyond);
        ASSERT_EQ(intersects_beyond_shared(other, t), goes_beyond);
    });
}

TEST(Exactly, SegmentsHitWhatTheyMeetOutsideItsPlane) {
    for_nasty_triangles(1500, [](const Triangle& t, auto point) {
        const Segment s{point(), point()};
        const auto c = polygon_of(t);
        const RationalPoint normal = cross(c[1] - c[0], c[2] - c[0]);
        const RationalPoint start = exactly(s[0]);
        const RationalPoint direction = exactly(s[1]) - start;
        const auto hit = hit_triangle({s[0], s[0], s[1], -HUGE_VAL, HUGE_VAL}, t);
        if (dot(direction, normal) == 0) {
            ASSERT_FALSE(hit);
            return;
        }

        const Rational expected = dot(c[0] - start, normal) / dot(direction, normal);
        if (abs(expected) > 1e300) return;
        const RationalPoint at = start + expected * direction;
        ASSERT_EQ(hit.has_value(), !clipped({at}, t).empty());
        if (!hit) return;
        // The search's bounds, its screen and its lanes lose neither the hit nor a bit of it.
        const std::vector<Ray> rays(9, {s[0], s[0], s[1], -HUGE_VAL, HUGE_VAL});
        const Bvh tree = RefittableBvh::over(std::span(&t, 1));
        const RayTree ray_tree(tree);
        for (const std::size_t count : {1, 9}) {
            std::array<FirstHit, 9> found;
            first_hits(tree, count > 1 ? &ray_tree : nullptr, {{rays.data(), count}}, found.data());
            ASSERT_EQ(found[count - 1].match.value, hit->t);
        }
        ASSERT_LE(abs(expected - hit->t), abs(expected) * 0x1p-38 + 0x1p-1074);
        bool is_on_border = false;
        for (std::size_t i = 0; i < 3; ++i) {
            const Rational weight =
                dot(cross(c[(i + 1) % 3] - at, c[(i + 2) % 3] - at), normal) / norm2(normal);
            ASSERT_LE(abs(weight - barycentric_of({s[0], s[0], s[1], 0, 1}, t, *hit)[i]), 0x1p-30);
            is_on_border = is_on_border || weight == 0;
        }
        ASSERT_EQ(hit->is_on_border(), is_on_border);
        ASSERT_EQ(hit->facing, -sgn(dot(direction, normal)));
        if (is_on_border && std::isnormal(hit->t)) {
            ASSERT_LE(abs(expected - hit->t), abs(expected) * 0x1p-53);
        }
        if (expected >= 0 && expected <= 1) {
            ASSERT_TRUE(hit_triangle({s[0], s[0], s[1], 0, 1}, t));
        }
    });
}

TEST(Exactly, NormalsAreRightOnSlivers) {
    for_nasty_triangles(2000, [](const Triangle& t, auto) {
        const auto c = polygon_of(t);
        const RationalPoint expected = cross(c[1] - c[0], c[2] - c[0]);
        const RationalPoint normal = exactly(unit_normal(t));
        ASSERT_EQ(norm2(normal) == 0, norm2(expected) == 0);
        if (norm2(expected) == 0) return;
        ASSERT_LE(abs(norm2(normal) - 1), 1e-15);
        ASSERT_GT(dot(normal, expected), 0);
        ASSERT_LE(norm2(cross(normal, expected)), 1e-18 * norm2(expected));
    });
}

TEST(Exactly, RatiosOfTripleProductsAreCorrectlyRounded) {
    for_nasty_triangles(2000, [](const Triangle& t, auto point) {
        const auto& [a, b, c] = t;
        const std::array ends{point(), point(), point()};
        const Exact divisor = exact_triple_product({ends[0], ends[1]}, {a, b}, {a, c});
        if (divisor.sign() == 0) return;
        ASSERT_EQ(quotient(TripleProduct({ends[2], a}, {a, b}, {a, c}),
                           TripleProduct({ends[0], ends[1]}, {a, b}, {a, c})),
                  quotient(exact_triple_product({ends[2], a}, {a, b}, {a, c}), divisor));
    });
}

/// Between inner points, unless the segments are parallel or come nearest at an end.
std::optional<Rational> distance2_between_edges(const RationalPoint& a, const RationalPoint& a_end,
                                                const RationalPoint& b,
                                                const RationalPoint& b_end) {
    const RationalPoint normal = cross(a_end - a, b_end - b);
    if (norm2(normal) == 0) return {};
    const Rational s = dot(cross(b - a, b_end - b), normal) / norm2(normal);
    const Rational t = dot(cross(b - a, a_end - a), normal) / norm2(normal);
    if (s < 0 || s > 1 || t < 0 || t > 1) return {};
    return square(dot(b - a, normal)) / norm2(normal);
}

TEST(Exactly, DistanceBetweenTrianglesIsGoodToAFewUlpsOfTheirSize) {
    std::size_t turn = 0;
    for_nasty_triangles(600, [&](const Triangle& t, auto point) {
        // Any triangle; a parallel copy; and a nearly parallel one, which may be coplanar.
        const Point shift = point() - t[0];
        const Point along = 3.0 * (t[1] - t[0]);
        const std::array<Triangle, 3> others{
            {{point(), point(), point()},
             {t[0] + shift, t[1] + shift, t[2] + shift},
             {t[0] + along, t[1] + along + 0x1p-30 * shift, t[2] + along}}};
        const Triangle& other = others[turn++ % 3];
        const double size = magnitude(bounds_of(std::array{
            t[0] - other[0], t[1] - t[0], t[2] - t[0], other[1] - other[0], other[2] - other[0]}));
        const double error = 0x1p-48 * size + 0x1p-505;
        if (intersects(t, other)) {
            const double rounding = error + 0x1p-48 * magnitude(bounds_of(t));
            ASSERT_TRUE(
                is_near_root(0, distance2_to_triangle(common_point(t, other), t), rounding));
            ASSERT_TRUE(
                is_near_root(0, distance2_to_triangle(common_point(t, other), other), rounding));
            return;
        }
        const auto a = polygon_of(t);
        const auto b = polygon_of(other);
        Rational least = norm2(a[0] - b[0]);
        for (std::size_t i = 0; i < 3; ++i) {
            least = std::min(
                {least, distance2_to_triangle(t[i], other), distance2_to_triangle(other[i], t)});
            for (std::size_t j = 0; j < 3; ++j) {
                least = std::min(least,
                                 distance2_between_edges(a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3])
                                     .value_or(least));
            }
        }
        ASSERT_TRUE(is_near_root(sqrt(nearest_points(t, other).distance2), least, error));
    });
}

}  // namespace
}  // namespace gts_bbox::test
