#include "gts/compat/libgts.hpp"

#include <atomic>
#include <mutex>

#include "gts/compat/loader.hpp"
#include "runtime/lock.hpp"

namespace gts_bbox {
namespace {

struct Found {
    Libgts functions;
    /// Each function as the program sees it, and as libgts does: in a non-PIE program they differ.
    std::array<KnownDistance, 8> distances;
};

/// What libgts's distances run through. A program's own version of one must see the real objects,
/// on the calling thread.
constexpr std::array distance_code{"gts_point_triangle_distance", "gts_point_triangle_distance2",
                                   "gts_point_segment_distance",  "gts_point_segment_distance2",
                                   "gts_point_distance2",         "gts_triangle_vertices_edges"};

std::optional<Found> search() {
    void* handle = loader::libgts_handle();
    const auto look_up = [&]<class Function>(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(
            handle == nullptr ? loader::linked_function(name) : loader::own_function(handle, name));
    };
    Found found{};
    Libgts& gts = found.functions;
    look_up(gts.object_class, "gts_object_class");
    look_up(gts.object_class_new, "gts_object_class_new");
    if (gts.object_class == nullptr || gts.object_class_new == nullptr) return {};
    look_up(gts.point_class, "gts_point_class");
    look_up(gts.point_new, "gts_point_new");
    look_up(gts.orientation, "gts_point_orientation_3d_sos");
    look_up(gts.surface_new, "gts_surface_new");
    look_up(gts.surface_add_face, "gts_surface_add_face");
    look_up(gts.box_class, "gts_bbox_class");
    look_up(gts.tree_new, "gts_bb_tree_new");
    look_up(gts.tree_destroy, "gts_bb_tree_destroy");

    auto* next = found.distances.begin();
    const auto add = [&](const char* name, Shape shape, bool is_squared) {
        const auto linked = reinterpret_cast<GtsBBoxDistFunc>(loader::linked_function(name));
        GtsBBoxDistFunc own = nullptr;
        look_up(own, name);
        *next++ = {linked, shape, is_squared};
        *next++ = {own, shape, is_squared};
        return linked != nullptr ? linked : own;
    };
    gts.triangle_distance = add("gts_point_triangle_distance", Shape::triangle, false);
    gts.segment_distance = add("gts_point_segment_distance", Shape::segment, false);
    add("gts_point_triangle_distance2", Shape::triangle, true);
    add("gts_point_segment_distance2", Shape::segment, true);
    // Without the class of points, a static libgts has none of its distances linked in either.
    if (gts.point_class == nullptr ||
        loader::has_replaced(distance_code, reinterpret_cast<void*>(gts.object_class_new)))
        found.distances = {};
    return found;
}

const Found* find() {
    static Found found;
    static std::atomic<bool> is_found;
    static std::atomic<unsigned long long> searched_at;
    static constinit Lock publishing;

    if (is_found) return &found;
    const unsigned long long loaded = loader::generation();
    if (searched_at == loaded) return nullptr;
    // No lock of ours is held while the loader takes its own.
    const std::optional<Found> result = search();
    loader::forget_errors();
    if (!result) {
        searched_at = loaded;
        return nullptr;
    }
    const std::scoped_lock lock(publishing);
    if (!is_found) found = *result;
    is_found = true;
    return &found;
}

}  // namespace

const Libgts* libgts() {
    const Found* found = find();
    return found == nullptr ? nullptr : &found->functions;
}

std::optional<KnownDistance> recognise(GtsBBoxDistFunc function) {
    if (function == gts_bb_point_triangle_distance) return {{function, Shape::triangle, false}};
    if (function == gts_bb_point_segment_distance) return {{function, Shape::segment, false}};
    if (const Found* found = find()) {
        for (const KnownDistance& known : found->distances) {
            if (known.function == function) return known;
        }
    }
    return {};
}

}  // namespace gts_bbox
