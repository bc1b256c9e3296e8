// The classic API: libgts, our live walk and our frozen tree, on the same surfaces.
#include "bench/workloads.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::bench {
namespace {

using namespace test;

gdouble wrapped_distance(GtsPoint* p, gpointer triangle) {
    return gts_point_triangle_distance(p, static_cast<GtsTriangle*>(triangle));
}

double consume(GSList* list) {
    const double length = g_slist_length(list);
    g_slist_free(list);
    return length;
}

GtsBBox box_around(const Point& p, double half_size) {
    const Point half{half_size, half_size, half_size};
    return stack_box({p - half, p + half});
}

/// Makes one contender's entries. It is copied into each of them.
struct Contender {
    const Scene& scene;
    std::string name;
    const Library& library;
    std::function<GtsSurface&()> surface;
    std::function<GtsSurface&()> shifted;
    std::function<GtsSurface&()> dented;
    std::function<Tree&()> tree;

    /// Sums `query(tree, point)` over the first `count` points.
    template <class Query>
    void per_point(const char* workload, const std::vector<Point>& points, std::size_t count,
                   Query query) const {
        enter(workload, name, count, 0, [*this, &points, count, query](Stopwatch& watch) {
            GNode* root = tree();
            return watch.time([&] {
                double sum = 0;
                for (std::size_t i = 0; i < count; ++i) sum += query(root, points[i]);
                return sum;
            });
        });
    }

    void enter_queries() const {
        const auto distance = [&api = library](GtsBBoxDistFunc function) {
            return [&api, function](GNode* root, const Point& p) {
                GtsPoint point = stack_point(p);
                GtsBBox* box = nullptr;
                const double value = api.bb_tree_point_distance(root, &point, function, &box);
                return value + box->x1;
            };
        };
        const GtsBBoxDistFunc known = as_callback(gts_point_triangle_distance);
        per_point("distance_volume", scene.volume, 5000, distance(known));
        per_point("distance_near", scene.near, 20000, distance(known));
        per_point("distance_callback", scene.volume, 5000, distance(wrapped_distance));
        per_point("overlap", scene.near, 20000, [*this](GNode* root, const Point& p) {
            GtsBBox box = box_around(p, 0.01 * scene.diagonal);
            return consume(library.bb_tree_overlap(root, &box));
        });
        per_point("stabbed", scene.near, 50000, [*this](GNode* root, const Point& p) {
            GtsPoint point = stack_point(p);
            return consume(library.bb_tree_stabbed(root, &point));
        });
        per_point("inside", scene.volume, scene.volume.size(),
                  [*this](GNode* root, const Point& p) {
                      GtsPoint point = stack_point(p);
                      return library.point_is_inside_surface(&point, root, FALSE);
                  });
        enter("surface_distance", name, scene.mesh.faces.size(), 0,
              [*this, known](Stopwatch& watch) {
                  GNode* root = tree();
                  GtsSurface& other = shifted();
                  return watch.time([&] {
                      GtsRange range;
                      library.bb_tree_surface_distance(root, &other, known, 0.005, &range);
                      return range.sum + range.stddev;
                  });
              });
    }

