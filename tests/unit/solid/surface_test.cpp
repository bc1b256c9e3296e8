// The sixth law: every query about the solid sees the same solid. The oracle is cell arithmetic.
#include <numbers>

#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

/// Boxes of the lattice, less some others that lie in the first.
struct Blocks {
    static constexpr int side = 6;
    std::vector<Box3> solids;
    std::vector<Box3> cavities;

    explicit Blocks(Random& random) {
        const auto any_box = [&](int low, int high) {
            Box3 b;
            for (std::size_t k = 0; k < 3; ++k) {
                b.low[k] = random.whole(low, high - 1);
                b.high[k] = std::min<double>(high, b.low[k] + random.whole(1, 4));
            }
            return b;
        };
        if (random.one_in(4)) {
            solids = {{{}, {side, side, side}}};
            for (std::size_t i = random.below(3); i < 3; ++i)
                cavities.push_back(any_box(1, side - 1));
        } else {
            for (std::size_t i = random.below(8); i < 8; ++i) solids.push_back(any_box(0, side));
        }
    }

    [[nodiscard]] Mesh mesh(Random& random) const {
        Mesh all;
        const auto any_cut = [&](const Box3& b) {
            const Mesh plain = box(b.low, b.high);
            return random.one_in(3) ? recut(plain) : random.one_in(3) ? subdivided(plain) : plain;
        };
        for (const Box3& b : solids) all = joined(all, any_cut(b));
        for (const Box3& b : cavities) all = joined(all, reversed(any_cut(b)));
        if (random.one_in(3)) all = with_t_junctions(all, random);
        return shuffled(random.one_in(4) ? reversed(all) : all, random);
    }

    [[nodiscard]] bool holds(const Point& p) const {
        const auto has = [&](const Box3& b) { return overlaps(b, {p, p}); };
        return std::ranges::any_of(solids, has) && std::ranges::none_of(cavities, has);
    }

    /// To the nearest cell that is unlike the point's own.
    [[nodiscard]] double signed_distance(const Point& p) const {
        std::array<double, 2> least{inf, inf};
        for (const Point& centre : cell_centres(-2, side + 2)) {
            double& own = least[holds(centre) ? 1 : 0];
            own = min(own, norm(gap_between(grown({centre, centre}, 0.5), {p, p})));
        }
        return least[1] - least[0];
    }

    struct Sums {
        double volume = 0;
        double area = 0;
        Point moment{};
    };
    [[nodiscard]] Sums sums() const {
        Sums all;
        for (const Point& centre : cell_centres(-1, side)) {
            for (const Point& step : Pose::identity().rows)
                all.area += holds(centre) != holds(centre + step) ? 1 : 0;
            if (holds(centre)) all = {all.volume + 1, all.area, all.moment + centre};
        }
        return all;
    }
};

double area_within(const gts_bb::Curves::Curve& curve, const Point& normal) {
    const Points points = points_of({curve.begin(), curve.end()});
    double area = 0;
    for (std::size_t i = 2; i < points.size(); ++i)
        area += dot(normal, vector_area({points[0], points[i - 1], points[i]}));
    return area;
}

std::vector<double> loop_areas(const Index& index, double z) {
    const gts_bb::Curves curves = index.section({0, 0, 1}, std::array{z});
    std::vector<double> areas;
    for (std::size_t i = 0; i < curves.size(); ++i)
        areas.push_back(curves[i].closed ? area_within(curves[i], {0, 0, 1}) : nan);
    return areas;
}

void for_each_placed(
    const std::function<void(const Blocks&, const Index&, const Placement&, Random&)>& check,
    std::size_t seeds = 60) {
    for_each_seed(seeds, [&](Random& random) {
        const Blocks blocks(random);
        const Mesh mesh = blocks.mesh(random);
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            // Rounding may leave a wall between two cavities, and walls count however thin.
            if (place.is_in_floats && blocks.cavities.size() > 1) continue;
            check(blocks, Index(place(mesh)), place, random);
        }
    });
}

// About one in 2,000 of these has a face that two parts share, amid T-junctions.
TEST(Law2, SplitsMayMakeOverlappingPartsShareFaces) {
    const Points points = moved({cell_centres(0, Blocks::side), {}}, {0.11, 0.23, 0.07}).vertices;
    for_each_seed(3000, [&](Random& random) {
        const Blocks blocks(random);
        const Index index(blocks.mesh(random));
        ASSERT_TRUE(index.is_closed());
        const Flags inside = index.contains(points);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_EQ(inside[i], blocks.holds(points[i]));
    });
}

