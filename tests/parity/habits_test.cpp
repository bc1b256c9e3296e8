// What real programs do with trees, beyond what the reference page invites.
#include <sys/wait.h>

#include <thread>

#include "parity/transcript.hpp"

namespace gts_bbox::test {
namespace {

const GtsBBoxDistFunc triangle_distance = as_callback(gts_point_triangle_distance);

double distance_at(const Library& api, GNode* tree, const Point& p,
                   GtsBBoxDistFunc distance = triangle_distance) {
    GtsPoint point = stack_point(p);
    return api.bb_tree_point_distance(tree, &point, distance, nullptr);
}

std::vector<GtsBBox*> boxes_in(GNode* tree, GTraverseFlags which) {
    std::vector<GtsBBox*> boxes;
    const auto collect = [](GNode* node, gpointer all) -> gboolean {
        static_cast<std::vector<GtsBBox*>*>(all)->push_back(box_at(node));
        return FALSE;
    };
    g_node_traverse(tree, G_PRE_ORDER, which, -1, collect, &boxes);
    return boxes;
}

class Habits : public testing::Test {
protected:
    Owned<GtsSurface> ball = surface_of(blob(3));
};

TEST_F(Habits, BoxesJoinTheClassSystem) {
    const GtsObjectClass& klass = ours().bbox_class()->parent_class;
    EXPECT_STREQ(klass.info.name, "GtsBBox");
    EXPECT_EQ(klass.parent_class, gts_object_class());
    EXPECT_EQ(klass.info.object_size, stock().bbox_class()->parent_class.info.object_size);
    EXPECT_EQ(klass.info.class_size, stock().bbox_class()->parent_class.info.class_size);
}

struct TaggedBox {
    GtsBBox box;
    int tag;
    int untouched;
};

Transcript* destruction_log;

TEST_F(Habits, SubclassesAreInitialisedAndDestroyedInOrder) {
    expect_parity([&](Transcript& out) {
        destruction_log = &out;
        GtsObjectClassInfo info{"TaggedBox", sizeof(TaggedBox), sizeof(GtsBBoxClass),
                                nullptr,     nullptr,           nullptr,
                                nullptr};
        info.object_init_func = [](GtsObject* object) {
            reinterpret_cast<TaggedBox*>(object)->tag = 42;
        };
        info.class_init_func = [](GtsObjectClass* klass) {
            klass->destroy = [](GtsObject* object) {
                destruction_log->note(object->flags);
                destruction_log->note_box(GTS_BBOX(object));
                object->klass->parent_class->destroy(object);
            };
        };
        auto* klass =
            GTS_BBOX_CLASS(gts_object_class_new(GTS_OBJECT_CLASS(out.api.bbox_class()), &info));
        std::vector<GtsBBox*> boxes;
        for (GtsTriangle* face : faces_of(ball.get())) {
            const auto* tagged = reinterpret_cast<TaggedBox*>(
                boxes.emplace_back(out.api.bbox_triangle(klass, face)));
            EXPECT_EQ(tagged->tag, 42);
            EXPECT_EQ(tagged->untouched, 0);
        }
        {
            const Tree tree(out.api, tree_over(out.api, boxes));
            out.settle(tree);
            out.note_tree(tree);
        }
        // libgts keeps one class for each name, and would lose this one to the next run's.
        static std::vector<GtsBBoxClass*>& keep = *new std::vector<GtsBBoxClass*>;
        keep.push_back(klass);
    });
}

TEST_F(Habits, ATreePerQueryFreedWithGNodeDestroy) {
    const std::array cubes{surface_of(cube()), surface_of(moved(cube(), {10, 0, 0}))};
    for (std::size_t round = 0; round < 100'000; ++round) {
        GNode* tree = ours().bb_tree_surface(cubes[round % 2].get());
        if (round % 16 < 2) ours().bb_tree_freeze(tree);
        ASSERT_EQ(distance_at(ours(), tree, {-1, 0.5, 0.5}), round % 2 == 0 ? 1 : 11);
        const std::vector<GtsBBox*> boxes = boxes_in(tree, G_TRAVERSE_ALL);
        g_node_destroy(tree);
        for (GtsBBox* box : boxes) gts_object_destroy(GTS_OBJECT(box));
    }
}

TEST_F(Habits, AFrozenRootBoxOutlivesItsNodes) {
    GNode* tree = ours().bb_tree_surface(ball.get());
    ours().bb_tree_freeze(tree);
    const std::vector<GtsBBox*> boxes = boxes_in(tree, G_TRAVERSE_ALL);
    const std::vector<GtsBBox*> leaves = boxes_in(tree, G_TRAVERSE_LEAVES);
    // The same node and the same box, over other children.
    while (tree->children != nullptr) g_node_destroy(tree->children);
    g_node_append_data(tree, leaves[0]);
    g_node_append_data(tree, leaves[1]);
    for (int freezes = 0; freezes < 2; ++freezes) {
        GSList* found = ours().bb_tree_overlap(tree, box_at(tree));
        EXPECT_EQ(g_slist_length(found), 2U);
        g_slist_free(found);
        ours().bb_tree_freeze(tree);
    }
    g_node_destroy(tree);
    for (GtsBBox* box : boxes) gts_object_destroy(GTS_OBJECT(box));
}

TEST_F(Habits, EitherLibraryQueriesAndDestroysTheOthersTrees) {
    const Tree theirs(ours(), stock().bb_tree_surface(ball.get()));
    const Tree mine(stock(), ours().bb_tree_surface(ball.get()));
    ours().bb_tree_freeze(theirs);
    ours().bb_tree_freeze(mine);
    EXPECT_EQ(distance_at(ours(), theirs, {2, 1, 0}), distance_at(stock(), mine, {2, 1, 0}));
}

TEST_F(Habits, AFrozenRootIsStillAnOrdinaryBox) {
    Owned<GtsBBox> clone;
    Owned<GtsBBox> sibling;
    GtsObjectClass* plain = GTS_OBJECT_CLASS(ours().bbox_class());
    {
        const Tree tree(ours(), ball.get());
        ours().bb_tree_freeze(tree);
        GtsObject* root = &box_at(tree)->object;
        EXPECT_NE(gts_object_is_from_class(root, plain), nullptr);
        EXPECT_EQ(root->reserved, nullptr);
        clone.reset(GTS_BBOX(gts_object_clone(root)));
        sibling.reset(ours().bbox_new(GTS_BBOX_CLASS(root->klass), nullptr, 0, 0, 0, 1, 1, 1));
        ours().bb_tree_thaw(tree);
        EXPECT_EQ(root->klass, plain);
        EXPECT_EQ(root->flags, 0U);
    }
    EXPECT_EQ(clone->object.klass, plain);
    EXPECT_EQ(sibling->object.klass, plain);
}

// Breaking the promise on purpose is the one way to see, from outside, that a BVH is in use.
TEST_F(Habits, FreezingTakesEffectAndThawingEndsIt) {
    const auto is_served_frozen = [](GNode* tree) {
        GtsBBox everything = stack_box({{-9, -9, -9}, {9, 9, 9}});
        const double x2 = std::exchange(box_at(tree)->x2, -10);
        const bool is_found = ours().bb_tree_is_overlapping(tree, &everything) != FALSE;
        box_at(tree)->x2 = x2;
        return is_found;
    };
    const Tree tree(ours(), ball.get());
    EXPECT_FALSE(is_served_frozen(tree));
    for (int i = 0; i < 200; ++i)
        distance_at(ours(), tree, {1, 2, 3}, [](GtsPoint*, gpointer) { return 0.0; });
    EXPECT_EQ(is_served_frozen(tree), g_strcmp0(g_getenv("GTS_BBOX_FREEZE"), "1") == 0);
    ours().bb_tree_freeze(tree);
    EXPECT_TRUE(is_served_frozen(tree));
    ours().bb_tree_thaw(tree);
    EXPECT_FALSE(is_served_frozen(tree));
}

TEST_F(Habits, DestroyingASubtreeUnlinksItAndThawsTheTree) {
    expect_parity([&](Transcript& out) {
        const Tree tree(out.api, ball.get());
        out.settle(tree);
        out.api.bb_tree_destroy(tree->children->children->next, TRUE);
        out.note_tree(tree);
        out.note_and_free(out.api.bb_tree_overlap(tree, box_at(tree)));
    });
}

TEST_F(Habits, SharedLeavesOpaqueObjectsAndHandMadeNodes) {
    expect_parity([](Transcript& out) {
        const Library& api = out.api;
        Random random(1);
        std::vector<GtsBBox*> boxes(300);
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const Point corner = random.on_lattice(4);
            boxes[i] = new_box(api, GSIZE_TO_POINTER(i + 1), {corner, corner + Point{1, 1, 1}});
        }
        const Tree owner(api, tree_over(api, boxes));
        GNode* sharer = tree_over(api, {boxes.begin(), boxes.begin() + 100});
        GtsBBox top = stack_box({{-9, -9, -9}, {9, 9, 9}});
        GNode* hand_made = g_node_new(&top);
        for (std::size_t i = 0; i < 5; ++i) g_node_append_data(hand_made, boxes[i]);
        out.settle(owner);
        out.settle(sharer);
        const GtsBBoxDistFunc integer = [](GtsPoint*, gpointer id) {
            return 1.0 * GPOINTER_TO_INT(id);
        };
        for (int i = 0; i < 100; ++i) {
            for (GNode* tree : {static_cast<GNode*>(owner), sharer}) {
                out.note(
                    distance_at(api, tree, random.on_lattice(6), Transcript::spying_on(integer)));
            }
        }
        out.note_and_free(api.bb_tree_overlap(hand_made, &top));
        const auto note_pair = [](GtsBBox*, GtsBBox* b, gpointer log) {
            static_cast<Transcript*>(log)->note_box(b);
        };
        api.bb_tree_traverse_overlapping(hand_made, sharer, note_pair, &out);
        g_node_destroy(hand_made);
        api.bb_tree_destroy(sharer, FALSE);
    });
}

TEST_F(Habits, ATraversalSeesWhatItsCallbackChanges) {
    expect_parity([&](Transcript& out) {
        const Tree tree(out.api, ball.get());
        const auto shrink = [](GtsBBox* a, GtsBBox* b, gpointer log) {
            static_cast<Transcript*>(log)->note_box(b);
            a->x2 = (a->x1 + a->x2) / 2;
            b->y1 = (b->y1 + b->y2) / 2;
        };
        out.api.bb_tree_traverse_overlapping(tree, tree, shrink, &out);
    });
}

GNode* reentered_tree;

TEST_F(Habits, CallbacksMayThrowOrCallBack) {
    const Tree tree(ours(), reentered_tree = ours().bb_tree_surface(ball.get()));
    const double expected = distance_at(stock(), tree, {0, 0, 0});
    GtsPoint centre = stack_point({});
    GtsRange range{};
    const GtsBBoxDistFunc throwing = [](GtsPoint*, gpointer) -> double {
        throw std::range_error("distance");
    };
    const GtsBBoxClosestFunc throwing_later = [](GtsPoint*, gpointer) {
        static int calls = 0;
        if (++calls % 3 == 0) throw std::range_error("closest");
        return gts_point_new(gts_point_class(), 1, 2, 3);
    };
    const GtsBBTreeTraverseFunc throwing_pair = [](GtsBBox*, GtsBBox*, gpointer) {
        throw std::range_error("pair");
    };
    const GtsBBoxDistFunc reentering = [](GtsPoint* p, gpointer) {
        return ours().bb_tree_point_distance(reentered_tree, p, triangle_distance, nullptr);
    };
    for (int freezes = 0; freezes < 2; ++freezes) {
        EXPECT_THROW(distance_at(ours(), tree, {}, throwing), std::range_error);
        EXPECT_THROW(ours().bb_tree_point_closest(tree, &centre, throwing_later, nullptr),
                     std::range_error);
        EXPECT_THROW(ours().bb_tree_surface_distance(tree, ball.get(), throwing, 0.01, &range),
                     std::range_error);
        EXPECT_THROW(ours().bb_tree_traverse_overlapping(tree, tree, throwing_pair, nullptr),
                     std::range_error);
        EXPECT_EQ(distance_at(ours(), tree, {}, reentering), expected);
        ours().bb_tree_freeze(tree);
    }
}

TEST_F(Habits, SamplesReachAnUnknownCallbackAsRealPointsOnTheCallingThread) {
    static const std::thread::id caller = std::this_thread::get_id();
    const Tree tree(ours(), ball.get());
    const GtsBBoxDistFunc one_if_proper = [](GtsPoint* p, gpointer) {
        return GTS_IS_POINT(p) != nullptr && std::this_thread::get_id() == caller ? 1.0 : 0.0;
    };
    GtsRange range{};
    ours().bb_tree_surface_distance(tree, ball.get(), one_if_proper, 0.01, &range);
    EXPECT_GT(range.n, 5000U);
    EXPECT_EQ(range.min, 1);
}

TEST_F(Habits, EightThreadsQueryOneTree) {
    const Tree reference(stock(), ball.get());
    GtsTriangle* face = faces_of(ball.get())[0];
    const auto answers = [&](const Library& api, GNode* tree) {
        Random random(7);
        std::vector<double> all;
        for (int i = 0; i < 300; ++i) {
            GtsBBox box = stack_box(bounds_of(Segment{random.in_cube(1), random.in_cube(1)}));
            all.push_back(distance_at(api, tree, random.in_cube(2)));
            all.push_back(api.bb_tree_is_overlapping(tree, &box));
        }
        GtsRange range{};
        api.bb_tree_triangle_distance(tree, face, triangle_distance, 0.004, &range);
        all.push_back(range.sum);
        return all;
    };
    const std::vector<double> expected = answers(stock(), reference);
    for (const bool is_frozen : {false, true}) {
        const Tree tree(ours(), ball.get());
        if (is_frozen) ours().bb_tree_freeze(tree);
        std::array<std::jthread, 8> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] { EXPECT_EQ(answers(ours(), tree), expected); });
        }
    }
}

