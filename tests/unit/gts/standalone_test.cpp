// The classic API in a process without libgts, and where it differs from libgts on purpose.
#define GTS_BBOX_STANDALONE
#include <dlfcn.h>
#include <gts-bbox.h>

#include <clocale>
#include <thread>

#include "support/capture.hpp"
#include "support/harness.hpp"
#include "support/mesh.hpp"

namespace gts_bbox::test {
namespace {

using Messages = std::vector<std::string>;
using OwnedBox = std::unique_ptr<GtsBBox, decltype([](GtsBBox* box) { gts_bbox_destroy(box); })>;
using OwnedTree =
    std::unique_ptr<GNode, decltype([](GNode* tree) { gts_bb_tree_destroy(tree, TRUE); })>;

GtsBBox* interval_box(int id, double low, double high, double side = 0) {
    return gts_bbox_new(gts_bbox_class(), GINT_TO_POINTER(id), low, 0, 0, high, side, side);
}

OwnedTree tree_of(GSList* boxes) {
    OwnedTree tree(gts_bb_tree_new(boxes));
    g_slist_free(boxes);
    return tree;
}

std::vector<int> ids_in(GSList* leaves) {
    std::vector<int> ids;
    for (const GSList* link = leaves; link != nullptr; link = link->next) {
        ids.push_back(GPOINTER_TO_INT(GTS_BBOX(link->data)->bounded));
    }
    g_slist_free(leaves);
    return ids;
}

/// The triangle (0, 0, 0), (4, 0, 0), (0, 3, 0) as a surface, in plain structs.
class Standalone : public testing::Test {
protected:
    Standalone() { g_hash_table_add(surface.faces, &face); }
    ~Standalone() override { g_hash_table_destroy(surface.faces); }

    static gdouble x_of_sample(GtsPoint* p, gpointer) { return p->x; }

