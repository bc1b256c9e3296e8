#include "solid/solid.hpp"

#include <cassert>

#include "bvh/query/nearest.hpp"
#include "solid/field/crossings.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {

Solid::Solid(const Bvh& given, SolidData data)
    : given_(given), data_(std::move(data)), far_fields_(is_open() ? data_.layers.size() : 0) {}

Role Solid::role(Slot slot) const {
    if (data_.role_of.empty()) return {0, 0, data_.plain_facing, 1, 0, 1};
    const std::int32_t code = data_.role_of[slot];
    if (code == 0) return {};
    Role own = data_.roles[std::abs(code) - 1];
    own.facing *= sign(code);
    own.normal *= sign(code);
    return own;
}

bool Solid::counts(Slot slot) const {
    return (data_.role_of.empty() || data_.role_of[slot] != 0) &&
           !is_degenerate(walls().triangle(slot));
}

bool Solid::is_union_within(const Box3& box) const {
    const Layer* deeper = std::ranges::partition_point(
        data_.layers, [](const Layer& layer) { return layer.level == 0; });
    return data_.findings.are_shells_outward != 0 &&
           std::none_of(deeper, data_.layers.end(),
                        [&](const Layer& layer) { return overlaps(layer.box, box); });
}

bool Solid::is_in_open_body(Slot slot) const {
    const Role own = role(slot);
    return std::any_of(data_.shares.begin() + own.first_share, data_.shares.begin() + own.end_share,
                       [&](const Share& share) { return data_.layers[share.layer].is_open(); });
}

Side Solid::side_of(const Point& p) const {
    if (!overlaps({p, p}, given_.bounds)) return Side::outside;
    OpenLayers open;
    list_open_layers({p, p}, open);
    return side_by_ray(p, Posed(given_), open);
}

Side Solid::side_of(const Point& p, const Posed& given) const {
    assert(&given.bvh() == &given_);
    if (given.pose() == nullptr) return side_of(p);
    if (!overlaps(given.bounds(), {p, p})) return Side::outside;
    if (given.inverse().is_usable()) {
        const Point back = given.inverse().pose.move(p);
        const double slack = given.slack_for(max_norm(p));
        if (!overlaps(grown(given_.bounds, slack), {back, back})) return Side::outside;
        const auto is_near = [&](const Bvh& tree) {
            return closest(tree, {back, slack}).is_found();
        };
        if (!is_near(given_) && (data_.has_moved == 0 || !is_near(walls())))
            return side_in_own_frame(back, given);
        // So near the surface only the moved triangles can tell, but they know nothing of holes.
        if (is_open()) {
            if (is_on_surface(given, p)) return Side::surface;
            return side_in_own_frame(back, given) == Side::inside ? Side::inside : Side::outside;
        }
    }
    return side_by_ray(p, given, {});
}

// A pose keeps the crossings of a ray, but an uneven one changes how wide the holes look.
Side Solid::side_in_own_frame(const Point& p, const Posed& given) const {
    if (!is_open() || given.inverse().condition <= chosen::evenly_scaled) return side_of(p);
    const Pose unit = given.pose()->normalised();
    const Point z = unit_vector(unit.turn(Point{0, 0, 1}));
    const Point x = unit_vector(cross(unit.turn(Point{0, 1, 0}), z));
    const Pose upright{{(unit.determinant() < 0 ? -1.0 : 1.0) * x, cross(z, x), z}, {}};
    const Pose shape = upright.after(unit);
    // Off any edge that the ray would just meet, since rounding could then put it on either side.
    const double rounding =
        derived::way_back_error * given.inverse().condition * magnitude(given_.bounds);
    const Point aside = p + rounding * Point{0.309, 0.207, 0};
    OpenLayers open;
    list_open_layers({p, p}, open);
    return side_by_ray(aside, Posed(given_), open, &shape);
}

