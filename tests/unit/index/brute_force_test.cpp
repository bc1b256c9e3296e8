// Index queries against brute force with the same kernels, bit for bit.
#include <map>

#include "geometry/distance.hpp"
#include "geometry/intersect.hpp"
#include "geometry/ray.hpp"
#include "support/harness.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

enum class Kind { points, segments, triangles, boxes };

/// Each triangle of a mesh stands for itself, its first corner, its first edge, or its box.
struct Scene {
    Kind kind;
    Mesh mesh;

    [[nodiscard]] Triangle shape(std::size_t id) const {
        const auto [a, b, c] = mesh.triangle(id);
        return kind == Kind::points ? Triangle{a, a, a}
                                    : Triangle{a, b, kind == Kind::segments ? b : c};
    }

    [[nodiscard]] std::vector<Point> coordinates() const {
        if (kind == Kind::segments || kind == Kind::triangles) return mesh.vertices;
        std::vector<Point> rows;
        for (std::size_t id = 0; id < mesh.faces.size(); ++id) {
            rows.push_back(bounds_of(shape(id)).low);
            if (kind == Kind::boxes) rows.push_back(bounds_of(shape(id)).high);
        }
        return rows;
    }

    [[nodiscard]] GtsBBArray array_of(const std::vector<Point>& rows) const {
        return {rows.data(), kind == Kind::boxes ? rows.size() / 2 : rows.size(), 0, GTS_BB_DOUBLE};
    }

    /// Half of the indexes start somewhere else, and are refitted into place.
    [[nodiscard]] Index index(Random& random) const {
        const bool is_refitted = random.one_in(2);
        Scene start = *this;
        if (is_refitted)
            std::ranges::generate(start.mesh.vertices, [&] { return random.in_cube(1); });
        const std::vector<Point> rows = start.coordinates();
        const GtsBBArray array = array_of(rows);
        const GtsBBArray elements{mesh.faces.data(), mesh.faces.size(), sizeof(Face),
                                  GTS_BB_UINT32};
        Index index([&](GtsBBIndex** made) {
            if (kind == Kind::points) return gts_bb_index_new_points(&array, nullptr, made);
            if (kind == Kind::boxes) return gts_bb_index_new_boxes(&array, nullptr, made);
            return (kind == Kind::segments
                        ? gts_bb_index_new_segments
                        : gts_bb_index_new_triangles)(&array, &elements, nullptr, made);
        });
        if (is_refitted) {
            const std::vector<Point> final_rows = coordinates();
            const GtsBBArray final_array = array_of(final_rows);
            check(gts_bb_index_refit(index, &final_array, nullptr));
        }
        index.options.threads = random.one_of({1, 3});
        return index;
    }

    [[nodiscard]] double distance(std::size_t id, const Point& p) const {
        const auto [a, b, c] = shape(id);
        if (kind == Kind::triangles) return sqrt(project_on_triangle(p, a, b, c).distance2);
        if (kind == Kind::segments) return sqrt(project_on_segment(p, a, b).distance2);
        const Box3 box = bounds_of(shape(id));
        return norm(p - nearest_in_box(p, box.low, box.high));
    }

    /// The ids for which `value_of` gives something, in order of that.
    template <class ValueOf>
    [[nodiscard]] std::vector<Entry> select(ValueOf value_of) const {
        std::vector<Entry> entries;
        for (std::size_t id = 0; id < mesh.faces.size(); ++id) {
            if (const std::optional<double> value = value_of(id)) entries.emplace_back(*value, id);
        }
        std::ranges::sort(entries);
        return entries;
    }
};

std::optional<double> zero_if(bool condition) {
    return condition ? std::optional(0.0) : std::nullopt;
}

Scene any_scene(Random& random, std::size_t size) {
    return {random.one_of(
                {Kind::points, Kind::segments, Kind::boxes, Kind::triangles, Kind::triangles}),
            nasty_mesh(random, size)};
}

std::vector<Point> queries(Random& random, const Mesh& mesh) {
    // Now and then, enough for sorting and threads.
    std::vector<Point> points(random.one_in(40) ? 2100 : 40);
    std::ranges::generate(points, [&] { return nasty_point(random, mesh); });
    count_cases(points.size());
    return points;
}