    GtsVertex a{{{}, 0, 0, 0}, nullptr};
    GtsVertex b{{{}, 4, 0, 0}, nullptr};
    GtsVertex c{{{}, 0, 3, 0}, nullptr};
    GSList users{&face, nullptr};
    GtsEdge ab{{{}, &a, &b}, &users};
    GtsEdge bc{{{}, &b, &c}, &users};
    GtsEdge ca{{{}, &c, &a}, &users};
    GtsTriangle face{{}, &ab, &bc, &ca};
    GtsSurface surface{{}, g_hash_table_new(nullptr, nullptr), nullptr, nullptr, nullptr, FALSE};
    GtsRange range{1, 2, 3, 4, 5, 6, 7};
    LogCapture log;
};

// It comes first, so that it is the first use of the class.
TEST_F(Standalone, ThreadsThatRaceForTheClassGetOne) {
    std::array<GtsBBoxClass*, 8> classes{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(classes.size());
        for (GtsBBoxClass*& klass : classes)
            threads.emplace_back([&klass] { klass = gts_bbox_class(); });
    }
    EXPECT_EQ(std::ranges::count(classes, gts_bbox_class()), 8);
    EXPECT_EQ(dlsym(RTLD_DEFAULT, "gts_object_class"), nullptr) << "libgts must not be here";
}

TEST_F(Standalone, Boxes) {
    GSList last{&c, nullptr};
    GSList points{&b, &last};
    const OwnedBox of_segment(gts_bbox_segment(gts_bbox_class(), &ab.segment));
    GSList boxes{of_segment.get(), nullptr};
    const OwnedBox box(gts_bbox_triangle(gts_bbox_class(), &face));
    EXPECT_EQ(gts_bbox_diagonal2(box.get()), 25);
    EXPECT_EQ(gts_bbox_diagonal2(OwnedBox(gts_bbox_surface(gts_bbox_class(), &surface)).get()), 25);
    EXPECT_EQ(gts_bbox_diagonal2(OwnedBox(gts_bbox_points(gts_bbox_class(), &points)).get()), 25);
    EXPECT_EQ(gts_bbox_diagonal2(OwnedBox(gts_bbox_bboxes(gts_bbox_class(), &boxes)).get()), 16);
    EXPECT_EQ(GTS_IS_BBOX(box.get()), box.get());
    EXPECT_EQ(GTS_IS_BBOX(&face), nullptr);
    EXPECT_TRUE(gts_bbox_point_is_inside(box, &b.p));
    EXPECT_TRUE(gts_bboxes_are_overlapping(box.get(), of_segment.get()));
    EXPECT_FALSE(gts_bbox_is_stabbed(of_segment.get(), &c.p));

    gts_bbox_set(box.get(), nullptr, 3, 2, 0, 4, 3, 1);
    EXPECT_FALSE(gts_bbox_point_is_inside(box, &b.p));
    EXPECT_FALSE(gts_bbox_overlaps_triangle(box.get(), &face));
    EXPECT_TRUE(gts_bbox_overlaps_segment(of_segment.get(), &bc.segment));
    double lower = 0;
    double upper = 0;
    gts_bbox_point_distance2(box.get(), &a.p, &lower, &upper);
    EXPECT_EQ(lower, 13);
    EXPECT_EQ(upper, 19);

    const OwnedBox copy(g_new0(GtsBBox, 1));
    box->object.klass->clone(&copy->object, &box->object);
    EXPECT_EQ(gts_bbox_diagonal2(copy.get()), 3);
}

TEST_F(Standalone, NearestAndSampledDistances) {
    const OwnedTree tree(gts_bb_tree_surface(&surface));
    EXPECT_EQ(gts_bb_tree_point_distance(tree.get(), &b.p, x_of_sample, nullptr), 4);
    double distance2 = 0;
    g_free(gts_bb_tree_point_closest(
        tree.get(), &b.p, [](GtsPoint*, gpointer) { return g_new0(GtsPoint, 1); }, &distance2));
    EXPECT_EQ(distance2, 16);

    gts_bb_tree_segment_distance(tree.get(), &ab.segment, x_of_sample, 3, &range);
    EXPECT_EQ(range.n, 3U);
    EXPECT_EQ(range.mean, 2);
    gts_bb_tree_triangle_distance(tree.get(), &face, x_of_sample, 9, &range);
    EXPECT_EQ(range.n, 4U);
    gts_bb_tree_surface_distance(tree.get(), &surface, x_of_sample, 0.9, &range);
    EXPECT_EQ(range.sum, 6 * 2);
    gts_bb_tree_surface_boundary_distance(tree.get(), &surface, x_of_sample, 0.9, &range);
    EXPECT_EQ(range.sum, 4 * 2 + 5 * 2 + 3 * 0);
}

TEST_F(Standalone, OurOwnClosestPoints) {
    const OwnedTree faces(gts_bb_tree_surface(&surface));
    const OwnedTree edges(g_node_new(gts_bbox_segment(gts_bbox_class(), &ab.segment)));
    GtsPoint p{{}, 1, 1.5, 2};
    const auto closest = [&](const OwnedTree& tree, GtsBBoxClosestFunc function) {
        double distance2 = 0;
        GtsPoint* found = gts_bb_tree_point_closest(tree.get(), &p, function, &distance2);
        const std::array result{found->x, found->y, found->z, distance2};
        gts_bb_point_destroy(found);
        return result;
    };
    EXPECT_EQ(closest(faces, gts_bb_point_triangle_closest), (std::array{1.0, 1.5, 0.0, 4.0}));
    EXPECT_EQ(closest(edges, gts_bb_point_segment_closest), (std::array{1.0, 0.0, 0.0, 6.25}));
    gts_bb_point_destroy(nullptr);
    EXPECT_EQ(log.take(), Messages{});
}

TEST_F(Standalone, NullsThatCrashLibgtsLogOneCritical) {
    const OwnedTree tree(gts_bb_tree_surface(&surface));
    GtsBBox* box = GTS_BBOX(tree->data);
    GSList hole{nullptr, nullptr};
    GSList boxes{box, &hole};
    GSList points{&a, nullptr};
    gts_bb_tree_traverse_overlapping(tree.get(), tree.get(), nullptr, nullptr);
    gts_bbox_draw(box, nullptr);
    EXPECT_FALSE(gts_bboxes_are_overlapping(box, nullptr));
    EXPECT_EQ(gts_bb_tree_new(&boxes), nullptr);
    EXPECT_EQ(gts_bbox_points(nullptr, &points), nullptr);
    gts_bb_tree_surface_distance(tree.get(), &surface, nullptr, 0.5, &range);
    gts_bb_tree_surface_boundary_distance(tree.get(), &surface, nullptr, 0.5, &range);
    gts_bb_tree_freeze(nullptr);
    gts_bb_tree_thaw(nullptr);
    gts_bbox_destroy(nullptr);
    EXPECT_EQ(range.n, 7U);
    EXPECT_EQ(
        log.take(),
        (Messages{"gts_bb_tree_traverse_overlapping: assertion 'func != NULL' failed",
                  "gts_bbox_draw: assertion 'fptr != NULL' failed",
                  "gts_bboxes_are_overlapping: assertion 'bb1 != NULL && bb2 != NULL' failed",
                  "gts_bb_tree_new: assertion 'link->data != NULL' failed",
                  "gts_bbox_new: assertion 'klass != NULL' failed",
                  "gts_bb_tree_surface_distance: assertion 'distance != NULL' failed",
                  "gts_bb_tree_surface_boundary_distance: assertion 'distance != NULL' failed",
                  "gts_bb_tree_freeze: assertion 'tree != NULL' failed",
                  "gts_bb_tree_thaw: assertion 'tree != NULL' failed"}));
}

TEST_F(Standalone, ANullFromTheClosestFunctionIsSkipped) {
    const OwnedTree tree = tree_of(
        g_slist_append(g_slist_append(nullptr, interval_box(0, 0, 1)), interval_box(1, 0, 1)));
    const auto only_for_one = [](GtsPoint*, gpointer id) {
        return id == nullptr ? nullptr : g_new0(GtsPoint, 1);
    };
    GtsPoint* closest = gts_bb_tree_point_closest(tree.get(), &a.p, only_for_one, nullptr);
    EXPECT_NE(closest, nullptr);
    EXPECT_EQ(log.take(),
              Messages{"gts_bb_tree_point_closest: the closest function returned NULL"});
    g_free(closest);
}

TEST_F(Standalone, ImpossibleSamplingIsRefusedAtOnce) {
    const OwnedTree tree(gts_bb_tree_surface(&surface));
    const OwnedTree dot(g_node_new(interval_box(0, 1, 1)));
    const auto expect_refusal = [&](const char* cause) {
        const Messages messages = log.take();
        ASSERT_EQ(messages.size(), 1U);
        EXPECT_NE(messages[0].find(cause), std::string::npos) << messages[0];
        EXPECT_EQ(range.n, 0U);
        for (const double figure :
             {range.min, range.max, range.sum, range.sum2, range.mean, range.stddev})
            EXPECT_TRUE(std::isnan(figure));
        range = {1, 2, 3, 4, 5, 6, 7};
    };
    gts_bb_tree_surface_distance(dot.get(), &surface, x_of_sample, 0.5, &range);
    expect_refusal("no diagonal");
    for (const double delta : {5e-10, 1e-300}) {
        gts_bb_tree_segment_distance(tree.get(), &ab.segment, x_of_sample, delta, &range);
        expect_refusal("more samples");
        gts_bb_tree_triangle_distance(tree.get(), &face, x_of_sample, delta, &range);
        expect_refusal("more samples");
        gts_bb_tree_surface_boundary_distance(tree.get(), &surface, x_of_sample, delta, &range);
        expect_refusal("more samples");
    }
    gts_bb_tree_surface_distance(tree.get(), &surface, x_of_sample, 7e-6, &range);
    expect_refusal("more samples");
}

TEST_F(Standalone, EveryChildOfAHandMadeNodeIsConsidered) {
    const OwnedTree tree(g_node_new(interval_box(0, 0, 9)));
    GtsPoint p{{}, 10, 0, 0};
    g_node_append_data(tree.get(), interval_box(1, 0, 9));
    EXPECT_EQ(ids_in(gts_bb_tree_point_closest_bboxes(tree.get(), &p)), std::vector{1});
    gts_bbox_set(GTS_BBOX(tree->children->data), nullptr, 0, 0, 0, 1, 0, 0);
    g_node_append_data(tree.get(), interval_box(2, 4, 5));
    g_node_append_data(tree.get(), interval_box(3, 8, 9));
    gts_bb_tree_freeze(tree.get());
    EXPECT_EQ(ids_in(gts_bb_tree_point_closest_bboxes(tree.get(), &p)), std::vector{3});
}

TEST_F(Standalone, EqualBoxesNestAndInnerBoxesBoundNothing) {
    GSList* boxes = nullptr;
    for (const int id : {1, 2, 3}) boxes = g_slist_append(boxes, interval_box(id, 0, 1));
    const OwnedTree tree(gts_bb_tree_new(boxes));
    EXPECT_EQ(GTS_BBOX(tree->data)->bounded, boxes);
    EXPECT_EQ(GTS_BBOX(tree->children->data)->bounded, nullptr);
    EXPECT_EQ(ids_in(gts_bb_tree_stabbed(tree.get(), &a.p)), (std::vector{2, 3, 1}));
    g_slist_free(boxes);
}

void* use_a_deep_tree(void*) {
    constexpr int count = 6000;
    GSList* boxes = nullptr;
    for (int i = count; i > 0; --i) boxes = g_slist_prepend(boxes, interval_box(i, -i, 0));
    const OwnedTree tree = tree_of(boxes);
    GtsPoint origin{};
    const OwnedTree dot(g_node_new(interval_box(0, 0, 0)));
    for (int freezes = 0; freezes < 2; ++freezes) {
        EXPECT_EQ(ids_in(gts_bb_tree_overlap(tree.get(), GTS_BBOX(dot->data))).size(), count);
        EXPECT_EQ(ids_in(gts_bb_tree_point_closest_bboxes(tree.get(), &origin)).size(), count);
        int pairs = 0;
        gts_bb_tree_traverse_overlapping(
            tree.get(), dot.get(), [](GtsBBox*, GtsBBox*, gpointer n) { ++*static_cast<int*>(n); },
            &pairs);
        EXPECT_EQ(pairs, count);
        EXPECT_NE(text_from([&](FILE* file) { gts_bb_tree_draw(tree.get(), count - 100, file); }),
                  "{ LIST}\n");
        gts_bb_tree_freeze(tree.get());
    }
    return nullptr;
}

TEST_F(Standalone, ATreeAsDeepAsItIsLargeNeedsLittleStack) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{128} << 10);
    pthread_t thread;
    ASSERT_EQ(pthread_create(&thread, &attributes, use_a_deep_tree, nullptr), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

TEST_F(Standalone, DrawingIgnoresADecimalComma) {
    const OwnedBox box(interval_box(0, 0.5, 1));
    if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr)
        GTEST_SKIP() << "no de_DE.UTF-8 locale";
    const std::string text = text_from([&](FILE* file) {
        std::fprintf(file, "%g ", 0.5);
        gts_bbox_draw(box.get(), file);
    });
    std::setlocale(LC_NUMERIC, "C");
    EXPECT_TRUE(text.starts_with("0,5 OFF 8 6 12\n0.5 0 0\n")) << text;
}

TEST_F(Standalone, WritingLevelsAsOogl) {
    GSList* boxes = nullptr;
    for (int i = 0; i < 4; ++i)
        boxes = g_slist_append(boxes, interval_box(i, i, i + 0.123456789, 1));
    const OwnedTree tree = tree_of(boxes);
    const auto written = [&](guint from, guint to) {
        return text_from([&](FILE* file) {
            EXPECT_TRUE(gts_bb_tree_write_oogl(tree.get(), from, to, file, nullptr));
        });
    };
    EXPECT_EQ(std::ranges::count(written(2, G_MAXUINT), 'O'), 6);
    EXPECT_EQ(std::ranges::count(written(1, 2), 'O'), 3);
    EXPECT_NE(written(3, 3).find("0.123456789 "), std::string::npos);

    FILE* full = std::fopen("/dev/full", "w");
    GError* error = nullptr;
    EXPECT_FALSE(gts_bb_tree_write_oogl(tree.get(), 1, 1, full, &error));
    EXPECT_TRUE(g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC));
    EXPECT_FALSE(gts_bb_tree_write_oogl(tree.get(), 2, 1, full, nullptr));
    EXPECT_EQ(log.take(),
              Messages{"gts_bb_tree_write_oogl: assertion 'min_depth <= max_depth' failed"});
    g_clear_error(&error);
    std::fclose(full);
}

