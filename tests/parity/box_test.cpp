// Single boxes and odd trees, against libgts.
#include "parity/transcript.hpp"
#include "support/index.hpp"

namespace gts_bbox::test {
namespace {

Point odd_point(Random& random) {
    const auto value = [&] {
        return random.one_in(12)
                   ? random.one_of({nan, inf, -inf, 1e308, -1e308, 1e200, 5e-324, -0.0})
                   : random.whole(-2, 2);
    };
    return {value(), value(), value()};
}

/// Mostly ordered.
Box3 odd_box(Random& random) {
    const Box3 box{odd_point(random), odd_point(random)};
    return random.one_in(8) ? box : Box3{min(box.low, box.high), max(box.low, box.high)};
}

void note_and_destroy(Transcript& out, GtsBBox* box) {
    out.note_box(box);
    out.note(text_from([&](FILE* file) { out.api.bbox_draw(box, file); }));
    gts_object_destroy(GTS_OBJECT(box));
}

TEST(Parity, ConstructorsWithNaNInfinityAndSignedZeros) {
    const WithoutTraps quiet;
    for_each_seed(300, [](Random& seeded) {
        Mesh mesh;
        for (int i = 0; i < 3; ++i)
            mesh.add({odd_point(seeded), odd_point(seeded), odd_point(seeded)});
        const auto surface = surface_of(mesh);
        GSList* points = nullptr;
        for (GtsSegment* edge : edges_of(surface.get())) points = g_slist_prepend(points, edge->v1);
        std::array boxes{stack_box(odd_box(seeded)), stack_box(odd_box(seeded))};
        GSList last{&boxes[1], nullptr};
        GSList box_list{boxes.data(), &last};

        expect_parity([&](Transcript& out) {
            Random random = seeded;
            const Library& api = out.api;
            GtsBBoxClass* klass = api.bbox_class();
            const auto [low, high] = odd_box(random);
            note_and_destroy(
                out, api.bbox_new(klass, &mesh, low[0], low[1], low[2], high[0], high[1], high[2]));
            note_and_destroy(out, api.bbox_surface(klass, surface.get()));
            note_and_destroy(out, api.bbox_points(klass, points));
            note_and_destroy(out, api.bbox_bboxes(klass, &box_list));
            out.end_step("lists");
            for (GtsTriangle* face : faces_of(surface.get())) {
                GtsBBox box = stack_box(odd_box(random));
                note_and_destroy(out, api.bbox_triangle(klass, face));
                note_and_destroy(out, api.bbox_segment(klass, &face->e2->segment));
                out.end_step("objects");
                out.note_overlap(&box, face);
                out.note_overlap(&box, &face->e2->segment);
                out.end_step("overlaps");
            }
            out.note_tree(Tree(api, surface.get()));
        });
        g_slist_free(points);
    });
}

TEST(Parity, TreesOfBoxesWithNaNInfinityAndInvertedRanges) {
    const WithoutTraps quiet;
    for_each_seed(600, [](Random& seeded) {
        expect_parity([&](Transcript& out) {
            Random random = seeded;
            const Library& api = out.api;
            std::vector<GtsBBox*> boxes(1 + random.below(7));
            for (std::size_t i = 0; i < boxes.size(); ++i)
                boxes[i] = new_box(api, GSIZE_TO_POINTER(i), odd_box(random));
            const Tree tree(api, tree_over(api, boxes));
            out.note_tree(tree);
            out.note(box_at(tree)->bounded != nullptr);
            out.end_step("build");
            out.settle(tree);
            for (GtsBBox* leaf : boxes) {
                GtsPoint p = stack_point(odd_point(random));
                GtsBBox box = stack_box(odd_box(random));
                double lower = 0;
                double upper = 0;
                api.bbox_point_distance2(leaf, &p, &lower, &upper);
                for (const double value : {lower, upper, api.bbox_diagonal2(leaf)}) out.note(value);
                out.note(api.bbox_is_stabbed(leaf, &p));
                out.note(api.bboxes_are_overlapping(leaf, &box));
                out.note(api.bboxes_are_overlapping(leaf, leaf));
                out.end_step("one box");
                out.note_and_free(api.bb_tree_overlap(tree, random.one_in(2) ? leaf : &box));
                out.note_and_free(api.bb_tree_stabbed(tree, &p));
                out.end_step("overlap");
                out.note_and_free(api.bb_tree_point_closest_bboxes(tree, &p));
                out.end_step("candidates");
            }
            const auto note_pair = [](GtsBBox* a, GtsBBox* b, gpointer transcript) {
                for (const GtsBBox* box : {a, b})
                    static_cast<Transcript*>(transcript)->note_box(box);
            };
            api.bb_tree_traverse_overlapping(tree, tree, note_pair, &out);
        });
    });
}

// A box that just touches a slanted edge is where the float in libgts's radii shows.
TEST(Parity, BoxesThatGrazeTriangles) {
    for_each_seed(100, [](Random& seeded) {
        Mesh mesh;
        mesh.add({seeded.in_cube(1), seeded.in_cube(1), seeded.in_cube(1)});
        const auto surface = surface_of(mesh);
        GtsTriangle* face = faces_of(surface.get())[0];
        expect_parity([&](Transcript& out) {
            Random random = seeded;
            for (std::size_t i = 0; i < 100; ++i) {
                const Point& a = mesh.vertices[i % 3];
                const double t = random.between(0, 1);
                const Point corner = a + t * (mesh.vertices[(i + 1) % 3] - a) +
                                     random.in_cube(i % 2 == 0 ? 0 : 1e-8);
                GtsBBox box = stack_box(bounds_of(Segment{corner, corner + random.in_cube(1)}));
                out.note_overlap(&box, face);
                out.note_overlap(&box, &face->e1->segment);
                out.end_step("graze");
            }
        });
    });
}

// Tenths are not exact in binary, so whether such shapes touch hangs on which products are fused,
// most of all for a box that is flat, a line or a point.
TEST(Parity, BoxesAndTrianglesOnAGridOfTenths) {
    for_each_seed(400, [](Random& seeded) {
        const double offset = seeded.one_of({0.0, 0.0, 4.5e6});
        const double unit = seeded.one_of({0.1, 0.1, 100.1, 1e-41});
        const int reach = seeded.one_of({1, 2, 5});
        const auto on_grid = [&](Random& random) {
            return unit * (random.on_lattice(reach) + Point{10 * offset, 10 * offset, 2});
        };
        Mesh mesh;
        mesh.add({on_grid(seeded), on_grid(seeded), on_grid(seeded)});
        const auto surface = surface_of(mesh);
        GtsTriangle* face = faces_of(surface.get())[0];
        expect_parity([&](Transcript& out) {
            Random random = seeded;
            for (std::size_t i = 0; i < 100; ++i) {
                const Point from = on_grid(random);
                Point to = on_grid(random);
                for (std::size_t k = 0; k < 3; ++k) to[k] = random.one_in(3) ? from[k] : to[k];
                GtsBBox box = stack_box(bounds_of(Segment{from, to}));
                out.note_overlap(&box, face);
                out.note_overlap(&box, &face->e1->segment);
                out.note(out.api.bbox_diagonal2(&box));
                out.end_step("tenths");
            }
        });
    });
}

TEST(Parity, AFaceBetweenTwoCellsIsInBoth) {
    Mesh mesh;
    mesh.add({{{0.2, 0.2, 1}, {0.9, 0.2, 1}, {0.2, 0.9, 1}}});
    const auto surface = surface_of(mesh);
    GtsTriangle* face = faces_of(surface.get())[0];
    for (const double floor : {0, 1}) {
        GtsBBox cell = stack_box({{0, 0, floor}, {1, 1, floor + 1}});
        EXPECT_TRUE(ours().bbox_overlaps_triangle(&cell, face));
    }
}

TEST(Parity, CriticalsForEveryCombinationOfBadArguments) {
    const WithoutTraps quiet;
    const auto surface = surface_of(cube());
    const auto empty = surface_of({});
    GtsTriangle* face = faces_of(surface.get())[0];
    const GtsBBoxDistFunc known = as_callback(gts_point_triangle_distance);
    const GtsBBoxClosestFunc copy = [](GtsPoint* p, gpointer) {
        return gts_point_new(gts_point_class(), p->x, 0, 0);
    };
    expect_parity([&](Transcript& out) {
        const Library& api = out.api;
        const Tree whole(api, surface.get());
        GtsBBox own_box = stack_box({{0, 0, 0}, {1, 1, 1}});
        GtsPoint own_point = stack_point({});
        GSList own_list{&own_box, nullptr};
        const auto dispose = [&](GtsBBox* box) {
            out.note(box != nullptr);
            if (box != nullptr) gts_object_destroy(GTS_OBJECT(box));
        };
        for (unsigned given = 0; given < 32; ++given) {
            const auto unless_off = [&](unsigned bit, auto value) {
                return (given >> bit & 1) != 0 ? value : nullptr;
            };
            GtsBBoxClass* klass = unless_off(0, api.bbox_class());
            GNode* tree = unless_off(0, static_cast<GNode*>(whole));
            GtsBBox* box = unless_off(0, &own_box);
            GtsPoint* p = unless_off(1, &own_point);
            GtsSegment* s = unless_off(1, &face->e1->segment);
            GtsTriangle* t = unless_off(1, face);
            GtsSurface* mesh = unless_off(1, surface.get());
            const double delta = (given & 16) != 0 ? 0.5 : std::array{0.0, -1.0, nan}[given % 3];
            std::array values{7.0, 7.0};
            GtsRange range{1, 2, 3, 4, 5, 6, 7};

            dispose(api.bbox_new(klass, nullptr, 0, 0, 0, delta, 1, 1));
            api.bbox_set(box, nullptr, 0, 0, 0, 1, delta, 1);
            dispose(api.bbox_segment(klass, s));
            dispose(api.bbox_triangle(klass, t));
            dispose(api.bbox_surface(klass, mesh));
            dispose(api.bbox_bboxes(klass, unless_off(1, &own_list)));
            api.bbox_point_distance2(box, p, unless_off(2, values.data()),
                                     unless_off(3, &values[1]));
            out.note(api.bbox_diagonal2(box));
            out.note(api.bbox_is_stabbed(box, p));
            out.note(api.bbox_overlaps_triangle(box, t));
            out.note(api.bbox_overlaps_segment(box, s));
            out.note_and_free(api.bb_tree_overlap(tree, unless_off(1, &own_box)));
            out.note(api.bb_tree_is_overlapping(tree, unless_off(1, &own_box)));
            out.note_and_free(api.bb_tree_stabbed(tree, p));
            out.note_and_free(api.bb_tree_point_closest_bboxes(tree, p));
            out.note(api.bb_tree_point_distance(tree, p, unless_off(2, known), nullptr));
            const Owned<GtsPoint> closest(
                api.bb_tree_point_closest(tree, p, unless_off(2, copy), values.data()));
            api.bb_tree_segment_distance(tree, s, unless_off(2, known), delta,
                                         unless_off(3, &range));
            api.bb_tree_triangle_distance(tree, t, unless_off(2, known), delta,
                                          unless_off(3, &range));
            for (const auto measure :
                 {api.bb_tree_surface_distance, api.bb_tree_surface_boundary_distance}) {
                measure(tree, mesh, known, (given & 4) != 0 ? delta : 1, unless_off(3, &range));
                out.note(range);
            }
            for (const double value : values) out.note(value);
            out.end_step("arguments");
        }
        api.bbox_draw(nullptr, nullptr);
        api.bb_tree_draw(nullptr, 1, nullptr);
        api.bb_tree_draw(whole, 1, nullptr);
        api.bb_tree_traverse_overlapping(nullptr, whole, nullptr, nullptr);
        api.bb_tree_traverse_overlapping(whole, nullptr, nullptr, nullptr);
        api.bb_tree_destroy(nullptr, TRUE);
        out.note(api.bboxes_are_overlapping(nullptr, nullptr));
        out.note(api.bbox_points(nullptr, nullptr));
        out.note(api.bb_tree_new(nullptr));
        out.note(api.bb_tree_surface(nullptr));
        out.note(api.bb_tree_surface(empty.get()));
        note_and_destroy(out, api.bbox_surface(api.bbox_class(), empty.get()));
        GtsRange range{1, 2, 3, 4, 5, 6, 7};
        api.bb_tree_surface_distance(whole, empty.get(), known, 0.5, &range);
        out.note(range);
    });
}

TEST(Parity, SamplingWithNaN) {
    const WithoutTraps quiet;
    const auto surface = surface_of(cube());
    Mesh broken = moved(cube(), {0.5, 0, 0});
    broken.vertices[3][1] = nan;
    broken.faces.pop_back();
    const auto other = surface_of(broken);
    expect_parity([&](Transcript& out) {
        const Tree tree(out.api, surface.get());
        out.settle(tree);
        for (const auto measure :
             {out.api.bb_tree_surface_distance, out.api.bb_tree_surface_boundary_distance}) {
            GtsRange range{};
            measure(tree, other.get(), as_callback(gts_point_triangle_distance), 0.05, &range);
            out.note(range);
        }
    });
}

}  // namespace
}  // namespace gts_bbox::test