TEST(Law6, DistancesAreToTheBareBoundary) {
    for_each_placed([](const Blocks& blocks, const Index& index, const Placement& place,
                       Random& random) {
        Points points;
        for (int i = 0; i < 40; ++i) {
            // Half of them lie on buried faces, or in the cracks between those.
            points.push_back(Point{3, 3, 3} +
                             (i % 2 == 0 ? random.in_cube(3.5) : 0.5 * random.on_lattice(7)));
        }
        const auto found = index.plain().signed_distance(place(points));
        const Points corners = points_of(index.vertices());
        const std::vector<std::int64_t> faces = index.faces();
        for (std::size_t i = 0; i < points.size(); ++i) {
            ASSERT_NEAR(found.distance[i] / place.scale, blocks.signed_distance(points[i]),
                        place.error);
            Point on_face{};
            for (std::size_t k = 0; k < 3; ++k)
                on_face = on_face + found.barycentric[i][k] * corners[faces[3 * found.id[i] + k]];
            ASSERT_LE(max_norm(on_face - Point{found.point[i]}) / place.scale, place.error);
        }
        count_cases(points.size());
    });
}

TEST(Law6, PointsWhereBuriedFacesCrossHaveTheSignOfAllAroundThem) {
    const Points points = moved({cell_centres(0, 13), {}}, {-0.25, -0.25, -0.25}, 0.5).vertices;
    for_each_seed(150, [&](Random& random) {
        const Blocks blocks(random);
        const std::vector<double> distances = Index(blocks.mesh(random)).signed_distance(points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (abs(distances[i]) < 0.25) continue;
            ASSERT_EQ(distances[i] < 0, blocks.holds(points[i] + Point{0.1, 0.1, 0.1}));
        }
    });
}

TEST(Law6, MeasuresAreThoseOfTheCells) {
    for_each_placed([](const Blocks& blocks, const Index& index, const Placement& place, Random&) {
        const auto [volume, area, moment] = blocks.sums();
        const gts_bb::Measures found = index.measure();
        ASSERT_NEAR(found.volume / std::pow(place.scale, 3), volume, 100 * place.error);
        // Along a crease, a piece that is narrower than a crack may count as in one.
        ASSERT_NEAR(found.area / square(place.scale), area, 100 * place.error + 1e-3);
        ASSERT_LE(max_norm(Point{found.centroid} - place(1 / volume * moment)) / place.scale,
                  100 * place.error);
    });
}

TEST(Law6, SectionsAreTheOutlineOfTheCells) {
    for_each_placed(
        [](const Blocks& blocks, const Index& index, const Placement& place, Random& random) {
            // Only a plane along the axes can lie exactly in the faces.
            const bool is_turned = place.pose.rows != Pose::identity().rows;
            const double level = random.whole(0, 5) + (is_turned || random.one_in(2) ? 0.5 : 0);
            double area = 0;
            double length = 0;
            for (const Point& centre : cell_centres(-1, Blocks::side)) {
                if (centre[2] != std::floor(level) + 0.5) continue;
                area += blocks.holds(centre) ? 1 : 0;
                for (const Point& step : {Point{1, 0, 0}, Point{0, 1, 0}})
                    length += blocks.holds(centre) != blocks.holds(centre + step) ? 1 : 0;
            }
            const Point normal = place.pose.turn(Point{0, 0, 1});
            const gts_bb::Curves curves =
                index.section(normal, std::array{dot(normal, place(Point{0, 0, level}))});
            for (std::size_t i = 0; i < curves.size(); ++i) {
                ASSERT_TRUE(curves[i].closed);
                area -= area_within(curves[i], normal) / square(place.scale);
                const Points points = points_of({curves[i].begin(), curves[i].end()});
                for (std::size_t j = 0; j < points.size(); ++j)
                    length -= norm(points[(j + 1) % points.size()] - points[j]) / place.scale;
            }
            ASSERT_NEAR(area, 0, 100 * place.error);
            ASSERT_NEAR(length, 0, 100 * place.error);
        },
        // About one plane in 200 runs along a crack.
        250);
}

TEST(Law6, APlaneThatGrazesCracksGivesClosedCurves) {
    for_each_placed(
        [](const Blocks& blocks, const Index& index, const Placement& place, Random& random) {
            // A face that two cavities share is a sheet.
            if (blocks.cavities.size() > 1) return;
            const Point tilt = std::pow(10, random.between(-7, -2)) * random.in_cube(1);
            const Point normal = place.pose.turn(Point{0, 0, 1} + tilt);
            const Point through = place(Point{3, 3, random.whole(0, 5) + 0.5});
            const gts_bb::Curves curves = index.section(normal, std::array{dot(normal, through)});
            for (std::size_t i = 0; i < curves.size(); ++i) ASSERT_TRUE(curves[i].closed);
        });
}