TEST_F(Standalone, StrictIntersections) {
    const GtsBBInterval left{0, 2};
    const GtsBBInterval touching{2, 3};
    GtsBBInterval interval{1, 5};
    EXPECT_TRUE(gts_bb_interval_intersection(&left, &interval, &interval));
    EXPECT_EQ(std::pair(interval.x1, interval.x2), std::pair(1.0, 2.0));
    EXPECT_TRUE(gts_bb_interval_is_valid(&interval));
    EXPECT_FALSE(gts_bb_interval_intersects(&left, &touching));

    const GtsBBRectangle wide{0, 1, 4, 2};
    const GtsBBRectangle tall{1, 0, 3, 5};
    const GtsBBRectangle above{0, 3, 4, 4};
    GtsBBRectangle common{};
    EXPECT_TRUE(gts_bb_rectangle_intersects(&wide, &tall));
    EXPECT_FALSE(gts_bb_rectangle_intersection(&wide, &above, &common));
    EXPECT_EQ((std::array{common.x1, common.y1, common.x2, common.y2}),
              (std::array{0.0, 3.0, 4.0, 2.0}));
    EXPECT_FALSE(gts_bb_rectangle_is_valid(&common));

    const OwnedBox first(interval_box(1, 0, 1, 1));
    const OwnedBox second(interval_box(2, 1, 2, 1));
    EXPECT_TRUE(gts_bboxes_are_overlapping(first.get(), second.get()));
    EXPECT_FALSE(gts_bbox_intersects(first.get(), second.get()));
    second->x1 = 0.5;
    EXPECT_TRUE(gts_bbox_intersection(first.get(), second.get(), first.get()));
    EXPECT_EQ(gts_bbox_diagonal2(first.get()), 2.25);
    EXPECT_EQ(first->bounded, GINT_TO_POINTER(1));

    const WithoutTraps quiet;
    second->z2 = NAN;
    EXPECT_FALSE(gts_bbox_is_valid(second.get()));
    EXPECT_FALSE(gts_bbox_intersects(first.get(), second.get()));
    EXPECT_FALSE(gts_bbox_intersects(second.get(), first.get()));
    EXPECT_FALSE(gts_bbox_intersects(first.get(), nullptr));
    EXPECT_EQ(log.take(), Messages{"gts_bbox_intersects: assertion 'b != NULL' failed"});
}