Entry entry_or_none(const std::vector<Entry>& entries, std::size_t i) {
    return i < entries.size() ? entries[i] : Entry{inf, -1};
}

TEST(BruteForce, ClosestNearestAndWithin) {
    for_each_seed(500, [](Random& random) {
        const Scene scene = any_scene(random, 300);
        const Index index = scene.index(random);
        const std::vector<Point> points = queries(random, scene.mesh);
        const double limit = random.one_of({inf, inf, 0.0, scene.distance(0, points[0])});
        const std::size_t k = 1 + random.below(9);
        const Answers closest = index.closest(points, limit);
        const Answers nearest = index.nearest(points, k, limit);
        const Table within = index.within(points, limit);
        for (std::size_t row = 0; row < points.size(); ++row) {
            const auto expected = scene.select([&](std::size_t id) {
                const double distance = scene.distance(id, points[row]);
                return distance <= limit ? std::optional(distance) : std::nullopt;
            });
            ASSERT_EQ(within[row], expected);
            ASSERT_EQ(closest.entry(row), entry_or_none(expected, 0));
            for (std::size_t i = 0; i < k; ++i)
                ASSERT_EQ(nearest.entry(row * k + i), entry_or_none(expected, i));
            if (expected.empty()) continue;

            const Triangle t = scene.shape(expected[0].second);
            const double error =
                0x1p-47 * max(magnitude(bounds_of(t)), max_norm(points[row])) + 0x1p-500;
            const Point& w = closest.weights[row];
            ASSERT_NEAR(norm(closest.points[row] - points[row]), closest.values[row], error);
            if (scene.kind != Kind::boxes) {
                ASSERT_LE(norm(w[0] * t[0] + w[1] * t[1] + w[2] * t[2] - closest.points[row]),
                          error);
            }
        }
    });
}

TEST(BruteForce, Rays) {
    for_each_seed(200, [](Random& random) {
        const Scene scene{Kind::triangles, nasty_mesh(random, 100)};
        const Index index = scene.index(random);
        const std::vector<Point> origins = queries(random, scene.mesh);
        const bool are_segments = random.one_in(2);
        std::vector<Point> targets;
        for (const Point& origin : origins) {
            const Point end = nasty_point(random, scene.mesh);
            const double speed = random.one_of({1.0, 1.0, 1e-200});
            targets.push_back(
                are_segments ? end
                             : speed * (random.one_in(4) ? random.on_lattice(1) : end - origin));
        }
        GtsBBRays rays =
            (are_segments ? gts_bb_segments : gts_bb_rays)(Rows(origins), Rows(targets));
        rays.t_min = random.one_of({0.0, 0.0, 0.5, 1.0, -inf});
        const Answers first = index.raycast(rays);
        const auto any = index.raycast_any(rays);
        const Table all = index.raycast_all(rays);
        for (std::size_t row = 0; row < origins.size(); ++row) {
            const Ray ray{origins[row], are_segments ? origins[row] : Point{}, targets[row],
                          rays.t_min, rays.t_max};
            const auto hit_on = [&](std::size_t id) { return hit_triangle(ray, scene.shape(id)); };
            const auto each = scene.select([&](std::size_t id) {
                const auto hit = hit_on(id);
                return hit ? std::optional(hit->t) : std::nullopt;
            });
            // Of the border hits at one t, as many stay as their facings add up to, or one.
            std::map<double, std::pair<int, int>> sum_and_kept;
            for (const auto& [t, id] : each) {
                if (hit_on(id)->is_on_border())
                    sum_and_kept[t].first += facing_when_nudged(ray, scene.shape(id), *hit_on(id));
            }
            std::vector<Entry> expected;
            for (const auto& [t, id] : each) {
                auto& [sum, kept] = sum_and_kept[t];
                if (!hit_on(id)->is_on_border() || kept++ < std::max(std::abs(sum), 1))
                    expected.emplace_back(t, id);
            }
            ASSERT_EQ(all[row], expected);
            ASSERT_EQ(first.entry(row), entry_or_none(expected, 0));
            ASSERT_EQ(any[row], !expected.empty());
            if (!expected.empty()) {
                ASSERT_EQ(first.weights[row], barycentric_of(ray, scene.shape(first.ids[row]),
                                                             *hit_on(first.ids[row])));
            }
        }
    });
}

