#include "contact/flat_patches.hpp"

#include <algorithm>

#include "bvh/build/refittable.hpp"
#include "bvh/kernels.hpp"
#include "geometry/intersect.hpp"
#include "geometry/predicates.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// Smaller patches save nothing.
constexpr std::size_t fewest_faces = 4;

}  // namespace

FlatPatches::FlatPatches(const Bvh& bvh, double slack)
    : bvh_(bvh), thickness_(slack / 4), patches_(bvh.ids.size(), none) {
    const Buffer<Face> faces = faces_of(bvh);
    std::vector<HalfEdge> twins(3 * faces.size(), none);
    EdgeTable(faces, twins.size()).for_each([&](std::span<const HalfEdge> uses) {
        if (uses.size() != 2) return;
        twins[uses[0]] = uses[1];
        twins[uses[1]] = uses[0];
    });
    for (Slot slot = 0; slot < faces.size(); ++slot) {
        const Point area = vector_area(bvh.triangle(slot));
        if (patches_[slot] != none || bvh.is_padding(slot) ||
            max_norm(area) < derived::least_square)
            continue;
        grow_patch(slot, {{bvh.corner(slot, 0), unit_vector(area)}, largest_axis(abs(area))},
                   twins);
    }
    rims_ = RefittableBvh::over(Shape::segment, rim_ends_, {1, {}});
}

void FlatPatches::grow_patch(Slot seed, const Flat& plane, std::span<const HalfEdge> twins) {
    const auto is_flat = [&](const Point& p) { return abs(plane.height_of(p)) <= thickness_; };
    if (!std::ranges::all_of(bvh_.triangle(seed), is_flat)) return;
    const auto patch = static_cast<std::uint32_t>(planes_.size());
    planes_.push_back(plane);
    patches_[seed] = patch;
    const std::size_t first_rim = rim_patches_.size();
    std::vector<Slot> members{seed};
    for (std::size_t turn = 0; turn < members.size(); ++turn) {
        spend(4);
        const Triangle t = bvh_.triangle(members[turn]);
        for (std::size_t i = 0; i < 3; ++i) {
            const Point& from = t[i];
            const Point& to = t[(i + 1) % 3];
            if (const HalfEdge twin = twins[std::size_t{3} * members[turn] + i]; twin != none) {
                const Point apex = bvh_.corner(twin / 3, (twin + 2) % 3);
                const bool is_free = patches_[twin / 3] == none;
                if ((is_free || patches_[twin / 3] == patch) && is_flat(apex) &&
                    orientation_along(plane.axis, from, to, apex) *
                            orientation_along(plane.axis, from, to, t[(i + 2) % 3]) <
                        0) {
                    if (is_free) members.push_back(twin / 3);
                    patches_[twin / 3] = patch;
                    continue;
                }
            }
            rim_ends_.insert(rim_ends_.end(), {from, to});
            rim_patches_.push_back(patch);
        }
    }
    if (members.size() >= fewest_faces) return;
    for (const Slot member : members) patches_[member] = none;
    planes_.pop_back();
    rim_patches_.resize(first_rim);
    rim_ends_.resize(2 * first_rim);
}

// The piece is laid into the plane, and shrunk a little so that it comes off a rim that it shares.
// If its shadow then meets the patch's and no rim, all of it is within that shadow.
double FlatPatches::greatest_distance(const Triangle& piece, Slot slot) const {
    const std::uint32_t patch = patches_[slot];
    if (patch == none) return no_limit;
    const Flat& plane = planes_[patch];
    const Point middle = centroid(piece);
    Triangle laid{};
    Triangle shadow{};
    double greatest_move = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Point inward = middle - piece[i];
        const Point shrunk = piece[i] + thickness_ / max(norm(inward), thickness_) * inward;
        laid[i] = shrunk - plane.height_of(shrunk) * plane.normal;
        shadow[i] = plane.shadow_of(laid[i]);
        greatest_move = max(greatest_move, norm(laid[i] - piece[i]));
    }
    Triangle under = bvh_.triangle(slot);
    for (Point& corner : under) corner = plane.shadow_of(corner);
    if (!intersects(under, shadow)) return no_limit;

    // Along the axis, the patch is at most root 3 times its thickness from the plane.
    const double depth = 2 * thickness_;
    Box3 box = bounds_of(laid);
    box.low[plane.axis] -= depth;
    box.high[plane.axis] += depth;
    bool is_clear = true;
    kernels().visit_overlapping(rims_, box, OverlapTest::boxes, [&](Slot rim) {
        is_clear = rim_patches_[rims_.ids[rim]] != patch ||
                   !intersects(shadow, Segment{plane.shadow_of(rims_.corner(rim, 0)),
                                               plane.shadow_of(rims_.corner(rim, 1))});
        return is_clear ? Next::go_on : Next::stop;
    });
    return is_clear ? greatest_move + depth : no_limit;
}

}  // namespace gts_bbox
