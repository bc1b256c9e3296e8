// Trees of triangles in poses, under one more tree that rays search.
#pragma once

#include "bvh/ray_tree.hpp"
#include "geometry/pose.hpp"

namespace gts_bbox {

/// A tree in a pose, as a ray needs it.
struct Instance {
    /// The columns of the inverse pose, each with its last number twice.
    alignas(32) double way_back[4][4];
    const Bvh* bvh;
    const RayTree* tree;  ///< only rays that take turns need it
    const Pose* pose;
    /// A ray's way back is off by this, times the sum of `magnitude` and that of its origin. It is
    /// infinite if the pose has no usable inverse.
    double slack;
    double magnitude;
    int handedness;  ///< -1 if the pose mirrors, and otherwise 1

    /// Of the way back of a ray whose origin has that magnitude.
    template <class T>
    [[nodiscard]] T thickness(const T& origin) const {
        return T(2) * (T(slack) * (origin + T(magnitude)) + T(derived::least_length));
    }
};

struct Instances {
    /// `corners` has the low and the high corner of the box around each.
    Instances(std::span<const Instance> given, std::span<const Point> corners);

    [[nodiscard]] std::size_t bytes() const {
        return top.bytes() + top_tree.bytes() + by_packet.bytes();
    }
    /// Its position among those given.
    [[nodiscard]] Id id_of(const Instance& instance) const {
        return top.ids[slot_of(&instance - by_packet.begin(), 0)];
    }

    /// Each of its packets stands for one instance, and has no corners.
    Bvh top;
    RayTree top_tree;
    Buffer<Instance> by_packet;
    std::size_t packets = 0;  ///< of triangles, in all instances together
};

}  // namespace gts_bbox
