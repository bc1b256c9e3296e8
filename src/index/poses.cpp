#include "index/poses.hpp"

#include "index/error.hpp"

namespace gts_bbox {
namespace {

[[noreturn]] void reject(std::size_t row, const char* cause) {
    fail(GTS_BB_ERROR_GEOMETRY, "poses[%zu] is not rigid: it %s", row, cause);
}

bool is_rotation(const Pose& pose) {
    const auto& [x, y, z] = pose.rows;
    return max_norm(Point{norm2(x) - 1, norm2(y) - 1, norm2(z) - 1}) <= Pose::tolerance &&
           max_norm(Point{dot(x, y), dot(y, z), dot(z, x)}) <= Pose::tolerance;
}

}  // namespace

PoseRows::PoseRows(const GtsBBPoses* poses, const Bvh& moved) {
    if (poses == nullptr) return;
    check_size(poses, "poses");
    if (poses->rows != 3 && poses->rows != 4) {
        fail(GTS_BB_ERROR_ARGUMENT, "poses has matrices of %u rows, not 3 or 4", poses->rows);
    }
    if (moved.shape == Shape::box) {
        fail(GTS_BB_ERROR_KIND,
             "other holds boxes, which a pose cannot turn; let it move the index instead");
    }
    matrices_.emplace(poses->matrices, std::size_t{4} * poses->rows, "poses");
    count_ = poses->matrices.count;
    has_last_row_ = poses->rows == 4;
}

const Pose* PoseRows::read(std::size_t row, Pose& storage) const {
    if (!matrices_) return nullptr;
    std::array<double, 16> m{};
    m[15] = 1;
    bool are_in_range = true;
    for (std::size_t i = 0; i < (has_last_row_ ? 16 : 12); ++i) {
        m[i] = matrices_->at(row, i);
        are_in_range &= is_in_range(m[i]);
    }
    if (!are_in_range) reject(row, "has a number that is not finite, or is beyond 1e100");
    storage = {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}},
               {m[3], m[7], m[11]}};
    if (max_norm(Point{m[12], m[13], m[14]}) > Pose::tolerance) {
        reject(row, max_norm(storage.shift) <= Pose::tolerance
                        ? "seems transposed, with the shift in its last row"
                        : "has a last row that is not 0 0 0 1");
    }
    if (!is_rotation(storage) || abs(m[15] - 1) > Pose::tolerance)
        reject(row, "is scaled or sheared");
    if (storage.determinant() < 0) reject(row, "is mirrored");
    return &storage;
}

}  // namespace gts_bbox
