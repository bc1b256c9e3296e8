#include "bvh/build/refittable.hpp"

#include <algorithm>
#include <vector>

#include "bvh/build/fit.hpp"
#include "bvh/build/sah.hpp"
#include "runtime/team.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Queries then take up to about twice as long as on a new tree.
constexpr double worst_decay = 1.5;

}  // namespace

RefittableBvh::RefittableBvh(const Primitives& primitives, std::size_t row_count,
                             const Box3& bounds, const Execution& execution) {
    own_.bvh.shape = primitives.shape;
    own_.row_count = row_count;
    if (primitives.indices != nullptr || primitives.count == 0) {
        // Bytes are set without being read, which is several times faster than setting bits.
        std::vector<std::uint8_t> is_used(row_count);
        for (const std::uint32_t vertex :
             std::span(primitives.indices, primitives.count * corner_count(primitives.shape)))
            is_used[vertex] = 1;
        if (const std::size_t unused = std::ranges::count(is_used, 0); unused > 0) {
            own_.unused_rows = Buffer<std::uint32_t>(unused);
            own_.unused_vertices = Buffer<Point>(unused);
            for (std::size_t row = 0, place = 0; row < row_count; ++row) {
                if (is_used[row] == 0) own_.unused_rows[place++] = row;
            }
        }
    }
    const Box3 in_use = bounds_in_use(primitives.vertices, bounds);
    if (primitives.count > 0) build(primitives, in_use, execution);
}

Bvh RefittableBvh::over(Shape shape, std::span<const Point> corners, const Execution& execution) {
    Box3 bounds = Box3::empty();
    for (const Point& corner : corners) bounds.widen(corner);
    const Primitives primitives{shape, corners.size() / corner_count(shape),
                                Coordinates::of(corners.data())};
    return std::move(RefittableBvh(primitives, corners.size(), bounds, execution).own_.bvh);
}

Box3 RefittableBvh::bounds_in_use(const Coordinates& vertices, const Box3& of_all) {
    if (own_.unused_rows.empty()) return of_all;
    Box3 bounds = Box3::empty();
    for (std::size_t row = 0, place = 0; row < own_.row_count; ++row) {
        spend_in_turn(row);
        if (place < own_.unused_rows.size() && own_.unused_rows[place] == row) {
            own_.unused_vertices[place++] = vertices[row];
        } else {
            bounds.widen(vertices[row]);
        }
    }
    return bounds;
}

void RefittableBvh::copy_coordinates(double* coordinates) const {
    const auto put = [&](std::size_t row, const Point& p) {
        std::ranges::copy(p, coordinates + 3 * row);
    };
    const std::size_t corners = corner_count(own_.bvh.shape);
    for (Slot slot = 0; slot < own_.bvh.ids.size(); ++slot) {
        spend_in_turn(slot);
        for (std::size_t i = 0; i < corners && !own_.bvh.is_padding(slot); ++i)
            put(own_.slot_vertices.empty() ? own_.bvh.ids[slot] * corners + i
                                           : own_.slot_vertices[slot * corners + i],
                own_.bvh.corner(slot, i));
    }
    for (std::size_t i = 0; i < own_.unused_rows.size(); ++i)
        put(own_.unused_rows[i], own_.unused_vertices[i]);
}

Buffer<std::uint32_t> RefittableBvh::indices() const {
    if (own_.slot_vertices.empty()) return {};
    const std::size_t corners = corner_count(own_.bvh.shape);
    Buffer<std::uint32_t> all(own_.bvh.size * corners);
    for (std::size_t slot = 0; slot < own_.bvh.ids.size(); ++slot) {
        spend_in_turn(slot);
        std::copy_n(&own_.slot_vertices[slot * corners], corners,
                    &all[(own_.bvh.ids[slot] & ~padding_flag) * corners]);
    }
    return all;
}

void RefittableBvh::own_arrays() {
    const auto own = [](auto&... arrays) { (arrays.own_tightly(), ...); };
    own(own_.bvh.nodes, own_.bvh.corners, own_.bvh.ids, own_.bvh.packet_places,
        own_.bvh.precise_boxes, own_.bvh.oriented_boxes, own_.slot_vertices, own_.unused_rows,
        own_.unused_vertices);
}

void RefittableBvh::build(const Primitives& primitives, const Box3& bounds,
                          const Execution& execution) {
    const Team team;
    Bvh bvh = arrange_by_area(primitives, bounds, execution);
    Buffer<std::uint32_t> slot_vertices;
    if (primitives.indices != nullptr) {
        const std::size_t corners = corner_count(primitives.shape);
        slot_vertices = Buffer<std::uint32_t>(bvh.ids.size() * corners);
        parallel_for(bvh.ids.size(), 1 << 12, execution.unreported(),
                     [&](std::size_t begin, std::size_t end) {
                         spend(end - begin);
                         for (std::size_t slot = begin; slot < end; ++slot) {
                             const std::size_t id = bvh.ids[slot] & ~padding_flag;
                             for (std::size_t i = 0; i < corners; ++i) {
                                 slot_vertices[slot * corners + i] =
                                     primitives.indices[id * corners + i];
                             }
                         }
                     });
    }
    fit(bvh, primitives.vertices, slot_vertices.begin(), bounds, execution);
    refine(bvh);
    own_.bvh = std::move(bvh);
    own_.slot_vertices = std::move(slot_vertices);
    own_.best_crowding = own_.bvh.crowding;
}

void RefittableBvh::move_to(const Coordinates& vertices, const Box3& bounds,
                            const Execution& execution) {
    const Checkpoint::Pause pause;
    fit(own_.bvh, vertices, own_.slot_vertices.begin(), bounds_in_use(vertices, bounds), execution);
}

bool RefittableBvh::restore_speed(const Coordinates& vertices, const Execution& execution) {
    refine(own_.bvh);
    own_.best_crowding = min(own_.best_crowding, own_.bvh.crowding);
    if (own_.bvh.crowding <= worst_decay * own_.best_crowding) return false;

    build({own_.bvh.shape, own_.bvh.size, vertices, indices().begin()}, own_.bvh.bounds, execution);
    return true;
}

}  // namespace gts_bbox
