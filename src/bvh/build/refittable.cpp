#include "bvh/build/refittable.hpp"

#include <algorithm>

#include "bvh/build/fit.hpp"
#include "bvh/build/sah.hpp"
#include "runtime/team.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Queries then take up to about twice as long as on a new tree.
constexpr double worst_decay = 1.5;

}  // namespace

RefittableBvh::RefittableBvh(const Primitives& primitives, std::size_t vertex_count,
                             const Box3& bounds, const Execution& execution) {
    bvh_.shape = primitives.shape;
    if (primitives.count == 0) return;
    if (primitives.indices != nullptr) {
        // Bytes are set without being read, which is several times faster than setting bits.
        std::vector<std::uint8_t> is_used(vertex_count);
        for (const std::uint32_t vertex :
             std::span(primitives.indices, primitives.count * corner_count(primitives.shape))) {
            is_used[vertex] = 1;
        }
        if (std::ranges::count(is_used, 0) != 0) is_used_.assign(is_used.begin(), is_used.end());
    }
    build(primitives, bounds_in_use(primitives.vertices, bounds), execution);
}

Bvh RefittableBvh::over(Shape shape, std::span<const Point> corners, const Execution& execution) {
    Box3 bounds = Box3::empty();
    for (const Point& corner : corners) bounds.widen(corner);
    const Primitives primitives{shape, corners.size() / corner_count(shape),
                                Coordinates::of(corners.data())};
    return std::move(RefittableBvh(primitives, corners.size(), bounds, execution).bvh_);
}

Box3 RefittableBvh::bounds_in_use(const Coordinates& vertices, const Box3& of_all) const {
    if (is_used_.empty()) return of_all;
    Box3 bounds = Box3::empty();
    for (std::size_t i = 0; i < is_used_.size(); ++i) {
        spend_in_turn(i);
        if (is_used_[i]) bounds.widen(vertices[i]);
    }
    return bounds;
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
    bvh_ = std::move(bvh);
    slot_vertices_ = std::move(slot_vertices);
    best_crowding_ = bvh_.crowding;
}

void RefittableBvh::move_to(const Coordinates& vertices, const Box3& bounds,
                            const Execution& execution) {
    const Checkpoint::Pause pause;
    fit(bvh_, vertices, slot_vertices_.begin(), bounds_in_use(vertices, bounds), execution);
}

bool RefittableBvh::restore_speed(const Coordinates& vertices, const Execution& execution) {
    refine(bvh_);
    best_crowding_ = min(best_crowding_, bvh_.crowding);
    if (bvh_.crowding <= worst_decay * best_crowding_) return false;

    const std::size_t corners = corner_count(bvh_.shape);
    Buffer<std::uint32_t> indices;
    if (slot_vertices_.size() > 0) indices = Buffer<std::uint32_t>(bvh_.size * corners);
    for (std::size_t slot = 0; slot * corners < slot_vertices_.size(); ++slot) {
        spend_in_turn(slot);
        std::copy_n(&slot_vertices_[slot * corners], corners,
                    &indices[(bvh_.ids[slot] & ~padding_flag) * corners]);
    }
    build({bvh_.shape, bvh_.size, vertices, indices.begin()}, bvh_.bounds, execution);
    return true;
}

}  // namespace gts_bbox