TEST_F(Standalone, SurfacesFromArraysAndOurOwnDistances) {
    using OwnedSurface = std::unique_ptr<GtsSurface, decltype(&gts_bb_surface_free)>;
    const auto surface_of = [](const Mesh& mesh) {
        const GtsBBArray vertices{mesh.vertices.data(), mesh.vertices.size(), 0, GTS_BB_DOUBLE};
        const GtsBBArray faces{mesh.faces.data(), mesh.faces.size(), 0, GTS_BB_UINT32};
        GtsSurface* made = nullptr;
        gts_bb_surface_new(&vertices, &faces, &made);
        return OwnedSurface(made, gts_bb_surface_free);
    };
    Mesh open = unshared(subdivided(subdivided(cube())));
    open.faces.resize(10 * 16);
    open.faces.push_back({0, 0, 1});
    const OwnedSurface from = surface_of(open);
    const OwnedSurface to = surface_of(moved(open, {-1, -1, -1}, 3));
    EXPECT_EQ(g_hash_table_size(from->faces), 160U);

    GtsRange boundary{};
    gts_surface_distance(from.get(), to.get(), 0.004, &range, &boundary);
    EXPECT_NEAR(range.mean, 1, 1e-12);
    EXPECT_NEAR(boundary.sum, 4 * std::sqrt(2), 1e-12);

    const OwnedTree tree(gts_bb_tree_surface(to.get()));
    GtsRange walked{};
    const auto wrapped = [](GtsPoint* p, gpointer t) {
        return gts_bb_point_triangle_distance(p, t);
    };
    gts_bb_tree_surface_distance(tree.get(), from.get(), wrapped, 0.004, &walked);
    EXPECT_EQ(std::pair(walked.sum2, walked.n), std::pair(range.sum2, range.n));

    const Point middle = 3.0 * centroid(open.triangle(77)) - Point{1, 1, 1};
    GtsPoint p{{}, middle[0], middle[1], middle[2]};
    GtsBBox* nearest = nullptr;
    gts_bb_tree_point_distance(tree.get(), &p, gts_bb_point_triangle_distance, &nearest);
    EXPECT_EQ(GPOINTER_TO_SIZE(static_cast<GtsObject*>(nearest->bounded)->reserved), 77U);
    EXPECT_TRUE((gts_bbox_point_is_inside)(GTS_BBOX(tree->data), &a.p));

    open.faces[3][1] = 9999;
    EXPECT_EQ(surface_of(open), nullptr);
    EXPECT_STREQ(
        gts_bb_last_error(),
        "gts_bb_surface_new: triangles[3] refers to vertex 9999, but there are 576 vertices");
}

