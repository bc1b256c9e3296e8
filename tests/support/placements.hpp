// The places and the precisions in which people's meshes come.
#pragma once

#include "support/shapes.hpp"

namespace gts_bbox::test {

inline constexpr Point on_the_map{5e5, 5e6, 0};

struct Placement {
    const char* name;
    Pose pose;
    double scale = 1;
    bool is_in_floats = false;
    double error = 1e-12;  ///< of a length in a shape of size 10, before the scale

    Mesh operator()(const Mesh& mesh) const {
        const Mesh placed = posed(moved(mesh, {}, scale), pose);
        return is_in_floats ? in_floats(placed) : placed;
    }
    Point operator()(const Point& p) const { return pose.move(scale * p); }
    std::vector<Point> operator()(std::vector<Point> points) const {
        for (Point& p : points) p = (*this)(p);
        return points;
    }
};

inline std::array<Placement, 7> placements(Random& random) {
    const auto turn = any_rotation(random.bits()).rows;
    return {{{"as it is", Pose::identity()},
             {"turned", {turn, {}}},
             {"turned, in floats", {turn, {3, 3, 3}}, 1, true, 1e-4},
             {"turned, in millimetres and floats", {turn, {}}, 1000, true, 1e-4},
             {"tiny", {turn, {}}, 1e-30},
             {"on the map", shifted_by(on_the_map), 1, false, 1e-7},
             {"turned, on the map", {turn, on_the_map}, 1, false, 1e-6}}};
}

}  // namespace gts_bbox::test