TEST(Law6, GridsAndSinglePointsHaveTheBitsOfABatch) {
    for_each_seed(20, [](Random& random) {
        Mesh mesh = Blocks(random).mesh(random);
        // Cracks of rounding size, through which grid lines run.
        if (random.one_in(2)) {
            for (Point& p : mesh.vertices) p[0] += p[0] == 3 && random.one_in(2) ? 0x1p-21 : 0;
        }
        const Index index(mesh);
        const double band = random.one_of({inf, 0.0, 0.6});
        const Points points = moved({cell_centres(0, 18), {}}, {-1.25, -1.25, -1.25}, 0.5).vertices;
        const std::vector<double> distances = index.signed_distance(points, band);
        ASSERT_EQ(index.signed_distance_grid(
                      gts_bb::grid({-1, -1, -1}, {0.5, 0.5, 0.5}, {18, 18, 18}), band),
                  distances);
        for (std::size_t i = 0; i < points.size(); i += 7)
            ASSERT_EQ(index.plain().signed_distance(points[i], band).distance, distances[i]);
    });
}

TEST(Law6, AMeshWithNothingBuriedKeepsItsBits) {
    for_each_seed(10, [](Random& random) {
        const Index index(joined(turned(blob(3), random.bits()), moved(pipe(100, 1), {4, 0, 0})));
        Points points(200);
        for (Point& p : points) p = random.in({{-1, -1, -1}, {5, 1, 1}});
        const auto found = index.plain().signed_distance(points);
        const Answers plain = index.closest(points);
        EXPECT_EQ(found.id, plain.ids);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_EQ(abs(found.distance[i]), plain.values[i]);
    });
}

TEST(Law6, TwoBallsHaveTheMeasuresOfTheirClosedForms) {
    Mesh ball = blob(5);
    for (Point& p : ball.vertices) p = unit_vector(p);
    for_each_seed(3, [&](Random& random) {
        const double apart = random.between(0.2, 1.8);
        const Index index(joined(ball, moved(turned(ball, random.bits()), {apart, 0, 0})));
        const double pi = std::numbers::pi;
        const gts_bb::Measures found = index.measure();
        EXPECT_NEAR(found.volume, 8 * pi / 3 - pi / 12 * (4 + apart) * square(2 - apart), 0.02);
        EXPECT_NEAR(found.area, 4 * pi * (1 + apart / 2), 0.03);
        EXPECT_NEAR(index.signed_distance({{apart / 2, 0, 0}})[0], -sqrt(1 - square(apart / 2)),
                    0.01);
        EXPECT_EQ(loop_areas(index, 0.1).size(), 1);
    });
}

TEST(Law6, TheRulesAgreeOnACrowdOfTurnedCubes) {
    for_each_seed(10, [](Random& random) {
        Mesh crowd;
        for (int i = 0; i < 12; ++i)
            crowd = joined(crowd, moved(turned(cube(), random.bits()), random.in_cube(0.4)));
        // Under this rule no piece is buried early.
        const auto plain =
            Index::from_triangles(crowd.vertices, crowd.faces, GTS_BB_RULE_NONZERO).measure();
        const auto found = Index(crowd).measure();
        EXPECT_NEAR(found.volume, plain.volume, 1e-10);
        EXPECT_NEAR(found.area, plain.area, 1e-6);
    });
}

TEST(Law6, OneShellMayPassThroughItself) {
    // A prism over a pentagram, whose middle is wrapped twice.
    Mesh star;
    const auto tip = [](int i, double z) {
        const double angle = 0.8 * std::numbers::pi * (i % 5);
        return Point{std::cos(angle), std::sin(angle), z};
    };
    for (int i = 0; i < 5; ++i) {
        star.add({tip(i, -2), tip(i + 1, -2), tip(i + 1, 2)});
        star.add({tip(i, -2), tip(i + 1, 2), tip(i, 2)});
        star.add({Point{0, 0, 2}, tip(i, 2), tip(i + 1, 2)});
        star.add({Point{0, 0, -2}, tip(i + 1, -2), tip(i, -2)});
    }
    const double notch = (3 - sqrt(5.0)) / 2;
    const Index index(star);
    EXPECT_NEAR(index.signed_distance({{0, 0, 0}})[0], -notch, 1e-12);
    EXPECT_NEAR(index.measure().volume, 4 * 5 * notch * std::sin(0.2 * std::numbers::pi), 1e-12);
}

