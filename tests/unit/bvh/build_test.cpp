// The invariants that the traversals rely on.
#include "bvh/build/arrange.hpp"
#include "bvh/build/refittable.hpp"
#include "bvh/build/validate.hpp"
#include "support/harness.hpp"
#include "support/mesh.hpp"

namespace gts_bbox::test {
namespace {

RefittableBvh tree_of(const Mesh& mesh, unsigned threads = 1) {
    return {{Shape::triangle, mesh.faces.size(), Coordinates::of(mesh.vertices.data()),
             mesh.faces[0].data()},
            mesh.vertices.size(),
            mesh.bounds(),
            {threads, {}}};
}

TEST(Build, EveryBoundEnclosesItsTrianglesAndEachAppearsOnce) {
    for_each_seed(300, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 600);
        const RefittableBvh tree = tree_of(mesh);
        const Bvh& bvh = tree.bvh();
        ASSERT_STREQ(first_fault_in(bvh), nullptr);
        std::vector<int> appearances(mesh.faces.size());
        for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
            ASSERT_EQ(bvh.triangle(slot), mesh.triangle(bvh.ids[slot] & ~padding_flag));
            if (!bvh.is_padding(slot)) ++appearances[bvh.ids[slot]];
        }
        ASSERT_EQ(std::ranges::count(appearances, 1), mesh.faces.size());
    });
}

TEST(Build, TheValidatorSeesABoundThatIsTooTight) {
    const RefittableBvh tree = tree_of(turned(pipe(200, 50)));
    auto& bvh = const_cast<Bvh&>(tree.bvh());
    ASSERT_FALSE(bvh.oriented_boxes.empty());
    bvh.oriented_boxes[bvh.oriented_boxes.size() - 1].half_size[0][0] *= 0.999;
    EXPECT_STREQ(first_fault_in(bvh), "a corner is outside an oriented box");
    bvh.nodes[0].half_size[2][0] *= 0.5F;
    EXPECT_STREQ(first_fault_in(bvh), "a corner is outside a box");
}

TEST(Build, TheValidatorSeesPaddingWithOtherVertices) {
    const RefittableBvh tree = tree_of({cube().vertices, {{0, 1, 2}, {1, 2, 3}, {4, 5, 6}}});
    const auto& given = tree.arrays().slot_vertices;
    std::vector<std::uint32_t> slot_vertices(given.begin(), given.end());
    EXPECT_STREQ(fault_in_slot_vertices(tree.bvh(), slot_vertices), nullptr);
    slot_vertices.back() = 7;
    EXPECT_STREQ(fault_in_slot_vertices(tree.bvh(), slot_vertices),
                 "padding has other vertices than the first lane");
}

TEST(Build, AClusterWithinEverWiderShellsPassesTheDepthOfFreeSplits) {
    Mesh mesh = moved(blob(3), {}, 0x1p-390);
    for (int i = 0; i < 6 * 64; ++i) {
        Point corner{};
        corner[i % 3] = std::ldexp(i % 2 == 0 ? 1 : -1, -6 * (i / 6));
        mesh.add({corner, corner, corner});
    }
    const RefittableBvh tree = tree_of(mesh);
    EXPECT_STREQ(first_fault_in(tree.bvh()), nullptr);
    // A free split takes off a corner or two. Only halving puts several into one packet.
    std::size_t full_packets_of_corners = 0;
    for (std::size_t slot = 0; slot < tree.bvh().ids.size(); slot += packet_width) {
        const auto is_corner = [](Id id) { return id >= 512 && id < 512 + 6 * 60; };
        full_packets_of_corners +=
            std::all_of(&tree.bvh().ids[slot], &tree.bvh().ids[slot] + packet_width, is_corner);
    }
    EXPECT_GT(full_packets_of_corners, 40U);
}

TEST(Build, SplitsThatPeelOffOnePrimitiveReachTheCapAndNoMore) {
    std::size_t free_splits = 0;
    const Bvh bvh = arrange(Shape::point, 100'000,
                            [&](std::size_t begin, std::size_t end, bool must_halve) {
                                free_splits += must_halve ? 0 : 1;
                                return must_halve ? halfway(begin, end) : begin + 1;
                            },
                            {1, {}});
    EXPECT_EQ(free_splits, free_split_depth);
    EXPECT_LE(bvh.depth, max_depth);
}

TEST(Build, AnyNumberOfThreadsGivesTheSameTree) {
    const Mesh mesh = joined(blob(6), moved(turned(pipe(500, 50)), {1e6, 0, 0}));
    const RefittableBvh one = tree_of(mesh, 1);
    const RefittableBvh three = tree_of(mesh, 3);
    EXPECT_STREQ(first_fault_in(three.bvh()), nullptr);
    EXPECT_TRUE(std::ranges::equal(one.bvh().ids, three.bvh().ids));
    EXPECT_TRUE(std::ranges::equal(one.bvh().packet_places, three.bvh().packet_places));
    EXPECT_EQ(one.bvh().crowding, three.bvh().crowding);
}

}  // namespace
}  // namespace gts_bbox::test
