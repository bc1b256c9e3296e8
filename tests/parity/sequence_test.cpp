// Random sequences of calls on random trees, against libgts.
#include "gts/compat/coordinates.hpp"
#include "parity/transcript.hpp"

namespace gts_bbox::test {
namespace {

enum class Leaves { surface, triangles, segments, loose, misplaced };

/// One library's run of a sequence. Both runs get the same `random`, and so make the same calls.
class Sequence {
public:
    Sequence(Transcript& transcript, Random random, const Mesh& mesh, GtsSurface* surface,
             GtsSurface* other)
        : out_(transcript),
          api_(transcript.api),
          random_(random),
          mesh_(mesh),
          other_(other),
          faces_(faces_of(surface)),
          leaves_(random_.one_of({Leaves::surface, Leaves::surface, Leaves::triangles,
                                  Leaves::segments, Leaves::loose, Leaves::misplaced})),
          tree_(api_, build(surface)) {
        out_.note_tree(tree_);
        out_.end_step("build");
        out_.settle(tree_);
    }

    void run(std::size_t calls) {
        for (std::size_t i = 0; i < calls; ++i) {
            GNode* node = tree_;
            while (node->children != nullptr && random_.one_in(8))
                node = g_node_nth_child(node, random_.below(2));
            call(node);
        }
    }

    /// Runs on with a vertex away from where the tree thinks it is.
    void run_with_a_vertex_moved(std::size_t calls) {
        GtsPoint* vertex = &any_of(faces_)->e1->segment.v1->p;
        const GtsPoint original = *vertex;
        const Point p = nasty_point(random_, mesh_);
        out_.unsettle(tree_);
        gts_point_set(vertex, p[0], p[1], p[2]);
        out_.settle(tree_);
        run(calls);
        out_.unsettle(tree_);
        *vertex = original;
    }

    void edit_a_box() {
        GNode* node = tree_;
        while (node->children != nullptr && !random_.one_in(4))
            node = g_node_nth_child(node, random_.below(2));
        const auto [low, high] = any_box();
        out_.unsettle(tree_);
        api_.bbox_set(box_at(node), box_at(node)->bounded, low[0], low[1], low[2], high[0], high[1],
                      high[2]);
        out_.settle(tree_);
    }

private:
    template <class T>
    T any_of(const std::vector<T>& items) {
        return items[random_.below(items.size())];
    }

    Box3 any_box() {
        return bounds_of(Segment{nasty_point(random_, mesh_), nasty_point(random_, mesh_)});
    }

    GNode* build(GtsSurface* surface) {
        if (leaves_ == Leaves::surface) return api_.bb_tree_surface(surface);
        std::vector<GtsBBox*> boxes;
        if (leaves_ == Leaves::segments) {
            for (GtsSegment* edge : edges_of(surface))
                boxes.push_back(api_.bbox_segment(api_.bbox_class(), edge));
            return tree_over(api_, boxes);
        }
        for (GtsTriangle* face : faces_) {
            GtsBBox* box = boxes.emplace_back(api_.bbox_triangle(api_.bbox_class(), face));
            if (leaves_ == Leaves::loose) box->x1 -= box->y2 - box->y1;
            if (leaves_ == Leaves::misplaced) {
                api_.bbox_set(box, face, box->x1, box->y2, box->z1, box->x1, box->y2, box->z1);
            }
        }
        return tree_over(api_, boxes);
    }

    GtsBBoxDistFunc any_distance() {
        const bool is_squared = random_.one_in(2);
        const GtsBBoxDistFunc known =
            leaves_ == Leaves::segments
                ? as_callback(is_squared ? gts_point_segment_distance2 : gts_point_segment_distance)
                : as_callback(is_squared ? gts_point_triangle_distance2
                                         : gts_point_triangle_distance);
        if (!random_.one_in(3)) return known;
        const GtsBBoxDistFunc signed_with_ties = [](GtsPoint*, gpointer bounded) {
            return static_cast<double>(reinterpret_cast<std::uintptr_t>(bounded) / 16 % 5) - 2.5;
        };
        return Transcript::spying_on(random_.one_in(2) ? known : signed_with_ties);
    }

    static GtsPoint* closest_on_segment(GtsPoint* p, gpointer segment) {
        GtsPoint* closest = gts_point_new(gts_point_class(), 0, 0, 0);
        gts_point_segment_closest(p, static_cast<GtsSegment*>(segment), closest);
        return closest;
    }