Mesh slabs() {
    Mesh mesh;
    for (int i = 0; i < 10; ++i) mesh = joined(mesh, box({0, 0, i / 10.0}, {1, 1, (i + 1) / 10.0}));
    return mesh;
}

TEST(Surface, BuriedFacesAreNoSurface) {
    const auto depth_at = [](const Mesh& mesh, const Point& p) {
        return Index(mesh).signed_distance({p})[0];
    };
    EXPECT_DOUBLE_EQ(depth_at(joined(box(0, 2), box({1, 0, 0}, {3, 2, 2})), {1.01, 1, 1}), -1);
    EXPECT_DOUBLE_EQ(depth_at(joined(cube(), moved(cube(), {1, 0, 0})), {1, 0.5, 0.5}), -0.5);
    EXPECT_DOUBLE_EQ(depth_at(slabs(), {0.5, 0.5, 0.52}), -0.48);
    const Placement place{"", {any_rotation().rows, {3, 3, 3}}, 1, true};
    EXPECT_NEAR(depth_at(place(slabs()), place(Point{0.5, 0.5, 0.52})), -0.48, 1e-6);

    const Index stack(slabs());
    EXPECT_NEAR(stack.penetration(stack, PoseArray({shifted_by({0.5, 0, 0})})).lower[0], 0.5, 1e-4);
}

TEST(Surface, SectionsAndMeasuresFollowTheRule) {
    const Index pair(joined(cube(), moved(cube(), {0.5, 0, 0})));
    EXPECT_EQ(loop_areas(pair, 0.5), std::vector{1.5});
    const auto [volume, area, centroid] = pair.measure();
    EXPECT_DOUBLE_EQ(volume, 1.5);
    EXPECT_DOUBLE_EQ(area, 8);
    EXPECT_LE(max_norm(Point{centroid} - Point{0.75, 0.5, 0.5}), 1e-15);

    const Mesh nested = joined(box(0, 3), box(1, 2));
    EXPECT_EQ(loop_areas(Index(nested), 1.5), std::vector{9.0});
    const Index by_parity(Index::from_triangles(nested.vertices, nested.faces, GTS_BB_RULE_PARITY));
    EXPECT_EQ(loop_areas(by_parity, 1.5), (std::vector{9.0, -1.0}));
    EXPECT_DOUBLE_EQ(by_parity.measure().volume, 26);
}

TEST(Surface, TheVolumeOfARaggedMeshIsThatOfItsInside) {
    for_each_seed(16, [](Random& random) {
        const Point axis = unit_vector(random.in_cube(1));
        const Index torn(without(turned(blob(3), random.bits()), [&](const Triangle& t) {
            const Point p = centroid(t);
            return abs(dot(axis, p)) < 0.25 + 0.2 * std::sin(5 * p[0]) || p[1] * p[2] > 0.3;
        }));
        Points points(100'000);
        for (Point& p : points) p = random.in_cube(1.3);
        const Flags inside = torn.contains(points);
        double count = 0;
        Point sum{};
        for (std::size_t i = 0; i < points.size(); ++i) {
            count += inside[i];
            sum = sum + inside[i] * points[i];
        }
        const gts_bb::Measures measures = torn.measure();
        EXPECT_NEAR(measures.volume, count / 1e5 * 2.6 * 2.6 * 2.6, 0.08);
        EXPECT_LT(norm(Point{measures.centroid} - 1 / count * sum), 0.03);
    });
}

TEST(Surface, HolesAreSpannedWhereverTheOriginLies) {
    const Mesh open_box = without(cube(), [](const Triangle& t) { return centroid(t)[2] == 1; });
    const Mesh open_pipe = tube(64, 8);
    for_each_seed(5, [&](Random& random) {
        for (const Placement& place : placements(random)) {
            SCOPED_TRACE(place.name);
            const double unit = std::pow(place.scale, 3);
            EXPECT_NEAR(Index(place(open_box)).measure().volume / unit, 1, place.error);
            EXPECT_NEAR(Index(place(open_pipe)).measure().volume / unit,
                        8 * 32 * std::sin(std::numbers::pi / 32), 100 * place.error);
        }
    });
    const gts_bb::Measures flat = Index(sheet(2)).measure();
    EXPECT_EQ(flat.volume, 0);
    EXPECT_TRUE(std::isnan(flat.centroid[0]));
}

}  // namespace
}  // namespace gts_bbox::test
