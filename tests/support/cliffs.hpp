// Awkward inputs, each beside its plain twin. Tests compare their work, and benchmarks their time.
#pragma once

#include <functional>
#include <string>

#include "support/mesh.hpp"

namespace gts_bbox::test {

/// Runs the queries, on one thread.
using Queries = std::function<void()>;

struct Cliff {
    std::string name;
    double limit;  ///< how many times its twin's cost the awkward input may take
    std::function<Queries(bool is_awkward)> prepare;
    bool is_a_matter_of_steps = true;  ///< or only of time
};

/// `scan` is a closed mesh, and `rows` the usual size of a batch.
std::vector<Cliff> cliffs(const Mesh& scan, std::size_t rows);

}  // namespace gts_bbox::test
