#pragma once

#include <optional>

#include "geometry/pose.hpp"
#include "index/arguments.hpp"

namespace gts_bbox {

/// The caller's poses for the primitives of `moved`. Null stands for one row that moves nothing.
class PoseRows {
public:
    PoseRows(const GtsBBPoses* poses, const Bvh& moved);

    [[nodiscard]] std::size_t count() const { return count_; }

    /// Puts the row's pose in `storage` and returns that; or null, if nothing moves. Fails the call
    /// unless the matrix is rigid.
    const Pose* read(std::size_t row, Pose& storage) const;

private:
    std::optional<RealRows> matrices_;
    std::size_t count_ = 1;
    bool has_last_row_ = false;
};

}  // namespace gts_bbox
