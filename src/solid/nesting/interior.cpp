#include "solid/nesting/interior.hpp"

#include "bvh/build/refittable.hpp"
#include "solid/field/crossings.hpp"

namespace gts_bbox {

double allowance_for(const Box3& box, const Precision& precision) {
    return min(
        chosen::overhang_by_magnitude * precision.float_magnitude(std::array{box.low, box.high}),
        chosen::overhang_by_size * size_of(box));
}

Interior::Interior(const Patches& patches, const Body& body, const Rims& rims)
    : layer_(body.layer),
      rims_(rims),
      precision_(patches.precision()),
      allowance_(allowance_for(body.layer.box, precision_)) {
    std::size_t count = 0;
    for (const Term& term : body.chain) count += patches.faces(term.patch).size();
    triangles_.reserve(count);
    patches.for_each_triangle(body.chain, [&](const Triangle& t, int weight) {
        triangles_.insert(triangles_.end(), std::abs(weight),
                          weight > 0 ? t : Triangle{t[0], t[2], t[1]});
    });
}

const Bvh& Interior::tree() const {
    if (bvh_ == nullptr) bvh_ = std::make_unique<Bvh>(RefittableBvh::over(triangles_));
    return *bvh_;
}

bool Interior::any_pair_with(const Interior& other,
                             FunctionRef<bool(const Triangle&, const Triangle&)> holds) const {
    bool is_found = false;
    if (is_large() && other.is_large()) {
        kernels().visit_pairs({tree(), other.tree(), OverlapTest::exact}, [&](Slot a, Slot b) {
            is_found = is_found || holds(tree().triangle(a), other.tree().triangle(b));
            return is_found ? -1.0 : 0.0;
        });
        return is_found;
    }
    visit_near(other.layer().box, [&](const Triangle& own) {
        if (is_found) return;
        other.visit_near(bounds_of(own),
                         [&](const Triangle& t) { is_found = is_found || holds(own, t); });
    });
    return is_found;
}

void Interior::visit_overlapping(const Box3& box, Kernels::OverlapVisitor visit) const {
    if (bvh_ != nullptr || (is_large() && ++searches_ > 12))
        return Posed(tree()).visit_overlapping(box,
                                               [&](Slot slot) { return visit(bvh_->ids[slot]); });
    spend(triangles_.size() / packet_width);
    for (Id id = 0; id < triangles_.size(); ++id) {
        if (overlaps(bounds_of(triangles_[id]), box) && visit(id) == Next::stop) return;
    }
}

Side Interior::side_of(const Point& p) const {
    if (!overlaps(layer_.box, {p, p})) return Side::outside;
    const std::optional<std::int64_t> crossings = net_crossings(*this, {p, 2});
    if (!crossings) return Side::surface;
    const auto far_field = [&]() -> const FarField& {
        if (far_field_ == nullptr) far_field_ = std::make_unique<FarField>(triangles_);
        return *far_field_;
    };
    return holds(layer_, rims_, p, *crossings, far_field) ? Side::inside : Side::outside;
}

}  // namespace gts_bbox
