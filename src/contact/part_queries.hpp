// Points and rays against one part that lies where it is. A scene answers the same calls.
#pragma once

#include "bvh/query/nearest.hpp"
#include "bvh/query/raycast.hpp"
#include "contact/part.hpp"

namespace gts_bbox {

/// Queries, and room for the match of each and the part that has it.
struct ClosestRun {
    std::span<const ClosestQuery> queries;
    std::span<const Id> skipped;  ///< as many for each query, if that is more than its one
    Match* matches;
    const Part** parts;
};

inline void closest_to_each(const Part& part, const ClosestRun& run) {
    const Bvh& bvh = part.posed.bvh();
    std::fill_n(run.parts, run.queries.size(), &part);
    if (run.skipped.empty()) return closest_to_each(bvh, run.queries, run.matches);
    const std::size_t each = run.skipped.size() / run.queries.size();
    for (std::size_t i = 0; i < run.queries.size(); ++i) {
        run.matches[i] = closest(bvh, {run.queries[i].point, run.queries[i].limit},
                                 {run.skipped.subspan(i * each, each)});
    }
}

inline void for_each_foot(const Part& part, const ClosestRun& run, FootVisitor visit) {
    for_each_foot(part.posed.bvh(), run.queries, run.matches, visit);
}

inline bool contains(const Part& part, const Point& p) {
    return part.holds(p);
}

inline void first_hits(const Part& part, const RayBatch& batch, FirstHit* hits,
                       const Part** parts) {
    std::fill_n(parts, batch.rays.size(), &part);
    first_hits(part.posed.bvh(), part.model->ray_tree_for(batch.rays.size()), batch, hits);
}

}  // namespace gts_bbox
