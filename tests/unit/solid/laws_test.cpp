// The first five laws of docs/solids.md, on lattice shapes whose inside is plain arithmetic.
#include "support/harness.hpp"
#include "support/index.hpp"
#include "support/placements.hpp"

namespace gts_bbox::test {
namespace {

constexpr int side = 6;

/// Points in every cell of the lattice and around it, on no plane through three lattice points.
const Points& probes() {
    static const Points points =
        moved({cell_centres(-1, side + 1), {}}, {0x1p-10, 0x1p-18, 0x1p-26}).vertices;
    return points;
}

/// Whether a point is behind all faces. The lattice keeps this arithmetic exact.
bool is_in_convex(const Mesh& shell, const Point& p) {
    for (std::size_t i = 0; i < shell.faces.size(); ++i) {
        const auto [a, b, c] = shell.triangle(i);
        if (dot(cross(b - a, c - a), p - a) > 0) return false;
    }
    return true;
}

bool is_in_any(const std::vector<Mesh>& shells, const Point& p) {
    return std::ranges::any_of(shells, [&](const Mesh& shell) { return is_in_convex(shell, p); });
}

Flags flags_where(const std::function<bool(const Point&)>& test) {
    Flags flags;
    for (const Point& p : probes()) flags.push_back(test(p) ? 1 : 0);
    return flags;
}

Mesh any_box(Random& random, int longest = side) {
    Box3 b;
    for (std::size_t k = 0; k < 3; ++k) {
        b.low[k] = random.whole(0, side - 1);
        b.high[k] = std::min<double>(side, b.low[k] + random.whole(1, longest));
    }
    return box(b.low, b.high);
}

Mesh any_tetrahedron(Random& random) {
    while (true) {
        std::array<Point, 4> p;
        for (Point& corner : p)
            corner = 2.0 * Point{random.whole(0, 3), random.whole(0, 3), random.whole(0, 3)};
        if (dot(cross(p[1] - p[0], p[2] - p[0]), p[3] - p[0]) != 0) return tetrahedron(p);
    }
}

struct Shape {
    Mesh mesh;
    Flags inside;
};

Shape difference(const std::vector<Mesh>& solids, const std::vector<Mesh>& cavities = {}) {
    Mesh mesh;
    for (const Mesh& solid : solids) mesh = joined(mesh, solid);
    for (const Mesh& cavity : cavities) mesh = joined(mesh, reversed(cavity));
    return {mesh, flags_where([&](const Point& p) {
                return is_in_any(solids, p) && !is_in_any(cavities, p);
            })};
}

Shape any_union(Random& random) {
    std::vector<Mesh> solids(1 + random.below(8));
    const bool has_tetrahedra = random.one_in(2);
    for (Mesh& solid : solids)
        solid = has_tetrahedra && random.one_in(2) ? any_tetrahedron(random) : any_box(random);
    if (random.one_in(4)) solids.push_back(solids[0]);
    return difference(solids);
}

/// Cavities may touch the walls and overlap each other, but leave some of the block.
Shape any_hollow_block(Random& random) {
    std::vector<Mesh> cavities(1 + random.below(3));
    for (Mesh& cavity : cavities)
        cavity = random.one_in(3) ? any_tetrahedron(random) : any_box(random, 3);
    return difference({box(0, side)}, cavities);
}

Shape any_voxels(Random& random) {
    const double share = random.between(0.3, 0.9);
    const std::uint64_t salt = random.bits();
    const auto is_full = [&](const Point& p) {
        const auto cell = [&](std::size_t k) { return static_cast<std::uint64_t>(p[k] + 1); };
        return std::ranges::min(p) > 0 && std::ranges::max(p) < side &&
               Random(salt + (cell(0) * 16 + cell(1)) * 16 + cell(2)).between(0, 1) < share;
    };
    return {bare_faces(side, is_full), flags_where(is_full)};
}

Shape any_valid_shape(Random& random) {
    return random.one_of({any_union, any_union, any_hollow_block, any_voxels})(random);
}

/// One or two blocks of fine faces, apart from each other.
Shape any_fine_blocks(Random& random) {
    std::vector<Mesh> blocks{
        box({0, 0, 0}, {random.whole(2, 3), random.whole(2, side), random.whole(2, side)})};
    if (random.one_in(2)) blocks.push_back(box({4, 1, 0}, {side, 5, random.whole(2, side)}));
    Shape shape = difference(blocks);
    shape.mesh = subdivided(subdivided(shape.mesh));
    return shape;
}

/// As it is, and in one other place, where only the points that rounding cannot reach are asked.
void expect_inside(const Mesh& mesh, const Flags& inside, const char* what) {
    const Index plain(mesh);
    const std::vector<double> gaps = plain.closest(probes(), 1e-3).values;
    const auto count_wrong = [&](const Flags& found, bool is_rounded) {
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < found.size(); ++i)
            wrong += found[i] != inside[i] && !(is_rounded && gaps[i] < inf) ? 1 : 0;
        count_cases(found.size());
        return wrong;
    };
    EXPECT_EQ(count_wrong(plain.contains(probes()), false), 0)
        << what << ": " << plain.inspect().reason;
    Random random(mesh.faces.size() + std::ranges::count(inside, 1));
    const Placement place = placements(random)[1 + random.below(6)];
    const Index placed(place(mesh));
    EXPECT_EQ(count_wrong(placed.contains(place(probes())), true), 0)
        << what << ", " << place.name << ": " << placed.inspect().reason;
}

Mesh with_flips(Mesh mesh, Random& random, std::size_t one_in) {
    for (Face& face : mesh.faces) {
        if (random.one_in(one_in)) std::swap(face[0], face[1]);
    }
    return mesh;
}

TEST(Law1, OutwardShellsGiveTheirUnion) {
    for_each_seed(300, [](Random& random) {
        const Shape shape = any_union(random);
        expect_inside(shape.mesh, shape.inside, "a union");
        const GtsBBReport report = Index(shape.mesh).inspect();
        EXPECT_EQ(report.is_exact, 1) << report.reason;
        EXPECT_EQ(report.flipped_faces, 0);
    });
}

TEST(Law1, InwardShellsWithinAreCavities) {
    for_each_seed(300, [](Random& random) {
        const Shape shape = random.one_in(3) ? any_voxels(random) : any_hollow_block(random);
        expect_inside(shape.mesh, shape.inside, "cavities");
    });
}

// Turning rounds the cavities through the walls, and gives each T-junction a sliver.
TEST(Law2, CavitiesAtTheWallsKeepTheirSplitsWhenTurned) {
    const Shape shape =
        difference({box(0, side)}, {box({1, 5, 3}, {4, 6, 4}), box({0, 5, 4}, {2, 6, 6})});
    const Points hollow{{2.5, 5.5, 3.5}, {1, 5.5, 5}};
    for_each_seed(1000, [&](Random& random) {
        const Mesh mesh = with_t_junctions(shape.mesh, random);
        const Placement place = placements(random)[1 + random.below(6)];
        ASSERT_EQ(Index(place(mesh)).contains(place(hollow)), Flags(2)) << place.name;
    });
}

TEST(Law2, HarmlessChangesChangeNothing) {
    for_each_seed(200, [](Random& random) {
        const auto [mesh, inside] = any_valid_shape(random);
        expect_inside(shuffled(mesh, random), inside, "shuffled");
        expect_inside(unshared(mesh), inside, "loose");
        expect_inside(reversed(mesh), inside, "reversed");
        expect_inside(recut(mesh), inside, "other diagonals");
        expect_inside(with_t_junctions(mesh, random), inside, "T-junctions");
        expect_inside(
            joined(mesh, moved(random.one_in(2) ? cube() : reversed(cube()), {1e6, 0, 0}, 1e3)),
            inside, "a far part");
    });
}

TEST(Law3, KnownDamageIsUndone) {
    for_each_seed(60, [](Random& random) {
        const auto [mesh, inside] = any_fine_blocks(random);
        expect_inside(with_flips(mesh, random, random.one_of<std::size_t>({2, 10, 50})), inside,
                      "flips");
        expect_inside(with_flips(with_t_junctions(mesh, random), random, 5), inside,
                      "flips at T-junctions");
        expect_inside(joined(mesh, reversed(mesh)), inside, "double-sided");
        expect_inside(joined(mesh, reversed(recut(mesh))), inside, "double-sided, cut otherwise");

        Mesh cracked = unshared(mesh);
        for (Point& p : cracked.vertices) p = p + random.in_cube(1e-7);
        expect_inside(with_flips(cracked, random, 10), inside, "cracks");

        Mesh finned = mesh;
        for (int fin = 0; fin < 3; ++fin) {
            const auto [a, b, c] = mesh.triangle(random.below(mesh.faces.size()));
            finned.add({a, b, c + random.in_cube(0.3)});
        }
        expect_inside(with_flips(finned, random, 20), inside, "fins");

        Mesh holed = shuffled(mesh, random);
        holed.faces.resize(holed.faces.size() - 1 - random.below(3));
        expect_inside(with_flips(holed, random, 20), inside, "holes");
    });
}

TEST(Law3, AnInsideOutPartIsTurnedRound) {
    for_each_seed(100, [](Random& random) {
        const Mesh first = box({0, 0, 0}, {random.whole(1, 4), 4, 4});
        const Mesh second = box({random.whole(1, 5), 1, 1}, {side, random.whole(2, 5), 3});
        expect_inside(joined(first, reversed(second)), difference({first, second}).inside,
                      "inside out");
    });
}

TEST(Law3, BlocksMayShareSingleWalls) {
    for_each_seed(100, [](Random& random) {
        // With all its walls from its neighbours, the middle block would be a pore.
        std::vector<Mesh> blocks{box(2, 4)};
        for (const Point& centre : cell_centres(0, 3)) {
            if (!random.one_in(3))
                blocks.push_back(moved(cube(), 2.0 * centre - Point{1, 1, 1}, 2));
        }
        Mesh walls;
        std::vector<Point> seen;
        for (const Mesh& block : blocks) {
            for (std::size_t i = 0; i < 12; i += 2) {
                const Box3 square = bounds_of(block.triangle(i));
                if (std::ranges::count(seen, square.low + square.high) != 0) continue;
                seen.push_back(square.low + square.high);
                walls.add(block.triangle(i));
                walls.add(block.triangle(i + 1));
            }
        }
        expect_inside(walls, difference(blocks).inside, "single walls");
    });
}

/// An exact solid is one of two that need no assumption: a valid shape, or that with its flips
/// undone.
TEST(Law4, AGuessIsNeverCalledExact) {
    for_each_seed(200, [](Random& random) {
        const Shape shape = any_fine_blocks(random);
        Mesh holed = shuffled(shape.mesh, random);
        holed.faces.resize(holed.faces.size() - 1 - random.below(100));
        const GtsBBReport report = Index(with_flips(holed, random, 10)).inspect();
        EXPECT_EQ(report.is_exact, 0);
        EXPECT_GT(report.boundary_edges, 0);

        const Mesh sticking_out = reversed(box({1, 1, 1}, {random.whole(7, 9), 2, 2}));
        EXPECT_EQ(Index(joined(box(0, side), sticking_out)).inspect().is_exact, 0);
    });
}

TEST(Law4, NothingBeyondTheBoundsIsInside) {
    for_each_seed(200, [](Random& random) {
        Mesh soup;
        for (std::size_t i = 1 + random.below(30); i > 0; --i) {
            const Point lift{0, 0, random.between(0, 0.1)};
            soup.add({lift, lift + Point{side, random.whole(-1, 1), 0},
                      lift + Point{random.whole(-1, 1), side, 0}});
        }
        const Box3 bounds = soup.bounds();
        const Points points = moved({probes(), {}}, {0, 0, -0.55}).vertices;
        for (const GtsBBRule rule :
             {GTS_BB_RULE_AUTO, GTS_BB_RULE_NONZERO, GTS_BB_RULE_PARITY, GTS_BB_RULE_FILLED}) {
            const Flags inside =
                Index(Index::from_triangles(soup.vertices, soup.faces, rule)).contains(points);
            for (std::size_t i = 0; i < points.size(); ++i)
                EXPECT_TRUE(inside[i] == 0 || overlaps(bounds, Box3{points[i], points[i]})) << rule;
        }
    });
}

TEST(Law5, TheAnswerDependsOnTheGeometryAlone) {
    const auto facts = [](const Index& index) {
        const GtsBBReport r = index.inspect();
        return std::tuple(index.contains(probes()), r.shells, r.cavities, r.boundary_edges,
                          r.cracked_edges, r.non_manifold_edges, r.flipped_faces, r.doubled_faces,
                          r.degenerate_faces, r.is_exact, std::string(r.reason));
    };
    for_each_seed(150, [&](Random& random) {
        Mesh mesh = any_valid_shape(random).mesh;
        if (random.one_in(2)) mesh = with_flips(mesh, random, 8);
        if (random.one_in(2))
            mesh = without(mesh, [&](const Triangle&) { return random.one_in(10); });
        if (random.one_in(3)) mesh = unshared(mesh);
        Mesh elsewhere = random.one_in(2) ? turned(mesh) : mesh;
        for (Point& p : elsewhere.vertices) p = random.one_in(20) ? random.on_lattice(2) : p;
        Index refitted(elsewhere);
        if (random.one_in(2)) std::ignore = refitted.contains(probes());
        refitted.refit(mesh.vertices);
        const Index fresh(mesh);
        EXPECT_EQ(facts(refitted), facts(fresh));

        // These points lie on faces, edges and vertices too.
        const Points points = moved({cell_centres(0, 14), {}}, {-0.75, -0.75, -0.75}, 0.5).vertices;
        EXPECT_EQ(
            fresh.contains_grid(gts_bb::grid({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}, {14, 14, 14})),
            fresh.contains(points));
    });
}

TEST(Law5, ARefitSeesFlippedFacesComeToLieAlongEachOther) {
    for_each_seed(40, [](Random& random) {
        const Mesh mesh =
            with_flips(joined(box({0, 2, 0}, {2, 6, 3}), box({1, 3, 0}, {4, 6, 3})), random, 3);
        Mesh apart = mesh;
        for (std::size_t i = 0; i < 8; ++i) apart.vertices[i][2] += 0.125;
        Index refitted(apart);
        std::ignore = refitted.inspect();
        refitted.refit(mesh.vertices);
        EXPECT_EQ(refitted.inspect().non_manifold_edges, Index(mesh).inspect().non_manifold_edges);
    });
}

TEST(Rules, FollowTheWindingNumbers) {
    for_each_seed(200, [](Random& random) {
        std::vector<Mesh> shells(1 + random.below(6));
        std::vector<int> signs;
        Mesh mesh;
        for (Mesh& shell : shells) {
            shell = moved(random.one_in(2) ? any_tetrahedron(random) : any_box(random),
                          {0x1p-5 * static_cast<double>(signs.size()), 0, 0});
            signs.push_back(random.one_in(2) ? 1 : -1);
            mesh = joined(mesh, signs.back() > 0 ? shell : reversed(shell));
        }
        const auto winding = [&](const Point& p) {
            int sum = 0;
            for (std::size_t i = 0; i < shells.size(); ++i)
                sum += is_in_convex(shells[i], p) ? signs[i] : 0;
            return sum;
        };
        const auto inside_by = [&](GtsBBRule rule) {
            return Index(Index::from_triangles(mesh.vertices, mesh.faces, rule)).contains(probes());
        };
        EXPECT_EQ(inside_by(GTS_BB_RULE_NONZERO),
                  flags_where([&](const Point& p) { return winding(p) != 0; }));
        EXPECT_EQ(inside_by(GTS_BB_RULE_PARITY),
                  flags_where([&](const Point& p) { return winding(p) % 2 != 0; }));
        EXPECT_EQ(inside_by(GTS_BB_RULE_FILLED),
                  flags_where([&](const Point& p) { return is_in_any(shells, p); }));
    });
}

}  // namespace

}  // namespace gts_bbox::test
