// Usage: bench [Google Benchmark options] MESH.off SUBDIVISIONS ROUNDS
//        bench MESH.off SUBDIVISIONS OUT.gts MOVED.gts
// The second form only writes the mesh and a moved copy, for whole programs to read. The parts of
// the assembly are read from the folder of MESH.off.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <random>

#include "bench/workloads.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::bench {
namespace {

bool all_agree = true;

struct Entry {
    std::string name;
    std::function<void(benchmark::State&)> run;
};

std::map<std::string, std::vector<Entry>> entries_by_workload;

/// A shared machine changes speed within seconds, so the contenders in a round run back to back.
/// Their order varies, since one may warm the caches for the next.
void schedule(int rounds) {
    std::minstd_rand random;
    for (int round = 0; round < rounds; ++round) {
        for (auto& [workload, entries] : entries_by_workload) {
            std::vector<std::reference_wrapper<const Entry>> order(entries.begin(), entries.end());
            std::ranges::shuffle(order, random);
            for (const Entry& entry : order) {
                benchmark::RegisterBenchmark(entry.name.c_str(), std::ref(entry.run))
                    ->UseManualTime()
                    ->Iterations(1);
            }
        }
    }
}

Mesh read_off(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string magic;
    std::size_t vertices = 0;
    std::size_t faces = 0;
    std::size_t ignored = 0;
    file >> magic >> vertices >> faces >> ignored;
    Mesh mesh{std::vector<Point>(vertices), std::vector<test::Face>(faces)};
    for (Point& p : mesh.vertices) file >> p[0] >> p[1] >> p[2];
    for (test::Face& face : mesh.faces) file >> ignored >> face[0] >> face[1] >> face[2];
    if (!file || magic != "OFF")
        g_error("cannot read %s as an OFF file of triangles", path.c_str());
    return mesh;
}

void write_gts(const Mesh& mesh, const char* path) {
    FILE* file = std::fopen(path, "w");
    if (file == nullptr) g_error("cannot write %s", path);
    gts_surface_write(test::surface_of(mesh).get(), file);
    std::fclose(file);
}

}  // namespace

void enter(const std::string& workload, const std::string& contender, std::size_t items,
           double tolerance, const std::function<double(Stopwatch&)>& work) {
    static std::map<std::string, double> first_digests;
    const auto run = [=](benchmark::State& state) {
        while (state.KeepRunning()) {
            Stopwatch watch;
            const double digest = work(watch);
            state.SetIterationTime(watch.seconds / static_cast<double>(items));
            const double expected = first_digests.try_emplace(workload, digest).first->second;
            if (!(abs(digest - expected) <= tolerance * abs(expected))) {
                std::cerr << workload << ": " << contender << " got " << digest << ", not "
                          << expected << "\n";
                all_agree = false;
            }
        }
    };
    entries_by_workload[workload].push_back({workload + "/" + contender, run});
}

}  // namespace gts_bbox::bench

int main(int argc, char** argv) {
    using namespace gts_bbox::bench;
    benchmark::Initialize(&argc, argv);
    if (argc != 4 && argc != 5) {
        g_error("usage: bench MESH.off SUBDIVISIONS (ROUNDS | OUT.gts MOVED.gts)");
    }
    Mesh mesh = read_off(argv[1]);
    for (int i = std::stoi(argv[2]); i > 0; --i) mesh = subdivided(mesh);
    const Scene scene(std::move(mesh));
    if (argc == 5) {
        write_gts(scene.mesh, argv[3]);
        write_gts(scene.shifted, argv[4]);
        return 0;
    }
    std::vector<Mesh> parts;
    for (const char* name : {"elephant.off", "fandisk.off", "knot1.off", "rotor.off"})
        parts.push_back(read_off(std::filesystem::path(argv[1]).replace_filename(name)));
    const Assembly assembly(std::move(parts), 2000);
    const Assembly house = Assembly::house();
    const Scene merged_house = Scene::of(house);
    enter_clashes(assembly);
    enter_rays(assembly);
    enter_rays(house);
    enter_rays(merged_house);
    enter_curves(scene);
    enter_classic(scene);
    enter_index(scene);
    enter_rays(scene);
    enter_collisions(scene);
    enter_grids(scene);
    enter_cliffs(scene);
#ifdef HAVE_FCL
    enter_fcl(scene);
    enter_fcl(assembly);
#endif
#ifdef HAVE_NANOFLANN
    enter_nanoflann(scene);
#endif
#ifdef HAVE_OPENVDB
    enter_openvdb(scene);
#endif
#ifdef HAVE_CGAL
    enter_cgal(scene);
    enter_cgal_curves(scene);
    enter_cgal_union(scene);
    enter_cgal_pairs(scene);
#endif
#ifdef HAVE_EMBREE
    enter_embree(scene);
    enter_embree(assembly);
    enter_embree(house);
    enter_embree(merged_house);
#endif
    schedule(std::stoi(argv[3]));
    benchmark::RunSpecifiedBenchmarks();
    return all_agree ? 0 : 1;
}