    void enter_unfrozen_work() const {
        const std::size_t faces = scene.mesh.faces.size();
        const std::size_t builds = 1 + 20000 / faces;
        enter("build", name, faces * builds, 0, [*this, builds](Stopwatch& watch) {
            GtsSurface& source = surface();
            double height = 0;
            for (std::size_t i = 0; i < builds; ++i) {
                height = g_node_max_height(
                    Tree(library, watch.time([&] { return library.bb_tree_surface(&source); })));
            }
            return height;
        });
        const auto other_tree =
            on_demand([*this] { return std::make_unique<Tree>(library, &shifted()); });
        enter("traverse", name, faces * builds, 0, [*this, other_tree, builds](Stopwatch& watch) {
            GNode* first = tree();
            GNode* second = other_tree();
            return watch.time([&] {
                std::size_t pairs = 0;
                const auto count = [](GtsBBox*, GtsBBox*, gpointer sum) {
                    ++*static_cast<std::size_t*>(sum);
                };
                for (std::size_t i = 0; i < builds; ++i)
                    library.bb_tree_traverse_overlapping(first, second, count, &pairs);
                return static_cast<double>(pairs);
            });
        });
        // A dent makes the mesh cross itself, and so adds the work of listing faces in order.
        for (const bool is_dented : {false, true}) {
            enter(is_dented ? "self_intersecting_dented" : "self_intersecting", name,
                  faces * builds, 0,
                  [*this, source = is_dented ? dented : surface, builds](Stopwatch& watch) {
                      GtsSurface& mesh = source();
                      double found = 0;
                      for (std::size_t i = 0; i < builds; ++i) {
                          const Owned<GtsSurface> crossing(watch.time(
                              [&] { return library.surface_is_self_intersecting(&mesh); }));
                          found = crossing == nullptr ? 0 : gts_surface_face_number(crossing.get());
                      }
                      return found;
                  });
        }
        const std::size_t tested = std::min<std::size_t>(faces, 2000);
        const std::size_t boxes = std::min(2'000'000 / tested, scene.near.size());
        enter("box_triangle", name, boxes * tested, 0, [*this, tested, boxes](Stopwatch& watch) {
            const std::vector<GtsTriangle*> triangles = faces_of(&surface());
            return watch.time([&] {
                int hits = 0;
                for (std::size_t i = 0; i < boxes; ++i) {
                    GtsBBox box = box_around(scene.near[i], scene.diagonal / 16);
                    for (std::size_t j = 0; j < tested; ++j)
                        hits += library.bbox_overlaps_triangle(&box, triangles[j]);
                }
                return static_cast<double>(hits);
            });
        });
    }
};

}  // namespace

void enter_classic(const Scene& scene) {
    const auto surface = on_demand([&] { return surface_of(scene.mesh); });
    const auto shifted = on_demand([&] { return surface_of(scene.shifted); });
    const auto dented = on_demand([&] {
        Mesh mesh = scene.mesh;
        mesh.vertices[1] = 2.0 * centroid(mesh.triangle(mesh.faces.size() / 2)) - mesh.vertices[1];
        return surface_of(mesh);
    });
    const auto contender = [&](const char* name, const Library& library, bool is_frozen) {
        return Contender{scene, name, library, surface, shifted, dented, on_demand([=, &library] {
                             auto tree = std::make_unique<Tree>(library, &surface());
                             if (is_frozen) {
                                 library.bb_tree_freeze(*tree);
                                 // Each kind of query builds its structure on first use.
                                 GtsPoint p = stack_point({});
                                 consume(library.bb_tree_stabbed(*tree, &p));
                                 consume(library.bb_tree_point_closest_bboxes(*tree, &p));
                                 library.bb_tree_point_distance(
                                     *tree, &p, as_callback(gts_point_triangle_distance), nullptr);
                             }
                             return tree;
                         })};
    };
    const Contender libgts = contender("libgts", stock(), false);
    const Contender live = contender("live", ours(), false);
    libgts.enter_unfrozen_work();
    live.enter_unfrozen_work();
    libgts.enter_queries();
    live.enter_queries();
    contender("frozen", ours(), true).enter_queries();
    if (const char* path = std::getenv("GTS_BBOX_RELEASED")) {
        static Library library = load(path);
        if (library.point_is_inside_surface == nullptr) {  // before 1.2, these were left to libgts
            library.point_is_inside_surface = stock().point_is_inside_surface;
            library.surface_is_self_intersecting = stock().surface_is_self_intersecting;
        }
        const Contender released = contender("released_live", library, false);
        released.enter_unfrozen_work();
        released.enter_queries();
        contender("released_frozen", library, true).enter_queries();
    }
}

}  // namespace gts_bbox::bench
