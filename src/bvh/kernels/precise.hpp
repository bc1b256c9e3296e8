// The bounds of a node's children in double lanes, and in the caller's units. They serve nodes that
// have precise bounds, and any node that is seen from afar or from another tree.
#pragma once

#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// Reads a row of a node: a value for each child.
struct EachChild {
    Double8 operator()(const float* row) const { return Double8::widen(row); }
    Double8 operator()(const double* row) const { return Double8::load(row); }
};

/// Reads one child's value from a row.
struct OneChild {
    std::size_t lane;

    template <class T>
    double operator()(const T* row) const {
        return row[lane];
    }
};

template <class Read>
using ValueOf = decltype(std::declval<Read>()(static_cast<const double*>(nullptr)));

template <class Read, class Stored>
Vec3<ValueOf<Read>> read_vector(Read read, const Stored (&rows)[3][node_width]) {
    return {read(rows[0]), read(rows[1]), read(rows[2])};
}

template <class T>
struct AlignedBox {
    Vec3<T> centre;  ///< from the viewpoint
    Vec3<T> half_size;
};

template <class Read, class T = ValueOf<Read>>
AlignedBox<T> aligned_boxes(const Bvh& bvh, const Node& node, const Point& viewpoint, Read read) {
    if (node.has_precise_bounds()) {
        const PreciseBoxes& boxes = bvh.precise_boxes[node.precise];
        return {read_vector(read, boxes.centre) - vec_cast<T>(viewpoint),
                read_vector(read, boxes.half_size)};
    }
    const T unit(bvh.frame.unit());
    const T margin(derived::float_margin / 4);
    return {unit * read_vector(read, node.centre) + vec_cast<T>(bvh.frame.centre - viewpoint),
            unit * (read_vector(read, node.half_size) + Vec3<T>{margin, margin, margin})};
}

template <class T>
struct OrientedBox {
    std::array<Vec3<T>, 3> axes;
    Vec3<T> offset;  ///< on each axis, from the centre of the aligned box
    Vec3<T> half_size;

    /// The components of `v` along the axes.
    [[nodiscard]] Vec3<T> turned(const Vec3<T>& v) const {
        return {fused_dot(v, axes[0]), fused_dot(v, axes[1]), fused_dot(v, axes[2])};
    }
};

/// For a node with precise bounds, of a shape that has them.
template <class Read, class T = ValueOf<Read>>
OrientedBox<T> oriented_boxes(const Bvh& bvh, const Node& node, Read read) {
    const OrientedBoxes& boxes = bvh.oriented_boxes[node.precise];
    const Vec3<T> along = read_vector(read, boxes.along);
    const Vec3<T> normal = read_vector(read, boxes.normal);
    return {{along, cross(normal, along), normal},
            read_vector(read, boxes.offset),
            read_vector(read, boxes.half_size)};
}

template <class T>
struct Disc {
    Vec3<T> normal;  ///< of length 1 to float precision; or 0 for a ball
    T offset;
    T half_thickness;
    T radius;
};

/// For a node of triangles.
template <class Read, class T = ValueOf<Read>>
Disc<T> discs(const Bvh& bvh, const Node& node, Read read) {
    const T unit(bvh.frame.unit());
    const T margin(derived::float_margin / 2);
    return {read_vector(read, node.normal), unit * read(node.offset),
            unit * (read(node.half_thickness) + margin), unit * (read(node.radius) + margin)};
}

template <class T>
T sum_of_sizes(const Vec3<T>& v) {
    return abs(v[0]) + abs(v[1]) + abs(v[2]);
}

}  // namespace gts_bbox::GTS_BBOX_ISA
