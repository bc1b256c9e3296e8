#include "geometry/pose.hpp"

namespace gts_bbox {

Inverse::Inverse(const Pose& forward) {
    const double size = forward.largest_entry();
    const Pose unit = forward.normalised();
    const double determinant = unit.determinant();
    if (size < 1e-40 || size > 1e40 || abs(determinant) < 0x1p-24) return;
    const Pose cofactors = unit.cofactors();
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j)
            pose.rows[i][j] = cofactors.rows[j][i] / (determinant * size);
    }
    pose.shift = -1.0 * pose.turn(forward.shift);
    stretch = pose.stretch() * (1 + 0x1p-46 / abs(determinant));
    condition = stretch * forward.stretch();
}

}  // namespace gts_bbox