    static GtsPoint* closest_on_triangle(GtsPoint* p, gpointer triangle) {
        GtsPoint* closest = gts_point_new(gts_point_class(), 0, 0, 0);
        gts_point_triangle_closest(p, static_cast<GtsTriangle*>(triangle), closest);
        return closest;
    }

    void call(GNode* node) {
        GtsPoint p = stack_point(nasty_point(random_, mesh_));
        GtsBBox box = stack_box(any_box());
        switch (random_.below(10)) {
            case 0:
                out_.note_and_free(api_.bb_tree_overlap(node, &box));
                out_.note(api_.bb_tree_is_overlapping(node, &box));
                return out_.end_step("overlap");
            case 1:
                out_.note_and_free(api_.bb_tree_stabbed(node, &p));
                return out_.end_step("stabbed");
            case 2:
                out_.note_and_free(api_.bb_tree_point_closest_bboxes(node, &p));
                return out_.end_step("point_closest_bboxes");
            case 3: {
                double distance2 = -1;
                const Owned<GtsPoint> closest(api_.bb_tree_point_closest(
                    node, &p,
                    leaves_ == Leaves::segments ? closest_on_segment : closest_on_triangle,
                    &distance2));
                out_.note(distance2);
                if (closest != nullptr) {
                    for (const double value : {closest->x, closest->y, closest->z})
                        out_.note(value);
                }
                return out_.end_step("point_closest");
            }
            case 4:
                out_.note_overlap(&box, any_of(faces_));
                out_.note_overlap(&box, &any_of(faces_)->e3->segment);
                return out_.end_step("bbox_overlaps");
            case 5:
                if (random_.one_in(4)) call_rarely(node);
                return;
            default: {
                GtsBBox* winner = nullptr;
                out_.note(api_.bb_tree_point_distance(node, &p, any_distance(),
                                                      random_.one_in(4) ? nullptr : &winner));
                out_.note_box(winner);
                return out_.end_step("point_distance");
            }
        }
    }

    void call_rarely(GNode* node) {
        const std::size_t choice = random_.below(6);
        if (choice == 0) {
            const Tree other(api_, other_);
            const auto note_pair = [](GtsBBox* a, GtsBBox* b, gpointer out) {
                static_cast<Transcript*>(out)->note(a->bounded);
                static_cast<Transcript*>(out)->note(b->bounded);
            };
            api_.bb_tree_traverse_overlapping(node, random_.one_in(3) ? node : other, note_pair,
                                              &out_);
            return out_.end_step("traverse_overlapping");
        }
        if (choice == 1) {
            const auto depth = static_cast<guint>(random_.below(6));
            out_.note(text_from([&](FILE* file) { api_.bb_tree_draw(node, depth, file); }));
            return out_.end_step("draw");
        }
        // Enough samples, often, for the bulk path; but the same delta must suit the other surface.
        const Box3 bounds = mesh_.bounds();
        const double size = norm(bounds.high - bounds.low);
        const double diagonal = sqrt(api_.bbox_diagonal2(box_at(node)));
        if (size == 0 || diagonal < size / 3) return;
        GtsTriangle* face = any_of(faces_of(other_));
        GtsRange range{};
        if (choice == 2) {
            api_.bb_tree_segment_distance(node, &face->e1->segment, any_distance(),
                                          size / random_.whole(1, 900), &range);
        } else if (choice == 3) {
            api_.bb_tree_triangle_distance(node, face, any_distance(), size / random_.whole(1, 40),
                                           &range);
        } else {
            const auto measure = choice == 4 ? api_.bb_tree_surface_distance
                                             : api_.bb_tree_surface_boundary_distance;
            const GtsBBoxDistFunc distance = any_distance();
            measure(node, other_, distance, random_.between(0.15, 0.9), &range);
        }
        out_.note(range);
        out_.end_step("sampled distance");
    }

