// Filling the packets and computing the bounds. The bounds enclose the corners as rounded to local
// floats; queries allow for that rounding with `derived::float_margin`.
#include "bvh/kernels/lanes.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

/// The bounds of one child in each lane.
struct ChildBounds {
    Vec3<Float8> centre;
    Vec3<Float8> half_size;
    Vec3<Float8> normal{};
    Float8 offset{0};
    Float8 half_thickness{0};
    Float8 radius{0};

    ChildBounds(const Vec3<Float8>& low, const Vec3<Float8>& high)
        : centre(Float8(0.5F) * (low + high)),
          half_size(Float8(1 + derived::float_growth) * max(high - centre, centre - low)) {}

    explicit ChildBounds(const Node& node)
        : centre(load(node.centre)),
          half_size(load(node.half_size)),
          normal(load(node.normal)),
          offset(Float8::load(node.offset)),
          half_thickness(Float8::load(node.half_thickness)),
          radius(Float8::load(node.radius)) {}

    /// Any direction gives a correct disc. The mean normal gives a thin one.
    void set_normal(const Vec3<Float8>& direction) {
        const Float8 shortest(derived::least_normal_square);
        const Float8 length2 = norm2(direction);
        normal = select(length2 > shortest, Float8(1) / sqrt(max(length2, shortest)), Float8(0)) *
                 direction;
    }

    void set_disc(Float8 bottom, Float8 top, Float8 reach) {
        const Float8 allowance =
            Float8(derived::float_growth) * (half_size[0] + half_size[1] + half_size[2]);
        offset = Float8(0.5F) * (bottom + top);
        half_thickness = Float8(0.5F) * (top - bottom) + allowance;
        radius = reach + allowance;
    }

    /// The squared length of the part of `vector` that is across the normal, rounded up.
    [[nodiscard]] Float8 across2(const Vec3<Float8>& vector) const {
        return max(norm2(vector) * Float8(1 + derived::float_growth) - square(dot(vector, normal)),
                   Float8(0));
    }

    /// Calls `write(value, row)` with each value and the row of `node` where it belongs.
    template <class Write>
    void write_to(Node& node, Write write) const {
        for (std::size_t k = 0; k < 3; ++k) {
            write(centre[k], node.centre[k]);
            write(half_size[k], node.half_size[k]);
            write(normal[k], node.normal[k]);
        }
        write(offset, node.offset);
        write(half_thickness, node.half_thickness);
        write(radius, node.radius);
    }
};

/// So that the normals of a mesh without consistent orientation do not cancel.
inline Vec3<Float8> turned_toward(const Vec3<Float8>& reference, const Vec3<Float8>& normal) {
    return select(dot(normal, reference) < Float8(0), Float8(-1), Float8(1)) * normal;
}

/// The corners of eight packets as local floats: by corner, axis, packet and lane.
template <Shape shape>
using LocalCorners = float[corner_count(shape)][3][node_width][packet_width];

template <Shape shape>
ChildBounds bound_packets(const LocalCorners<shape>& local) {
    constexpr std::size_t corners = corner_count(shape);
    Vec3<Float8> points[packet_width * corners];
    Vec3<Float8> low = vec_cast<Float8>(Vec3<float>{2, 2, 2});
    Vec3<Float8> high = Float8(-1) * low;
    for (std::size_t i = 0; i < packet_width * corners; ++i) {
        const auto along = [&](std::size_t k) {
            return Float8::generate(
                [&](std::size_t packet) { return local[i % corners][k][packet][i / corners]; });
        };
        points[i] = {along(0), along(1), along(2)};
        low = min(low, points[i]);
        high = max(high, points[i]);
    }
    ChildBounds bounds(low, high);
    if constexpr (shape == Shape::triangle) {
        Vec3<Float8> area{};
        for (std::size_t i = 0; i < packet_width * corners; i += corners) {
            area = area +
                   turned_toward(area, cross(points[i + 1] - points[i], points[i + 2] - points[i]));
        }
        bounds.set_normal(area);
        Float8 bottom(4);
        Float8 top(-4);
        Float8 reach2(0);
        for (const Vec3<Float8>& point : points) {
            const Vec3<Float8> from_centre = point - bounds.centre;
            bottom = min(bottom, dot(from_centre, bounds.normal));
            top = max(top, dot(from_centre, bounds.normal));
            reach2 = max(reach2, bounds.across2(from_centre));
        }
        bounds.set_disc(bottom, top, sqrt(reach2));
    }
    return bounds;
}

