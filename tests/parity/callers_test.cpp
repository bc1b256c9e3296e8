// libgts's inside test and its search for self-intersections, against ours.
#include "gts/compat/coordinates.hpp"
#include "parity/transcript.hpp"

namespace gts_bbox::test {
namespace {

/// Watches where an inside test puts the far end of its segment, whose address breaks ties.
class FarEnd {
public:
    FarEnd() {
        hook() = [](GtsObject* point) { address_ = point; };
    }
    FarEnd(const FarEnd&) = delete;
    FarEnd& operator=(const FarEnd&) = delete;
    ~FarEnd() { hook() = original_; }

    /// How many of the points lie below the last end; nothing if none was made since.
    static std::optional<std::size_t> take_rank(const std::vector<const void*>& points) {
        const void* end = std::exchange(address_, nullptr);
        if (end == nullptr) return {};
        return std::ranges::count_if(points, [&](const void* p) { return std::less()(p, end); });
    }

private:
    static GtsObjectInitFunc& hook() {
        return GTS_OBJECT_CLASS(gts_point_class())->info.object_init_func;
    }

    static inline const void* address_;
    GtsObjectInitFunc original_ = hook();
};

struct Tally {
    std::size_t inside = 0;
    std::size_t ties = 0;
};

void expect_same_inside(const Mesh& mesh, const std::vector<Point>& points, Tally& tally) {
    const auto surface = surface_of(mesh);
    const Tree their_tree(stock(), surface.get());
    const Tree our_tree(ours(), surface.get());
    Transcript(ours()).settle(our_tree);
    // libgts is wrong if its root box ends at 0, and right if that is wider.
    if (GtsBBox* root = box_at(their_tree); root->x2 == 0) root->x2 = size_of(box_of(root));
    GtsPoint p{};
    std::vector<const void*> addresses{&p};
    for (const GtsSegment* edge : edges_of(surface.get())) {
        addresses.insert(addresses.end(), {edge->v1, edge->v2});
    }
    // libgts's signs then contradict each other, so that a tie has no defined answer.
    const bool may_underflow = std::ranges::any_of(mesh.vertices, [](const Point& vertex) {
        return std::ranges::any_of(vertex, [](double x) { return x != 0 && abs(x) < 1e-100; });
    });
    const FarEnd far_end;
    const WithoutTraps quiet(magnitude(mesh.bounds()) > 1e90);
    for (std::size_t i = 0; i < points.size(); ++i) {
        p = stack_point(points[i]);
        const auto is_open = static_cast<gboolean>(i % 3);
        const gboolean expected = stock().point_is_inside_surface(&p, their_tree, is_open);
        const auto their_rank = FarEnd::take_rank(addresses);
        const gboolean actual = ours().point_is_inside_surface(&p, our_tree, is_open);
        const auto our_rank = FarEnd::take_rank(addresses);
        if (our_rank && (our_rank != their_rank || may_underflow)) continue;
        ASSERT_EQ(actual, expected) << "point " << i;
        tally.inside += static_cast<std::size_t>(is_open == 0 && expected != 0);
        tally.ties += static_cast<std::size_t>(our_rank.has_value());
        count_cases(1);
    }
}

TEST(Parity, InsideTests) {
    Tally tally;
    for_each_seed(200, [&](Random& random) {
        const Mesh mesh = random.one_in(3) ? blob(2) : nasty_mesh(random, random.one_of({3, 100}));
        std::vector<Point> points(100);
        for (Point& p : points) p = nasty_point(random, mesh);
        expect_same_inside(mesh, points, tally);
    });
    EXPECT_GT(tally.inside, 0U);
}

TEST(Parity, AMeshThatEndsAtZeroHasItsTrueInside) {
    for_each_seed(40, [](Random& random) {
        const double size = random.one_of({1.0, 1e3, 1e-6});
        const auto surface = surface_of(moved(subdivided(cube()), {-size, -size, -size}, size));
        const Tree tree(ours(), surface.get());
        Transcript(ours()).settle(tree);
        for (int i = 0; i < 200; ++i) {
            const Point from_centre =
                random.one_in(2) ? random.in_cube(1) : 0.2 * random.on_lattice(4);
            GtsPoint p = stack_point(size * (from_centre - Point{0.5, 0.5, 0.5}));
            ASSERT_EQ(ours().point_is_inside_surface(&p, tree, FALSE), max_norm(from_centre) < 0.5);
        }
    });
}

// Rays run through edges and vertices.
TEST(Parity, InsideTestsOnALattice) {
    Tally tally;
    for_each_seed(60, [&](Random& random) {
        const Point corner = random.one_in(2) ? Point{-4, -2, -2} : random.on_lattice(3);
        const Mesh mesh = moved(subdivided(cube()), corner, 4);
        std::vector<Point> points(200);
        for (Point& p : points) p = corner + Point{2, 2, 2} + random.on_lattice(3);
        expect_same_inside(mesh, points, tally);
    });
    EXPECT_GT(tally.ties, 100U);
}

/// Faces are noted in the order of the result's hash table, which is how gtscheck prints them.
void note_self_intersections(Transcript& out, GtsSurface* surface) {
    const Owned<GtsSurface> found(out.api.surface_is_self_intersecting(surface));
    out.end_step("criticals");
    if (found == nullptr) return;
    for (const GtsTriangle* face : faces_of(found.get())) out.note(face);
    out.note(found->object.klass);
    out.note(found->face_class);
    out.note(found->edge_class);
    out.note(found->vertex_class);
    out.end_step("faces");
}

TEST(Parity, SelfIntersections) {
    for_each_seed(300, [](Random& random) {
        Mesh mesh = nasty_mesh(random, random.one_of({3, 30, 150}));
        if (random.one_in(3)) {
            mesh = random.one_in(2) ? blob(3) : subdivided(subdivided(turned(cube())));
            for (std::size_t dents = random.below(4); dents > 0; --dents) {
                mesh.vertices[random.below(mesh.vertices.size())] = nasty_point(random, mesh);
            }
        }
        const auto surface = surface_of(mesh);
        expect_parity([&](Transcript& out) { note_self_intersections(out, surface.get()); });
    });
}

TEST(Parity, SelfIntersectionsKeepTheClassesOfTheSurface) {
    const auto surface = surface_of(joined(cube(), moved(cube(), {0.3, 0.4, 0.5})));
    surface->vertex_class = gts_vertex_normal_class();
    surface->edge_class = GTS_EDGE_CLASS(gts_nedge_class());
    surface->face_class = GTS_FACE_CLASS(gts_nface_class());
    EXPECT_NE(Owned<GtsSurface>(ours().surface_is_self_intersecting(surface.get())), nullptr);
    expect_parity([&](Transcript& out) { note_self_intersections(out, surface.get()); });
}

TEST(Parity, CriticalsOfTheTwoCallers) {
    const auto empty = surface_of({});
    expect_parity([&](Transcript& out) {
        GtsPoint p = stack_point({});
        out.note(out.api.point_is_inside_surface(nullptr, nullptr, TRUE));
        out.note(out.api.point_is_inside_surface(&p, nullptr, TRUE));
        note_self_intersections(out, nullptr);
        note_self_intersections(out, empty.get());
    });
}

}  // namespace
}  // namespace gts_bbox::test
