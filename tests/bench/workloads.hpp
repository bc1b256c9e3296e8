// The inputs that every contender gets, and how a contender enters the race.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "support/mesh.hpp"

namespace gts_bbox::bench {

using test::Mesh;

struct Scene {
    explicit Scene(Mesh source);

    Mesh mesh;
    Mesh shifted;  ///< by 1/200 of the diagonal
    double diagonal;
    std::vector<Point> volume;      ///< uniform in the mesh's box grown by 10% a side
    std::vector<Point> near;        ///< vertices moved by up to 1% of the diagonal on each axis
    std::vector<Point> directions;  ///< from each volume point to another
};

/// Adds up the time spent in `time`.
class Stopwatch {
public:
    template <class Work>
    auto time(Work work) {
        const auto start = std::chrono::steady_clock::now();
        auto result = work();
        seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return result;
    }

    double seconds = 0;
};

/// The work times its own essential part, and returns a digest of its answers, such as their sum.
/// Contenders in one workload must agree on that within `tolerance`, relatively.
void enter(const std::string& workload, const std::string& contender, std::size_t items,
           double tolerance, const std::function<double(Stopwatch&)>& work);

/// A value that is made on first use, so that a filtered run sets up only what it needs.
template <class Make>
auto on_demand(Make make) {
    auto value = std::make_shared<decltype(make())>();
    return [=]() -> auto& {
        if (!*value) *value = make();
        return **value;
    };
}

void enter_classic(const Scene& scene);
void enter_index(const Scene& scene);
void enter_cliffs(const Scene& scene);
void enter_cgal(const Scene& scene);
void enter_embree(const Scene& scene);

}  // namespace gts_bbox::bench
