// Our own entries: the index on one thread and on two, and an earlier release.
#pragma once

#include <dlfcn.h>

#include <gts-bbox/scene.hpp>
#include <numeric>

#include "bench/workloads.hpp"
#include "support/index.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::bench {

inline gts_bb::Options on_threads(std::uint32_t threads) {
    gts_bb::Options options;
    options.threads = threads;
    return options;
}

double sum_of_finite(const auto& values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, auto x) { return sum + (std::isfinite(x) ? x : 0); });
}

struct PlacedParts {
    explicit PlacedParts(const Assembly& assembly)
        : indexes(assembly.meshes.begin(), assembly.meshes.end()) {
        for (std::size_t part = 0; part < assembly.poses.size(); ++part)
            scene.add(indexes[assembly.kind_of(part)], test::PoseArray({assembly.poses[part]}));
    }

    std::vector<test::Index> indexes;
    gts_bb::Scene scene;
};

struct Contender {
    std::string name;
    gts_bb::Options options;
    void* library;  ///< null for this build
    std::function<GtsBBIndex&()> index;

    /// Call it as `GTS_BBOX_FUNCTION(contender, name)`.
    template <class Function>
    Function* function(Function* own, const char* symbol) const {
        return library == nullptr ? own : reinterpret_cast<Function*>(dlsym(library, symbol));
    }

    /// Times `query(index, options, results)`, and takes the sum of the finite results as its
    /// digest.
    template <class Result = double, class Query>
    void enter(const std::string& workload, std::size_t count, double tolerance, Query query,
               std::size_t width = 1) const {
        bench::enter(workload, name, count, tolerance, [=, self = *this](Stopwatch& watch) {
            const GtsBBIndex* built = &self.index();
            std::vector<Result> results(count * width);
            test::check(watch.time([&] { return query(built, &self.options, results.data()); }));
            return sum_of_finite(results);
        });
    }
};

#define GTS_BBOX_FUNCTION(contender, name) \
    (contender).function(gts_bb_index_##name, "gts_bb_index_" #name)

/// The third is there if GTS_BBOX_RELEASED names its library. Their indexes last until the program
/// ends.
inline std::vector<Contender> contenders(const Mesh& mesh) {
    std::vector<Contender> all{{"index", on_threads(1), nullptr, {}},
                               {"index_2_threads", on_threads(2), nullptr, {}}};
    if (const char* path = std::getenv("GTS_BBOX_RELEASED")) {
        all.push_back({"released", on_threads(1), dlopen(path, RTLD_NOW | RTLD_LOCAL), {}});
        if (all.back().library == nullptr) throw std::runtime_error(dlerror());
    }
    for (Contender& contender : all) {
        contender.index = on_demand([contender, &mesh] {
            GtsBBIndex* made = nullptr;
            GTS_BBOX_FUNCTION(contender, new_triangles)
            (test::Rows(mesh.vertices), test::Rows(mesh.faces), nullptr, &made);
            GTS_BBOX_FUNCTION(contender, is_closed)(made, nullptr);
            return made;
        });
    }
    return all;
}

}  // namespace gts_bbox::bench