// These search in bundles, which unrelated rays seldom do.
TEST(BruteForce, RaysSideBySide) {
    for_each_seed(150, [](Random& random) {
        const Scene scene{Kind::triangles,
                          random.one_of({turned(blob(3)), sheet(16), nasty_mesh(random, 300)})};
        const Index index = scene.index(random);
        const Box3 bounds = scene.mesh.bounds();
        const Point eye = nasty_point(random, scene.mesh);
        const Point aim = nasty_point(random, scene.mesh);
        const Point step = random.one_of({0.0, 0x1p-30, 0x1p-10, 0x1p-6}) *
                           max_norm(bounds.high - bounds.low) * random.on_lattice(1);
        Segments all = side_by_side(random, eye, aim, step, 30);
        const Points& origins = all.origins;
        Points& ends = all.ends;
        const std::size_t without_length = random.below(ends.size());
        ends[without_length] = origins[without_length];
        GtsBBRays rays = gts_bb_segments(Rows(origins), Rows(ends));
        rays.t_max = random.one_of({1.0, inf});
        const Answers first = index.raycast(rays);
        const Flags any = index.raycast_any(rays);
        for (std::size_t row = 0; row < ends.size(); ++row) {
            if (!is_in_range(origins[row]) || !is_in_range(ends[row])) continue;
            const Ray ray{origins[row], origins[row], ends[row], 0, rays.t_max};
            const auto expected = scene.select([&](std::size_t id) {
                const auto hit = hit_triangle(ray, scene.shape(id));
                return hit ? std::optional(hit->t) : std::nullopt;
            });
            ASSERT_EQ(first.entry(row), entry_or_none(expected, 0));
            ASSERT_EQ(any[row], !expected.empty());
        }
        count_cases(ends.size());
    });
}

TEST(BruteForce, Overlap) {
    for_each_seed(300, [](Random& random) {
        const Scene scene = any_scene(random, 150);
        const Index index = scene.index(random);
        std::vector<Box3> boxes;
        for (const Point& p : queries(random, scene.mesh)) {
            boxes.push_back(
                bounds_of(Segment{p, random.one_in(4) ? p : nasty_point(random, scene.mesh)}));
        }
        const GtsBBTest test = random.one_of({GTS_BB_TEST_BOXES, GTS_BB_TEST_EXACT});
        const Table found = index.overlap(boxes, test);
        for (std::size_t row = 0; row < boxes.size(); ++row) {
            ASSERT_EQ(found[row], scene.select([&](std::size_t id) {
                return zero_if(test == GTS_BB_TEST_BOXES || scene.kind == Kind::boxes
                                   ? overlaps(bounds_of(scene.shape(id)), boxes[row])
                                   : intersects(scene.shape(id), boxes[row]));
            }));
        }
    });
}

TEST(BruteForce, Pairs) {
    for_each_seed(150, [](Random& random) {
        const Scene scene = any_scene(random, 100);
        Scene other = scene;
        for (Point& vertex : other.mesh.vertices) {
            if (random.one_in(2)) vertex = nasty_point(random, scene.mesh);
        }
        const bool is_exact = scene.kind == Kind::triangles && !random.one_in(4);
        const GtsBBTest test = is_exact ? GTS_BB_TEST_EXACT : GTS_BB_TEST_BOXES;
        const Index index = scene.index(random);
        const Table between = index.pairs(other.index(random), test);
        const Table inside = index.self_pairs(test);
        for (std::size_t row = 0; row < scene.mesh.faces.size(); ++row) {
            const Triangle own = scene.shape(row);
            const auto boxes_meet = [&](const Triangle& t) {
                return overlaps(bounds_of(own), bounds_of(t));
            };
            ASSERT_EQ(between[row], other.select([&](std::size_t id) {
                return zero_if(is_exact ? intersects(own, other.shape(id))
                                        : boxes_meet(other.shape(id)));
            }));
            ASSERT_EQ(inside[row], scene.select([&](std::size_t id) {
                return zero_if(id > row &&
                               (is_exact ? intersects_beyond_shared(own, scene.shape(id))
                                         : boxes_meet(scene.shape(id))));
            }));
        }
        count_cases(2 * between.size());
    });
}

}  // namespace
}  // namespace gts_bbox::test