TEST_F(Habits, ForkBetweenThreadedCalls) {
    const Tree tree(ours(), ball.get());
    const auto other = surface_of(moved(blob(3), {0.1, 0, 0}));
    const auto mean = [&] {
        GtsRange range{};
        ours().bb_tree_surface_distance(tree, other.get(), triangle_distance, 0.005, &range);
        return range.mean;
    };
    const double before = mean();
    const pid_t child = fork();
    if (child == 0) _exit(mean() == before ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(mean(), before);
}

TEST_F(Habits, DeepTreesKeepTheirShape) {
    expect_parity([](Transcript& out) {
        std::vector<GtsBBox*> boxes;
        for (int i = 1; i <= 500; ++i)
            boxes.push_back(new_box(out.api, GINT_TO_POINTER(i), {{-1.0 * i, 0, 0}, {}}));
        const Tree tree(out.api, tree_over(out.api, boxes));
        out.settle(tree);
        EXPECT_GT(g_node_max_height(tree), 400U);
        out.note_tree(tree);
        for (const double x : {-600.0, -250.0, 1.0}) {
            GtsPoint p = stack_point({x, 0, 0});
            out.note_and_free(out.api.bb_tree_point_closest_bboxes(tree, &p));
            out.note_and_free(out.api.bb_tree_stabbed(tree, &p));
        }
    });
}

TEST_F(Habits, ATreeHangsUnderNodesThatHoldNoBoxes) {
    for (void* data : {static_cast<void*>(nullptr), GSIZE_TO_POINTER(1)}) {
        GNode* holder = g_node_new(data);
        GNode* tree =
            g_node_append(g_node_append_data(holder, data), ours().bb_tree_surface(ball.get()));
        ours().bb_tree_freeze(tree);
        ours().bb_tree_destroy(tree, TRUE);
        EXPECT_EQ(g_node_n_nodes(holder, G_TRAVERSE_ALL), 2U);
        g_node_destroy(holder);
    }
}

TEST_F(Habits, ACopyOfAFrozenRootOwnsNothing) {
    for (const bool copy_goes_first : {false, true}) {
        Owned<GtsBBox> copy(ours().bbox_new(ours().bbox_class(), nullptr, 0, 0, 0, 0, 0, 0));
        {
            const Tree tree(ours(), ball.get());
            ours().bb_tree_freeze(tree);
            const double expected = distance_at(ours(), tree, {2, 1, 0});
            *copy = *box_at(tree);
            if (copy_goes_first) copy.reset();
            EXPECT_EQ(distance_at(ours(), tree, {2, 1, 0}), expected);
        }
        if (copy != nullptr) {
            EXPECT_NE(gts_object_is_from_class(copy.get(), stock().bbox_class()), nullptr);
        }
    }
}

TEST_F(Habits, TheFlagsOfARootAreThePrograms) {
    const Tree tree(ours(), ball.get());
    guint32& flags = box_at(tree)->object.flags;
    ours().bb_tree_freeze(tree);
    EXPECT_EQ(flags, 0U);
    flags = 0xfffffffe;
    ours().bb_tree_thaw(tree);
    EXPECT_EQ(flags, 0xfffffffe);
    EXPECT_EQ(box_at(tree)->object.klass, GTS_OBJECT_CLASS(stock().bbox_class()));
}

}  // namespace
}  // namespace gts_bbox::test
