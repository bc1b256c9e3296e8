// How time and memory grow with size, on good shapes and bad ones. Each case runs in a process of
// its own, so that it starts with a clean heap.
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "bench/contenders.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::bench {
namespace {

using namespace test;

/// The nth of `count` triangles.
using Pattern = Triangle (*)(double n, double count);

Mesh soup(Pattern pattern, std::size_t count) {
    Mesh mesh;
    for (std::size_t n = 0; n < count; ++n)
        mesh.add(pattern(static_cast<double>(n), static_cast<double>(count)));
    return mesh;
}

template <class Work>
void in_own_process(Work work) {
    std::fflush(stdout);
    if (fork() == 0) {
        work();
        std::fflush(stdout);
        _exit(0);
    }
    int status = 0;
    wait(&status);
    if (status != 0) std::exit(1);
}

rusage usage_so_far() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage;
}

double peak_bytes() {
    return 1024.0 * static_cast<double>(usage_so_far().ru_maxrss);
}

double seconds_in_kernel() {
    const timeval time = usage_so_far().ru_stime;
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

double allocated_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void report_index(const char* shape, const Mesh& mesh) {
    const auto faces = static_cast<double>(mesh.faces.size());
    Stopwatch build;
    Stopwatch refit;
    const double kernel_before = seconds_in_kernel();
    const Index index = build.time([&] { return Index(mesh, on_threads(1)); });
    const double in_kernel = seconds_in_kernel() - kernel_before;
    const gts_bb::Options options = on_threads(1);
    check(refit.time([&] { return gts_bb_index_refit(index, Rows(mesh.vertices), &options); }));
    const auto print_memory = [&] {
        std::printf(" %.0f | %.0f |", static_cast<double>(gts_bb_index_bytes(index)) / faces,
                    peak_bytes() / faces);
    };
    std::printf("| %s | %.0f | %.0f | %.0f | %.0f |", shape, faces, 1e9 * build.seconds / faces,
                1e9 * in_kernel / faces, 1e9 * refit.seconds / faces);
    print_memory();
    Stopwatch solid;
    solid.time([&] { return index.plain().contains(mesh.vertices[0], options); });
    std::printf(" %.0f |", 1e9 * solid.seconds / faces);
    print_memory();
    std::puts("");
}

void report_tree(const char* name, const Library& library, const Mesh& mesh) {
    const auto faces = static_cast<double>(mesh.faces.size());
    const auto surface = surface_of(mesh);
    const double before = allocated_bytes();
    Stopwatch build;
    const Tree tree(library, build.time([&] { return library.bb_tree_surface(surface.get()); }));
    std::printf("| %s | %.0f | %.0f | %.0f |", name, faces, 1e9 * build.seconds / faces,
                (allocated_bytes() - before) / faces);
    if (library.bb_tree_freeze != nullptr) {
        library.bb_tree_freeze(tree);
        GtsPoint p = stack_point({});
        library.bb_tree_point_distance(tree, &p, as_callback(gts_point_triangle_distance), nullptr);
        g_slist_free(library.bb_tree_stabbed(tree, &p));
        g_slist_free(library.bb_tree_point_closest_bboxes(tree, &p));
        std::printf(" %.0f", (allocated_bytes() - before) / faces);
    }
    std::puts(" |");
}

/// 24 * 4^levels faces.
Mesh three_blobs(int levels) {
    const Mesh one = blob(levels);
    return joined(joined(one, moved(one, {3, 0, 0})), moved(one, {0, 3, 0}));
}

void report_scene(const char* layout, std::size_t parts, const Point& site, bool has_floor) {
    Assembly assembly({blob(3), pipe(32, 6), subdivided(cube())}, parts);
    for (Pose& pose : assembly.poses) pose.shift = pose.shift + site;
    for (Point& origin : assembly.rays[0].origins) origin = origin + site;
    std::array<Stopwatch, 3> watches;
    const auto placed = watches[0].time([&] { return std::make_unique<PlacedParts>(assembly); });
    if (has_floor)
        placed->scene.add(Index(box(site - Point{1e4, 1e4, 1}, site + Point{1e4, 1e4, 0})));
    watches[1].time([&] { return placed->scene.clashes(0, on_threads(1)); });
    const RaySet& rays = assembly.rays[0];
    watches[2].time([&] {
        return placed->scene.raycast(gts_bb::rays(rays.origins, rays.directions), on_threads(1));
    });
    const auto count = static_cast<double>(parts);
    std::printf("| %s | %zu | %.0f | %.0f | %.0f | %.0f |\n", layout, parts,
                static_cast<double>(placed->scene.bytes()) / count,
                1e9 * watches[0].seconds / count, 1e9 * watches[1].seconds / count,
                1e9 * watches[2].seconds / static_cast<double>(rays.origins.size()));
}

void report_scenes() {
    std::puts(
        "| Scene | Parts | Bytes a part | Add, ns a part | Clashes, ns a part | A ray, ns "
        "|\n|---|---|---|---|---|---|");
    for (const std::size_t parts : {2'000, 20'000, 200'000}) {
        in_own_process([&] { report_scene("scattered", parts, {}, false); });
        in_own_process([&] { report_scene("on a huge floor", parts, {}, true); });
        in_own_process([&] { report_scene("at map coordinates", parts, {5e5, 5e6, 100}, false); });
    }
    in_own_process([] {
        const Index index(blob(4));
        const double before = peak_bytes();
        const Flags column =
            index.contains_grid(gts_bb::grid({0, 0, -1.5}, {1, 1, 1e-7}, {1, 1, 30'000'000}));
        std::printf("\nA grid of shape (1, 1, 3e7) takes %.2f times the memory of its output.\n\n",
                    (peak_bytes() - before) / static_cast<double>(column.size()));
    });
}

void report_all() {
    report_scenes();
    std::puts(
        "| Index of | Faces | Build | Of that, in the kernel | Refit | Bytes | Peak | Solid | "
        "Bytes with it | Peak with it "
        "|\n|---|---|---|---|---|---|---|---|---|---|");
    for (const int levels : {6, 8})
        in_own_process([&] { report_index("a closed mesh", three_blobs(levels)); });
    in_own_process([] {
        const Mesh half = three_blobs(9);
        report_index("a closed mesh", joined(half, moved(half, {0, 0, 3})));
    });
    in_own_process([] {
        report_index("a closed mesh, and a cube at 1e6",
                     joined(three_blobs(8), moved(cube(), {1e6, 0, 0})));
    });
    in_own_process([] { report_index("a turned pipe", turned(pipe(250'000, 50))); });
    const std::array<std::pair<const char*, Pattern>, 4> patterns{{
        {"identical triangles",
         [](double, double) {
             return Triangle{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
         }},
        {"a fan",
         [](double n, double) {
             return Triangle{{{0, 0, 0}, {1, n, 0}, {1, n + 1, 0}}};
         }},
        {"nested boxes",
         [](double n, double) {
             return Triangle{{{-n, 0, 0}, {0, -n, 0}, {0, 0, -n}}};
         }},
        {"sizes from 1 to 1e-18",
         [](double n, double count) {
             const double size = std::exp2(-60 * n / count);
             return Triangle{{{size, 0, 0}, {0, size, 0}, {0, 0, size}}};
         }},
    }};
    for (const auto& pattern : patterns) {
        for (const std::size_t count : {100'000, 10'000'000}) {
            in_own_process([&] { report_index(pattern.first, soup(pattern.second, count)); });
        }
    }

    std::puts(
        "\n| Classic tree | Faces | Build, ns a face | Bytes a face | Frozen, all queries used "
        "|\n|---|---|---|---|---|");
    for (const int levels : {6, 8}) {
        in_own_process([&] { report_tree("libgts", stock(), three_blobs(levels)); });
        in_own_process([&] { report_tree("gts-bbox", ours(), three_blobs(levels)); });
    }
}

}  // namespace
}  // namespace gts_bbox::bench

int main() try { gts_bbox::bench::report_all(); } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
