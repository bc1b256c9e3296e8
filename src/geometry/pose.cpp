#include "geometry/pose.hpp"

#include <algorithm>

namespace gts_bbox {

[[gnu::flatten]] Box3 Pose::move(const Box3& box) const {
    const double room =
        derived::move_error * (3 * largest_entry() * magnitude(box) + max_norm(shift)) +
        derived::least_square;
    const Point centre = move(centre_of(box));
    return grown({centre, centre},
                 turn_half_size(0.5 * (box.high - box.low)) + Point{room, room, room});
}

Inverse::Inverse(const Pose& forward) {
    const double size = forward.largest_entry();
    if (size < 1e-40 || size > 1e40) return;
    // Columns are brought to one size first, since a scale along each own axis is harmless.
    const Point sizes = max(max(abs(forward.rows[0]), abs(forward.rows[1])), abs(forward.rows[2]));
    if (std::ranges::min(sizes) < 0x1p-24 * size) return;
    Pose unit{};
    for (std::size_t i = 0; i < 9; ++i)
        unit.rows[i / 3][i % 3] = forward.rows[i / 3][i % 3] / sizes[i % 3];
    const double determinant = unit.determinant();
    if (abs(determinant) < 0x1p-24) return;
    const Pose cofactors = unit.cofactors();
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j)
            pose.rows[i][j] = cofactors.rows[j][i] / (determinant * sizes[i]);
    }
    pose.shift = -1.0 * pose.turn(forward.shift);
    stretch = pose.stretch() * (1 + 0x1p-46 / abs(determinant));
    condition = stretch * forward.stretch();
}

}  // namespace gts_bbox
