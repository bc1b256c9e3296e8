// A tree in a pose. Every answer is that of its moved vertices, bit for bit: the inverse of the
// pose only finds candidates, with room for its rounding.
#pragma once

#include <optional>

#include "contact/primitive_pair.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

/// The way back from a pose.
struct Inverse {
    explicit Inverse(const Pose& forward);

    Pose pose{};
    double stretch = 0;
    /// The greatest stretch over the least. It is infinite if the inverse is of no use.
    double condition = no_limit;
};

class Posed {
public:
    /// A null pose leaves it where it is. All must outlive this.
    explicit Posed(const Bvh& tree, const Pose* where = nullptr, const Inverse* inverse = nullptr)
        : bvh(tree), pose(where), inverse_(inverse) {}
    Posed(const Posed&) = delete;
    Posed& operator=(const Posed&) = delete;
    ~Posed() = default;

    const Bvh& bvh;
    const Pose* const pose;

    [[nodiscard]] Placed operator[](Slot slot) const { return {bvh, slot, pose}; }
    [[nodiscard]] Point move(const Point& p) const { return pose == nullptr ? p : pose->move(p); }
    [[nodiscard]] Box3 bounds() const {
        return pose == nullptr || bvh.size == 0 ? bvh.bounds : pose->move(bvh.bounds);
    }
    /// The largest number that moving a vertex can come across.
    [[nodiscard]] double magnitude() const {
        const double own = bvh.size == 0 ? 0 : gts_bbox::magnitude(bvh.bounds);
        return pose == nullptr ? own : 3 * pose->largest_entry() * own + max_norm(pose->shift);
    }

    /// These two need a pose.
    [[nodiscard]] const Inverse& inverse() const {
        return inverse_ != nullptr ? *inverse_ : *(inverse_ = &own_inverse_.emplace(*pose));
    }
    /// How far rounding may put a point of that magnitude off, on its way back.
    [[nodiscard]] double slack_for(double size) const {
        return 0x1p-48 * square(inverse().condition) * inverse().stretch * (size + magnitude()) +
               0x1p-500;
    }

    /// The first match that comes before `limit`, or else `limit`.
    [[nodiscard]] Match closest(const Point& p, Match limit = Match::none()) const;
    /// `solid` is that of the tree.
    [[nodiscard]] Side side_of(const Solid& solid, const Point& p) const;
    /// Visits at least each primitive that meets the box.
    void visit_overlapping(const Box3& box, FunctionRef<void(Slot)> visit) const;
    /// Visits at least each triangle that the ray hits.
    void visit_along(const Ray& ray, Kernels::RayVisitor visit) const;

private:
    void visit_moved_boxes(const Bvh& tree, Child child, const Box3& box,
                           FunctionRef<void(Slot)> visit) const;
    void search_moved(Child child, const Point& p, Match& best) const;

    mutable const Inverse* inverse_;
    mutable std::optional<Inverse> own_inverse_;
};

/// Two posed trees, and how near their primitives must be.
struct NearPairs {
    double limit = 0;
    /// The visitor may stop at any pair that is near enough. Pairs then come in the same order on
    /// every CPU, and near ties are settled in doubles.
    bool has_tolerance = false;
};

/// As `Kernels::visit_pairs`, for the exact test, and passing over copies.
void visit_near_pairs(const Posed& first, const Posed& second, NearPairs search,
                      Kernels::PairVisitor visit);

}  // namespace gts_bbox
