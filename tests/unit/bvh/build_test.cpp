// The invariants that the traversals rely on.
#include "bvh/build/arrange.hpp"

#include "bvh/build/sah.hpp"
#include "support/harness.hpp"
#include "support/mesh.hpp"

namespace gts_bbox::test {
namespace {

Bvh bvh_of(const Mesh& mesh) {
    const Mesh soup = unshared(mesh);
    const Coordinates vertices{reinterpret_cast<const std::byte*>(soup.vertices.data()),
                               sizeof(Point)};
    Bvh bvh = arrange_by_area(Shape::triangle, soup.faces.size(), vertices, nullptr, soup.bounds());
    fit(bvh, vertices, nullptr, soup.bounds());
    return bvh;
}

void expect_encloses(const Node& node, std::size_t lane, const Point& local) {
    const auto row = [&](const float(&xyz)[3][node_width]) {
        return Point{xyz[0][lane], xyz[1][lane], xyz[2][lane]};
    };
    const Point from_centre = vec_cast<double>(vec_cast<float>(local)) - row(node.centre);
    constexpr double underflow = 0x1p-60;
    for (std::size_t k = 0; k < 3; ++k)
        ASSERT_LE(abs(from_centre[k]), node.half_size[k][lane] + underflow);

    const double length = norm(row(node.normal));
    ASSERT_TRUE(length == 0 || abs(length - 1) < 0x1p-22) << length;
    const Point axis = length == 0 ? Point{} : (1 / length) * row(node.normal);
    const double height = dot(from_centre, axis);
    ASSERT_LE(abs(height - node.offset[lane]), node.half_thickness[lane] + underflow);
    ASSERT_LE(norm(from_centre - height * axis), node.radius[lane] + underflow);
}

/// Checks all bounds under `child`, and returns the slots there.
std::vector<Slot> validate(const Bvh& bvh, Child child, std::size_t depth) {
    EXPECT_LE(depth, max_depth);
    std::vector<Slot> slots;
    if (is_leaf(child)) {
        for (unsigned lane = 0; lane < packet_width; ++lane)
            slots.push_back(slot_of(packet_of(child), lane));
        return slots;
    }
    const Node& node = bvh.nodes[child];
    for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
        for (const Slot slot : validate(bvh, node.children[lane], depth + 1)) {
            for (const Point& corner : bvh.triangle(slot))
                expect_encloses(node, lane, bvh.frame.to_local(corner));
            slots.push_back(slot);
        }
    }
    return slots;
}

TEST(Build, EveryBoundEnclosesItsTrianglesAndEachAppearsOnce) {
    for_each_seed(300, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, 600);
        const Bvh bvh = bvh_of(mesh);
        std::vector<int> appearances(mesh.faces.size());
        for (const Slot slot : validate(bvh, bvh.root(), 0)) {
            ASSERT_EQ(bvh.triangle(slot), mesh.triangle(bvh.ids[slot] & ~padding_flag));
            if (!bvh.is_padding(slot)) ++appearances[bvh.ids[slot]];
        }
        ASSERT_EQ(std::ranges::count(appearances, 1), mesh.faces.size());
    });
}

TEST(Build, AClusterWithinEverWiderShellsPassesTheDepthOfFreeSplits) {
    Mesh mesh;
    for (int i = 0; i < 6 * 28; ++i) {
        Point corner{};
        corner[i % 3] = std::ldexp(i % 2 == 0 ? 1 : -1, -2 * (i / 6));
        mesh.add({corner, corner, corner});
    }
    mesh = joined(mesh, moved(blob(4), {}, 0x1p-58));
    const Bvh bvh = bvh_of(mesh);
    EXPECT_GE(validate(bvh, bvh.root(), 0).size(), mesh.faces.size());
}

TEST(Build, SplitsThatPeelOffOnePrimitiveCannotMakeItDeep) {
    std::size_t primitives_split = 0;
    constexpr std::size_t count = 100'000;
    const auto counting = [&](auto choose) {
        return [&, choose](std::size_t begin, std::size_t end) {
            primitives_split += end - begin;
            return choose(begin, end);
        };
    };
    arrange(Shape::point, count, counting([](std::size_t begin, std::size_t) { return begin + 1; }),
            counting(halfway));
    EXPECT_LE(primitives_split, count * max_depth);
}

}  // namespace
}  // namespace gts_bbox::test