Side Solid::side_by_ray(const Point& p, const Posed& given, std::span<const std::uint32_t> open,
                        const Pose* shape) const {
    const AxisRay ray = open.empty() ? shortest_way_out(p, given.bounds()) : AxisRay{p, 2};
    if (data_.role_of.empty()) {
        const std::optional<std::int64_t> winding = net_crossings(given, ray);
        return !winding ? Side::surface : *winding != 0 ? Side::inside : Side::outside;
    }
    if (data_.has_moved != 0 && is_on_surface(given, p)) return Side::surface;
    WindingVector windings;
    if (!count_crossings(given.with_tree(walls()), ray, Next::skip_copies,
                         [&](Slot slot, int facing) { count(slot, facing, windings); })) {
        return data_.has_moved != 0 ? Side::inside : Side::surface;
    }
    const std::int64_t closed = deepest_closed(windings);
    for (auto layer = open.rbegin(); layer != open.rend() && *layer > closed; ++layer) {
        const Layer& own = data_.layers[*layer];
        const auto holds_once_shaped = [&] {
            const double share = data_.rims.share(own.rim, p, *shape);
            return own.holds_winding(static_cast<double>(windings[*layer]) + share, 0) == true;
        };
        if (shape != nullptr ? holds_once_shaped() : is_in_open_layer(*layer, p, windings[*layer]))
            return side_in(*layer);
    }
    return side_in(closed);
}

bool Solid::faces_inward_at(const Point& p) const {
    if (data_.role_of.empty()) return data_.plain_facing < 0;
    const AxisRay ray{p, 2};
    double winding = 0;
    if (!count_crossings(Posed(walls()), ray, Next::skip_copies, [&](Slot slot, int facing) {
            if (const Role own = role(slot); own.is_fin == 0) winding += facing * own.normal;
        }))
        return false;
    for (const std::uint32_t layer : data_.open_layers)
        winding += data_.layers[layer].given * data_.rims.share(data_.layers[layer].rim, ray);
    return winding < chosen::inward_winding;
}

void Solid::list_open_layers(const Box3& box, OpenLayers& layers) const {
    if (data_.open_layers.size() <= 4) {
        for (const std::uint32_t layer : data_.open_layers)
            layers.push_back_if(overlaps(data_.layers[layer].box, box), layer);
        return;
    }
    kernels().visit_overlapping(data_.open_boxes, box, OverlapTest::boxes, [&](Slot slot) {
        layers.push_back(data_.open_layers[data_.open_boxes.ids[slot]]);
        return Next::go_on;
    });
    std::sort(layers.begin(), layers.end());
}

bool Solid::is_in_open_layer(std::uint32_t layer, const Point& p, std::int64_t crossings) const {
    return holds(data_.layers[layer], data_.rims, p, crossings, [&]() -> const FarField& {
        return far_fields_[layer].get([&] { return far_field_of(layer); });
    });
}

std::unique_ptr<FarField> Solid::far_field_of(std::uint32_t layer) const {
    std::vector<std::pair<Id, Triangle>> found;
    kernels().visit_overlapping(
        walls(), data_.layers[layer].box, OverlapTest::boxes, [&](Slot slot) {
            WindingVector windings;
            count(slot, 1, windings);
            Triangle t = walls().triangle(slot);
            if (windings[layer] < 0) std::swap(t[1], t[2]);
            found.insert(found.end(), std::abs(windings[layer]), {walls().ids[slot], t});
            return Next::skip_copies;
        });
    sort_in_steps(found, [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Triangle> triangles(found.size());
    std::ranges::transform(found, triangles.begin(), &std::pair<Id, Triangle>::second);
    return std::make_unique<FarField>(triangles);
}

std::size_t Solid::bytes() const {
    std::size_t sum = data_.mended.bytes() + data_.sliver_faces.bytes() + data_.role_of.bytes() +
                      data_.roles.bytes() + data_.shares.bytes() + data_.layers.bytes() +
                      data_.rims.stretches.bytes() + data_.rims.lanes.bytes() +
                      data_.open_boxes.bytes() + data_.open_layers.bytes();
    for (const Once<FarField>& field : far_fields_)
        sum += field.peek() == nullptr ? 0 : field.peek()->bytes();
    return sum;
}

}  // namespace gts_bbox