TEST_F(Standalone, InsideTestsBreakTiesWithoutLibgts) {
    const Mesh mesh = moved(subdivided(cube()), {-4, 0, 0}, 4);
    const GtsBBArray vertices{mesh.vertices.data(), mesh.vertices.size(), 0, GTS_BB_DOUBLE};
    const GtsBBArray faces{mesh.faces.data(), mesh.faces.size(), 0, GTS_BB_UINT32};
    GtsSurface* made = nullptr;
    ASSERT_EQ(gts_bb_surface_new(&vertices, &faces, &made), GTS_BB_OK);
    const OwnedTree tree(gts_bb_tree_surface(made));
    for (const double x : {-5, -2, 1}) {
        for (const double y : {1, 2, 3}) {
            GtsPoint p{{}, x, y, 2};
            EXPECT_EQ(gts_point_is_inside_surface(&p, tree.get(), FALSE), x == -2);
        }
    }
    gts_bb_surface_free(made);
}

TEST_F(Standalone, SelfIntersectionsSayThatTheyNeedLibgts) {
    EXPECT_EQ(gts_surface_is_self_intersecting(&surface), nullptr);
    EXPECT_EQ(log.take(), Messages{"gts_surface_is_self_intersecting: the result is a surface of "
                                   "libgts, which is not in this process"});
}

TEST_F(Standalone, OurTriangleDistanceIsRightOnAnObtuseTriangle) {
    c.p = {{}, -4, 1, 0};
    GtsPoint p{{}, 2, -1, 0};
    EXPECT_EQ(gts_bb_point_triangle_distance(&p, &face), 1);
    EXPECT_EQ(gts_bb_point_segment_distance(&p, &ab.segment), 1);
}

}  // namespace
}  // namespace gts_bbox::test
