#include "index/poses.hpp"

#include "index/error.hpp"

namespace gts_bbox {

void for_each_checked(std::size_t count, const Call& call, FunctionRef<void(std::size_t)> read,
                      FunctionRef<void(std::size_t)> answer) {
    constexpr std::size_t poses_per_run = 4;
    // Ahead of the threads, so that the first bad row is the one named.
    for (std::size_t row = 0; count > poses_per_run && row < count; ++row) {
        spend_in_turn(row);
        read(row);
    }
    parallel_for(count, poses_per_run, call.execution(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) answer(row);
    });
}

void check_as_many_ends(std::size_t starts, std::size_t ends) {
    if (starts != ends)
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu starts, but %zu ends", starts, ends);
}

PoseRows::PoseRows(const GtsBBPoses* poses, const Bvh& moved, const char* name)
    : moved_(moved), name_(name) {
    if (poses == nullptr) return;
    const GtsBBPoses& own = read_sized(*poses, name);
    if (own.rows != 3 && own.rows != 4)
        fail(GTS_BB_ERROR_ARGUMENT, "%s has matrices of %u rows, not 3 or 4", name, own.rows);
    if (moved.shape == Shape::box)
        fail(GTS_BB_ERROR_KIND,
             "other holds boxes, which a pose cannot turn; let it move the index instead");
    matrices_.emplace(own.matrices, std::size_t{4} * own.rows, name);
    count_ = own.matrices.count;
    has_last_row_ = own.rows == 4;
}

void PoseRows::reject(std::size_t row, const char* cause) const {
    fail(GTS_BB_ERROR_GEOMETRY, "%s[%zu] %s", name_, row, cause);
}

const Pose* PoseRows::read(std::size_t row, Pose& storage, const Bvh& moved) const {
    if (!matrices_) return nullptr;
    const auto in_range = [&](std::size_t column) {
        const double value = matrices_->at(row, column);
        if (!is_in_range(value)) reject(row, "has a number that is not finite, or is beyond 1e100");
        return value;
    };
    for (std::size_t i = 0; i < 3; ++i) {
        storage.rows[i] = {in_range(4 * i), in_range(4 * i + 1), in_range(4 * i + 2)};
        storage.shift[i] = in_range(4 * i + 3);
    }
    if (has_last_row_) {
        const Point below{in_range(12), in_range(13), in_range(14)};
        const double corner = in_range(15);
        const bool has_shift_below = max_norm(below) > chosen::rotation_tolerance;
        if (has_shift_below && max_norm(storage.shift) <= chosen::rotation_tolerance)
            reject(row, "seems transposed, with the shift in its last row");
        if (has_shift_below || abs(corner - 1) > chosen::rotation_tolerance)
            reject(row, "has a last row that is not 0 0 0 1");
    }
    if (storage.is_rigid()) return &storage;
    if (orientation({}, storage.rows[0], storage.rows[1], storage.rows[2]) == 0)
        reject(row, "is singular");
    if (Posed(moved, &storage).magnitude() > 3 * max_coordinate)
        reject(row, "moves the vertices beyond 1e100");
    return &storage;
}

const Pose* PoseRows::read_only_one(Pose& storage) const {
    if (count_ != 1) fail(GTS_BB_ERROR_ARGUMENT, "pose has %zu matrices, not one", count_);
    return read(0, storage);
}

void PoseRows::for_each(const Call& call,
                        FunctionRef<void(std::size_t, const Pose*)> answer) const {
    Pose storage;
    for_each_checked(
        count_, call, [&](std::size_t row) { read(row, storage); },
        [&](std::size_t row) {
            Pose own;
            answer(row, read(row, own));
        });
}

MotionRows::MotionRows(const GtsBBPoses* starts, const GtsBBPoses* ends, const Bvh& moved)
    : starts_(&required(starts, "starts"), moved, "starts"),
      ends_(&required(ends, "ends"), moved, "ends") {
    check_as_many_ends(starts_.count(), ends_.count());
}

Motion MotionRows::read(std::size_t row) const {
    Pose start;
    Pose end;
    const std::optional<Motion> motion =
        Motion::between(*starts_.read(row, start), *ends_.read(row, end));
    if (!motion)
        fail(GTS_BB_ERROR_GEOMETRY,
             "starts[%zu] and ends[%zu] differ in scale, shear or mirroring, and not just by a "
             "turn and a shift",
             row, row);
    return *motion;
}

void MotionRows::for_each(const Call& call,
                          FunctionRef<void(std::size_t, const Motion&)> answer) const {
    for_each_checked(
        count(), call, [&](std::size_t row) { std::ignore = read(row); },
        [&](std::size_t row) { answer(row, read(row)); });
}

}  // namespace gts_bbox
