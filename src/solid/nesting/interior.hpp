#pragma once

#include "geometry/polygon.hpp"
#include "solid/repair/bodies.hpp"

namespace gts_bbox {

/// How far a body with that box may stick out of another by rounding.
double allowance_for(const Box3& box, const Precision& precision);

/// One body by itself, to test others against.
class Interior {
public:
    /// All three must outlive this.
    Interior(const Patches& patches, const Body& body, const Rims& rims);

    [[nodiscard]] const Layer& layer() const { return layer_; }
    [[nodiscard]] double allowance() const { return allowance_; }
    /// They face outward.
    [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }

    [[nodiscard]] const Triangle& triangle(Id id) const { return triangles_[id]; }

    /// False for a sliver that is no wider than a crack, and so faces wherever rounding has it.
    [[nodiscard]] bool has_normal(const Triangle& face) const {
        return rough_width(face) > precision_.widest_crack(face);
    }

    /// These visit at least each triangle that meets `box`: by its id, or itself.
    void visit_overlapping(const Box3& box, Kernels::OverlapVisitor visit) const;
    void visit_near(const Box3& box, FunctionRef<void(const Triangle&)> visit) const {
        visit_overlapping(box, [&](Id id) {
            visit(triangles_[id]);
            return Next::go_on;
        });
    }

    /// Tries at least each pair of its own triangle and the other's that meet, until one holds.
    [[nodiscard]] bool any_pair_with(
        const Interior& other, FunctionRef<bool(const Triangle&, const Triangle&)> holds) const;

    /// Exact if it is closed.
    [[nodiscard]] Side side_of(const Point& p) const;

private:
    [[nodiscard]] bool is_large() const { return triangles_.size() > 64; }
    [[nodiscard]] const Bvh& tree() const;

    const Layer& layer_;
    const Rims& rims_;
    Precision precision_;
    double allowance_;
    std::vector<Triangle> triangles_;
    mutable std::size_t searches_ = 0;
    mutable std::unique_ptr<Bvh> bvh_;  ///< once that pays
    mutable std::unique_ptr<FarField> far_field_;
};

}  // namespace gts_bbox
