// Awkward inputs, each beside its plain twin. Tests compare their work, and benchmarks their time.
#pragma once

#include <functional>
#include <string>

#include "support/index.hpp"

namespace gts_bbox::test {

using Shared = std::shared_ptr<Index>;

inline Shared shared(Index index) {
    index.options.threads = 1;
    return std::make_shared<Index>(std::move(index));
}

inline Points points_in(const Box3& box, std::size_t count, std::uint64_t seed = 1) {
    Random random(seed);
    Points points(count);
    for (Point& p : points) p = random.in(box);
    return points;
}

/// Runs the queries, on one thread.
using Queries = std::function<void()>;

/// Runs them once, so that what the indexes work out on first use is not counted.
inline Queries warmed(Queries queries) {
    queries();
    return queries;
}

struct Cliff {
    std::string name;
    double limit;  ///< how many times its twin's cost the awkward input may take
    std::function<Queries(bool is_awkward)> prepare;
    bool is_a_matter_of_steps = true;  ///< or only of time
};

/// `scan` is a closed mesh of diagonal 1.
void add_solid_cliffs(std::vector<Cliff>& all, const Mesh& scan, std::size_t rows);
void add_slender_cliffs(std::vector<Cliff>& all);
void add_contact_cliffs(std::vector<Cliff>& all);

/// `scan` is a closed mesh, and `rows` the usual size of a batch.
std::vector<Cliff> cliffs(const Mesh& scan, std::size_t rows);

}  // namespace gts_bbox::test
