#pragma once

#include <optional>

#include "bvh/posed.hpp"
#include "contact/motion.hpp"
#include "index/call.hpp"

namespace gts_bbox {

/// Calls `answer(row)` for each row, from several threads. `read(row)` fails the call for a bad
/// row.
void for_each_checked(std::size_t count, const Call& call, FunctionRef<void(std::size_t)> read,
                      FunctionRef<void(std::size_t)> answer);

void check_as_many_ends(std::size_t starts, std::size_t ends);

/// The caller's poses. Null stands for one row that moves nothing.
class PoseRows {
public:
    /// For the primitives of `moved`, or of whatever each row is read for.
    PoseRows(const GtsBBPoses* poses, const Bvh& moved, const char* name = "poses");

    [[nodiscard]] std::size_t count() const { return count_; }

    /// Puts the row's pose in `storage` and returns that; or null, if nothing moves. Fails the call
    /// if the matrix is bad.
    const Pose* read(std::size_t row, Pose& storage) const { return read(row, storage, moved_); }
    const Pose* read(std::size_t row, Pose& storage, const Bvh& moved) const;
    /// Fails the call unless there is one row.
    const Pose* read_only_one(Pose& storage) const;

    /// Calls `answer(row, pose)` for each row, from several threads.
    void for_each(const Call& call, FunctionRef<void(std::size_t, const Pose*)> answer) const;

private:
    [[noreturn]] void reject(std::size_t row, const char* cause) const;

    const Bvh& moved_;
    const char* name_;
    std::optional<RealRows> matrices_;
    std::size_t count_ = 1;
    bool has_last_row_ = false;
};

/// The caller's paths, each from a start to an end.
class MotionRows {
public:
    MotionRows(const GtsBBPoses* starts, const GtsBBPoses* ends, const Bvh& moved);

    [[nodiscard]] std::size_t count() const { return starts_.count(); }

    /// Calls `answer(row, motion)` for each row, from several threads.
    void for_each(const Call& call, FunctionRef<void(std::size_t, const Motion&)> answer) const;

private:
    [[nodiscard]] Motion read(std::size_t row) const;

    PoseRows starts_;
    PoseRows ends_;
};

}  // namespace gts_bbox