    Transcript& out_;
    const Library& api_;
    Random random_;
    const Mesh& mesh_;
    GtsSurface* other_;
    std::vector<GtsTriangle*> faces_;
    Leaves leaves_;
    Tree tree_;
};

TEST(Parity, RandomSequencesOfCalls) {
    for_each_seed(250, [](Random& random) {
        const Mesh mesh = nasty_mesh(random, random.one_of({3, 20, 200}));
        const Box3 bounds = mesh.bounds();
        const auto surface = surface_of(mesh);
        const auto other =
            surface_of(moved(mesh, random.one_of({0.0, 0.01, 0.25}) * (bounds.high - bounds.low)));
        expect_parity([&](Transcript& out) {
            Sequence sequence(out, random, mesh, surface.get(), other.get());
            sequence.run(150);
            sequence.run_with_a_vertex_moved(25);
            sequence.edit_a_box();
            sequence.run(25);
        });
    });
}

TEST(Parity, SampledDistancesOnAMeshWithAHole) {
    Mesh mesh = blob(4);
    mesh.faces.resize(mesh.faces.size() * 7 / 8);
    const auto surface = surface_of(mesh);
    const auto other = surface_of(moved(mesh, {0.01, 0.02, -0.01}, 1.02));
    expect_parity([&](Transcript& out) {
        const Tree tree(out.api, surface.get());
        out.settle(tree);
        for (const auto function : {gts_point_triangle_distance, gts_point_triangle_distance2}) {
            GtsRange range{};
            out.api.bb_tree_surface_distance(tree, other.get(), as_callback(function), 0.02,
                                             &range);
            EXPECT_GT(range.n, 8000U);
            out.note(range);
            out.api.bb_tree_surface_boundary_distance(tree, other.get(), as_callback(function),
                                                      0.0005, &range);
            EXPECT_GT(range.n, 2000U);
            out.note(range);
            out.end_step("surface distances");
        }
    });
}

TEST(Parity, MoreSamplesThanOneBatchHolds) {
    const auto surface = surface_of(cube());
    const auto other = surface_of(moved(blob(0), {0.4, 0.5, 0.6}));
    expect_parity([&](Transcript& out) {
        const Tree tree(out.api, surface.get());
        out.settle(tree);
        GtsRange range{};
        out.api.bb_tree_surface_distance(tree, other.get(),
                                         as_callback(gts_point_triangle_distance), 0.0015, &range);
        EXPECT_GT(range.n, 1U << 20);
        out.note(range);
    });
}

/// `gts_surface_distance` makes a tree of the faces and one of the boundary. If either is a point,
/// libgts reads unset ranges.
bool has_a_tree_without_diagonal(GtsSurface* surface) {
    struct Bounds {
        GtsSurface* surface;
        Box3 of_faces = Box3::empty();
        Box3 of_boundary = Box3::empty();
    } bounds{surface};
    const auto add_edge = [](gpointer item, gpointer data) {
        auto& [surface, of_faces, of_boundary] = *static_cast<Bounds*>(data);
        auto* const edge = static_cast<GtsEdge*>(item);
        for (const GtsVertex* end : {edge->segment.v1, edge->segment.v2}) {
            const Point p = point_of(&end->p);
            of_faces.widen(p);
            if (gts_edge_is_boundary(edge, surface) != nullptr) of_boundary.widen(p);
        }
        return 0;
    };
    gts_surface_foreach_edge(surface, add_edge, &bounds);
    const auto is_point = [](const Box3& box) {
        return box.low[0] <= box.high[0] && max_norm(box.high - box.low) <= 0x1p-400;
    };
    return is_point(bounds.of_faces) || is_point(bounds.of_boundary);
}

TEST(Parity, SurfaceDistance) {
    for_each_seed(150, [](Random& random) {
        Mesh mesh = random.one_in(4) ? blob(3) : nasty_mesh(random, random.one_of({3, 100}));
        const Box3 bounds = mesh.bounds();
        const auto from = surface_of(moved(mesh, 0.02 * (bounds.high - bounds.low)));
        if (random.one_in(10)) mesh.faces.clear();
        const auto to = surface_of(mesh);
        if (has_a_tree_without_diagonal(to.get())) return;
        const double delta = random.between(0.05, 0.9);
        expect_parity([&](Transcript& out) {
            GtsRange faces{1, 2, 3, 4, 5, 6, 7};
            GtsRange boundary = faces;
            out.api.surface_distance(from.get(), to.get(), delta, &faces, &boundary);
            out.api.surface_distance(nullptr, nullptr, 0, nullptr, nullptr);
            out.api.surface_distance(from.get(), nullptr, 0, nullptr, nullptr);
            out.api.surface_distance(from.get(), to.get(), 1, nullptr, nullptr);
            out.api.surface_distance(from.get(), to.get(), delta, nullptr, nullptr);
            out.api.surface_distance(from.get(), to.get(), delta, &faces, nullptr);
            out.note(faces);
            out.note(boundary);
            out.end_step("surface_distance");
        });
    });
}

}  // namespace
}  // namespace gts_bbox::test