/// The bounds around all children of a node, in every lane. It also notes how they lie.
template <Shape shape>
ChildBounds bound_node(Node& node) {
    const ChildBounds parts(node);
    const auto is_used = Float8::Mask::from_bits(node.used_lanes);
    const auto least = [&](Float8 x) { return min_of_lanes(select(is_used, x, Float8(4))); };
    const auto most = [&](Float8 x) { return max_of_lanes(select(is_used, x, Float8(-4))); };
    const auto sum = [&](Float8 x) { return sum_of_lanes(select(is_used, x, Float8(0))); };

    const Float8 step(derived::outward_step);
    const Vec3<Float8> low = parts.centre - parts.half_size;
    const Vec3<Float8> high = parts.centre + parts.half_size;
    ChildBounds whole({least(low[0]) - step, least(low[1]) - step, least(low[2]) - step},
                      {most(high[0]) + step, most(high[1]) + step, most(high[2]) + step});
    // One small subtree among large ones is entered too often, but that costs only a step.
    const unsigned small =
        (max_norm(parts.half_size) < Float8(tuned::smallest_plain_size)).bits() & node.used_lanes;
    node.has_small_children =
        small == node.used_lanes || (small != 0 && std::popcount(small & inner_lanes(node)) > 1);
    node.crowding = (sum(box_area(parts.half_size)) / box_area(whole.half_size))[0];
    if constexpr (shape == Shape::triangle) {
        const Vec3<float> first{node.normal[0][0], node.normal[1][0], node.normal[2][0]};
        const Vec3<Float8> area =
            square(parts.radius) * turned_toward(vec_cast<Float8>(first), parts.normal);
        whole.set_normal({sum(area[0]), sum(area[1]), sum(area[2])});

        // A part lies within both its box and its disc, so the tighter of the two counts.
        const Vec3<Float8> to_box = parts.centre - whole.centre;
        const Float8 box_height = dot(to_box, whole.normal);
        const Float8 box_extent = dot(parts.half_size, abs(whole.normal));
        const Vec3<Float8> to_disc = to_box + parts.offset * parts.normal;
        const Float8 disc_height = dot(to_disc, whole.normal);
        const Float8 cosine = abs(dot(parts.normal, whole.normal));
        const Float8 sine = sqrt(Float8(1 + derived::float_growth) - square(cosine));
        const Float8 disc_extent = cosine * parts.half_thickness + sine * parts.radius;
        const Float8 disc_reach = sqrt(whole.across2(to_disc)) +
                                  sqrt(square(parts.radius) + square(parts.half_thickness));
        // The disc's slab bounds it along its own normal, and the box along the rest of ours. That
        // is the tightest for long or parallel parts.
        const Float8 along = dot(parts.normal, whole.normal);
        const Float8 slab_extent = cosine * parts.half_thickness +
                                   dot(parts.half_size, abs(whole.normal - along * parts.normal));
        const Float8 extent = min(disc_extent, slab_extent);
        whole.set_disc(least(max(box_height - box_extent, disc_height - extent)),
                       most(min(box_height + box_extent, disc_height + extent)),
                       most(min(norm(abs(to_box) + parts.half_size), disc_reach)));
    }
    return whole;
}

template <Shape shape, class Real>
void fill_packet(Bvh& bvh, const Frame& frame, std::size_t packet, const Coordinates& vertices,
                 const std::uint32_t* slot_vertices, LocalCorners<shape>& local,
                 std::size_t child) {
    constexpr std::size_t corners = corner_count(shape);
    std::uint32_t consecutive[packet_width * corners];
    const std::uint32_t* numbers = consecutive;
    if (slot_vertices != nullptr) {
        numbers = slot_vertices + packet * packet_width * corners;
    } else {
        for (std::size_t i = 0; i < packet_width * corners; ++i) {
            consecutive[i] =
                (bvh.ids[slot_of(packet, i / corners)] & ~padding_flag) * corners + i % corners;
        }
    }
    CornerLanes* const target = &bvh.corners[packet * corners];
#pragma GCC unroll 3
    for (std::size_t which = 0; which < corners; ++which) {
        const auto vertex = [&](unsigned lane) {
            return vertices.read<Real>(numbers[lane * corners + which]);
        };
        const Point points[packet_width] = {vertex(0), vertex(1), vertex(2), vertex(3)};
#pragma GCC unroll 3
        for (std::size_t k = 0; k < 3; ++k) {
            const auto world = Double4::generate([&](std::size_t lane) { return points[lane][k]; });
            world.store(target[which].xyz[k]);
            narrow(Double4(frame.scale) * (world - Double4(frame.centre[k])))
                .store(local[which][k][child]);
        }
    }
}

template <Shape shape>
[[gnu::noinline, gnu::flatten]] void bound_inner_children(Bvh& bvh, Node& node, Child first_ready) {
    for (unsigned lanes = inner_lanes(node); lanes != 0;) {
        const unsigned lane = pop_lowest(lanes);
        if (node.children[lane] < first_ready) continue;
        bound_node<shape>(bvh.nodes[node.children[lane]])
            .write_to(node, [&](Float8 value, float* row) { row[lane] = value[0]; });
    }
    if (node.place == no_place) bound_node<shape>(node);
}

template <Shape shape, class Real>
[[gnu::noinline, gnu::flatten]] void fit_nodes(Bvh& bvh, Coordinates vertices,
                                               const std::uint32_t* slot_vertices, Child begin,
                                               Child end) {
    if constexpr (shape != Shape::box) vertices.is_paired = false;  // as it is, but now known
    const Frame frame = bvh.frame;
    LocalCorners<shape> local = {};
    for (Node& node : std::span(&bvh.nodes[begin], end - begin)) {
        node.kind = NodeKind::plain;
        for (unsigned lanes = node.used_lanes & ~inner_lanes(node); lanes != 0;) {
            const unsigned lane = pop_lowest(lanes);
            fill_packet<shape, Real>(bvh, frame, packet_of(node.children[lane]), vertices,
                                     slot_vertices, local, lane);
        }
        // This also fills the spare lanes, with the bounds of some earlier packet.
        bound_packets<shape>(local).write_to(node,
                                             [](Float8 value, float* row) { value.store(row); });
        if (inner_lanes(node) != 0 || node.place == no_place)
            bound_inner_children<shape>(bvh, node, begin);
    }
}

[[gnu::flatten]] void fit_nodes(Bvh& bvh, const Coordinates& vertices,
                                const std::uint32_t* slot_vertices, Child begin, Child end) {
    with_shape(bvh.shape, [&]<Shape shape>() {
        (vertices.is_float ? fit_nodes<shape, float>
                           : fit_nodes<shape, double>)(bvh, vertices, slot_vertices, begin, end);
    });
}

[[gnu::flatten]] void refit_inner_children(Bvh& bvh, Node& node) {
    with_shape(bvh.shape, [&]<Shape shape>() { bound_inner_children<shape>(bvh, node, 0); });
}

}  // namespace gts_bbox::GTS_BBOX_ISA
