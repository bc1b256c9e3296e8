// The volume that a BVH of triangles stands for. Each face counts in some layers, and one ray tells
// which layers hold a point. solid/assemble.hpp works out the layers.
#pragma once

#include "bvh/posed.hpp"
#include "solid/field/layer.hpp"
#include "solid/rule.hpp"
#include "solid/winding_vector.hpp"

namespace gts_bbox {

/// What the faces of one patch do. Signs are for a face that turns as the patch does.
struct Role {
    std::uint32_t first_share = 0;
    std::uint32_t end_share = 0;
    std::int32_t facing = 0;  ///< how often it faces out of the material; 0 for a wall within it
    std::int32_t normal = 0;  ///< the same, but a body faces as most of it is given
    std::uint32_t is_fin = 0;
    std::uint32_t bounds_volume = 0;  ///< it is of a closed body that is more than a sheet
};

/// All that is worked out, as plain arrays.
struct SolidData {
    Findings findings;
    /// If there are no roles, every face counts once in the only layer, and has this `facing`.
    std::int32_t plain_facing = 1;
    std::uint32_t has_moved = 0;  ///< the mended triangles are not quite where the given ones are
    /// Empty unless edges were closed: the triangles by id, and then slivers and lids.
    Bvh mended;
    Buffer<Id> sliver_faces;
    /// By slot of the walls: 1 more than its role's place, negated if it turns against it. It is 0
    /// for a face that does not count, and for each copy but the first.
    Buffer<std::int32_t> role_of;
    Buffer<Role> roles;
    Buffer<Share> shares;
    Buffer<Layer> layers;  ///< in order of level
    Rims rims;
    Bvh open_boxes;                     ///< of the open layers
    Buffer<std::uint32_t> open_layers;  ///< by id of those
};

class Solid {
public:
    /// The BVH must outlive this, and keep its coordinates.
    Solid(const Bvh& given, SolidData data);

    [[nodiscard]] const SolidData& data() const { return data_; }
    [[nodiscard]] const Bvh& given() const { return given_; }
    /// The triangles without cracks. Slots below are theirs.
    [[nodiscard]] const Bvh& walls() const { return data_.mended.size > 0 ? data_.mended : given_; }
    [[nodiscard]] bool is_open() const { return data_.open_boxes.size > 0; }

    /// With its signs for that face.
    [[nodiscard]] Role role(Slot slot) const;
    /// Whether it has area, and is the first of its copies.
    [[nodiscard]] bool counts(Slot slot) const;
    [[nodiscard]] bool is_in_open_body(Slot slot) const;
    /// Whether in that box it is the plain union of its parts, so that any one of them may hold a
    /// point.
    [[nodiscard]] bool is_union_within(const Box3& box) const;
    /// The id of the given face.
    [[nodiscard]] Id face_at(Slot slot) const {
        const Id id = walls().ids[slot];
        return id < given_.size ? id : data_.sliver_faces[id - given_.size];
    }

    /// `surface` is exact.
    [[nodiscard]] Side side_of(const Point& p) const;

    /// The same in a pose: `given` is the given tree in it.
    [[nodiscard]] Side side_of(const Point& p, const Posed& given) const;

    /// For a point inside: whether the faces around it were given facing it, as those of a room
    /// are.
    [[nodiscard]] bool faces_inward_at(const Point& p) const;

    // The parts of `side_of`, for a grid, whose lines share one ray among their cells.

    /// `facing` is 1 if the ray leaves through the face's front.
    void count(Slot slot, int facing, WindingVector& windings) const {
        if (data_.role_of.empty()) return windings.add(0, facing);
        const std::int32_t code = data_.role_of[slot];
        if (code == 0) return;
        const Role& own = data_.roles[std::abs(code) - 1];
        for (std::uint32_t i = own.first_share; i < own.end_share; ++i)
            windings.add(data_.shares[i].layer,
                         std::int64_t{data_.shares[i].weight} * (code < 0 ? -facing : facing));
    }
    /// The deepest closed layer that holds the ray's origin, or -1.
    [[nodiscard]] std::int64_t deepest_closed(const WindingVector& windings) const {
        for (const WindingVector::Entry* entry = windings.end(); entry-- != windings.begin();) {
            const Layer& layer = data_.layers[entry->layer];
            if (!layer.is_open() && layer.holds_winding(entry->crossings)) return entry->layer;
        }
        return -1;
    }
    [[nodiscard]] Side side_in(std::int64_t layer) const {
        return layer >= 0 && data_.layers[layer].level % 2 == 0 ? Side::inside : Side::outside;
    }
    /// Appends the open layers whose boxes meet `box`, in order.
    using OpenLayers = SmallVector<std::uint32_t, 16>;
    void list_open_layers(const Box3& box, OpenLayers& layers) const;
    /// For a point in the box of an open layer, and the ray up the z axis.
    [[nodiscard]] bool is_in_open_layer(std::uint32_t layer, const Point& p,
                                        std::int64_t crossings) const;

    [[nodiscard]] std::size_t bytes() const;

private:
    /// `open` are the open layers whose boxes hold `p`, in order. `shape` is for `Rims::share`.
    [[nodiscard]] Side side_by_ray(const Point& p, const Posed& given,
                                   std::span<const std::uint32_t> open,
                                   const Pose* shape = nullptr) const;
    /// For a point that has come back through that pose.
    [[nodiscard]] Side side_in_own_frame(const Point& p, const Posed& given) const;
    [[nodiscard]] std::unique_ptr<FarField> far_field_of(std::uint32_t layer) const;

    const Bvh& given_;
    SolidData data_;
    std::vector<Once<FarField>> far_fields_;  ///< by layer, if any is open
};

}  // namespace gts_bbox
