#include "contact/motion.hpp"

#include <numbers>

#include "contact/tolerances.hpp"
#include "geometry/solid_angle.hpp"

namespace gts_bbox {

// The sine and the cosine are summed from their series.
Pose rotation(const Point& axis, double angle) {
    constexpr double full_turn = 2 * std::numbers::pi;
    const double half =
        (abs(angle) <= full_turn / 2 ? angle : std::remainder(angle, full_turn)) / 2;
    double sine = 1;
    double cosine = 1;
    for (int n = 22; n > 0; n -= 2) {
        sine = 1 - sine * square(half) * (1.0 / (n * (n + 1)));
        cosine = 1 - cosine * square(half) * (1.0 / (n * (n - 1)));
    }
    const auto [x, y, z] = static_cast<std::array<double, 3>>(sine * half * axis);
    const double w = cosine;
    return {{{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
              {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
              {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}},
            {}};
}

namespace {

double farthest_in(const Box3& box) {
    return norm(max(abs(box.low), abs(box.high)));
}

/// Along the axis, and as long as the angle. After Shepperd, "Quaternion from Rotation Matrix"
/// (1978).
Point spin_of(const Pose& turn) {
    const auto& m = turn.rows;
    const Point skew{m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]};
    const double trace = m[0][0] + m[1][1] + m[2][2];
    Point vector = skew;
    double scalar = 1 + trace;
    if (trace < 0) {
        const std::size_t i = largest_axis({m[0][0], m[1][1], m[2][2]});
        for (std::size_t k = 0; k < 3; ++k)
            vector[k] = k == i ? 1 + 2 * m[i][i] - trace : m[i][k] + m[k][i];
        scalar = skew[i];
    }
    return (scalar < 0 ? -2 : 2) * portable_atan2(norm(vector), abs(scalar)) * unit_vector(vector);
}

}  // namespace

std::optional<Motion> Motion::between(const Pose& start, const Pose& end) {
    Motion motion;
    motion.start_ = start;
    motion.velocity = end.shift - start.shift;
    if (start.rows == end.rows) return motion;
    const Inverse inverse(start);
    if (!inverse.is_usable() || end.largest_entry() > 4 * start.largest_entry()) return {};
    const Pose turn = end.after(inverse.pose);
    if (turn.determinant() < 0 || !turn.is_rigid(min(chosen::turn_tolerance * inverse.condition,
                                                     chosen::widest_turn_tolerance)))
        return {};
    motion.spin = spin_of(turn);
    motion.angle = norm(motion.spin);
    motion.rest_ = rotation(unit_vector(motion.spin), -motion.angle).after(end);
    for (std::size_t i = 0; i < 3; ++i) motion.rest_.rows[i] = motion.rest_.rows[i] - start.rows[i];
    motion.drift = motion.rest_.stretch();
    return motion;
}

Pose Motion::at(double t) const {
    Pose pose = start_;
    for (std::size_t i = 0; i < 3; ++i) pose.rows[i] = pose.rows[i] + t * rest_.rows[i];
    if (angle > 0) pose = rotation((1 / angle) * spin, t * angle).after(pose);
    pose.shift = start_.shift + t * velocity;
    return pose;
}

double Motion::top_speed(const Box3& box) const {
    return (norm(velocity) + (angle * start_.stretch() + 5 * drift) * farthest_in(box)) *
           derived::reach_growth;
}

// An arc leaves its chord by at most its radius times the square of its angle over 8.
double Motion::bulge(const Box3& box) const {
    return farthest_in(box) *
           ((start_.stretch() + drift) * (square(angle) / 8 + derived::arc_error) + 2 * drift);
}

Box3 Motion::swept(const Box3& box) const {
    Box3 whole = at(0).move(box);
    whole.widen(at(1).move(box));
    return grown(whole, bulge(box));
}

}  // namespace gts_bbox
