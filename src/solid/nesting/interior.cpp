#include "solid/nesting/interior.hpp"

#include "bvh/build/refittable.hpp"
#include "geometry/intersect.hpp"

namespace gts_bbox {

Interior::Interior(const Patches& patches, const Body& body, const Rims& rims)
    : layer_(body.layer), rims_(rims) {
    std::size_t count = 0;
    for (const Term& term : body.chain) count += patches.faces(term.patch).size();
    triangles_.reserve(count);
    patches.for_each_triangle(body.chain, [&](const Triangle& t, int weight) {
        triangles_.insert(triangles_.end(), std::abs(weight),
                          weight > 0 ? t : Triangle{t[0], t[2], t[1]});
    });
}

void Interior::visit_near(const Box3& box, FunctionRef<void(const Triangle&)> visit) const {
    if (bvh_ == nullptr && triangles_.size() > 64 && ++searches_ > 12)
        bvh_ = std::make_unique<Bvh>(RefittableBvh::over(triangles_));
    if (bvh_ != nullptr) {
        return kernels().visit_overlapping(*bvh_, box, OverlapTest::exact, [&](Slot slot) {
            visit(triangles_[bvh_->ids[slot]]);
            return Next::go_on;
        });
    }
    spend(triangles_.size() / packet_width);
    for (const Triangle& t : triangles_) {
        if (overlaps(bounds_of(t), box)) visit(t);
    }
}

Side Interior::side_of(const Point& p) const {
    if (!overlaps(layer_.box, {p, p})) return Side::outside;
    const AxisRay ray{p, 2};
    std::int64_t crossings = 0;
    bool is_on = false;
    visit_near(ray.box(), [&](const Triangle& t) {
        is_on = is_on || intersects(t, p);
        crossings += crossing(t, ray);
    });
    if (is_on) return Side::surface;
    const auto far_field = [&]() -> const FarField& {
        if (far_field_ == nullptr) far_field_ = std::make_unique<FarField>(triangles_);
        return *far_field_;
    };
    const bool is_held = layer_.is_open() ? holds(layer_, rims_, p, crossings, far_field)
                                          : layer_.holds_winding(crossings);
    return is_held ? Side::inside : Side::outside;
}

}  // namespace gts_bbox
