#include "solid/solid.hpp"

#include "solid/field/crossings.hpp"

namespace gts_bbox {

Solid::Solid(const Bvh& given, SolidData data)
    : given_(given), data_(std::move(data)), far_fields_(is_open() ? data_.layers.size() : 0) {}

Role Solid::role(Slot slot) const {
    if (data_.role_of.empty()) return {0, 0, data_.plain_facing, data_.plain_facing};
    const std::int32_t code = data_.role_of[slot];
    if (code == 0) return {};
    Role own = data_.roles[std::abs(code) - 1];
    own.facing *= sign(code);
    own.normal *= sign(code);
    return own;
}

Side Solid::side_of(const Point& p) const {
    if (!overlaps({p, p}, given_.bounds)) return Side::outside;
    if (data_.role_of.empty()) {
        int sum = 0;
        if (!count_crossings(given_, shortest_way_out(p, given_.bounds), Next::go_on,
                             [&](Slot, int facing) { sum += facing; }))
            return Side::surface;
        return sum != 0 ? Side::inside : Side::outside;
    }
    OpenLayers open;
    list_open_layers({p, p}, open);
    Tally tally;
    if (data_.has_moved != 0 && is_on_surface(given_, p)) return Side::surface;
    if (!count_crossings(walls(), open.empty() ? shortest_way_out(p, given_.bounds) : AxisRay{p, 2},
                         Next::skip_copies,
                         [&](Slot slot, int facing) { count(slot, facing, tally); })) {
        return data_.has_moved != 0 ? Side::inside : Side::surface;
    }
    const std::int64_t closed = deepest_closed(tally);
    while (!open.empty() && open.back() > closed) {
        const std::uint32_t layer = open.pop_back();
        if (is_in_open_layer(layer, p, tally[layer])) return side_in(layer);
    }
    return side_in(closed);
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
            Tally tally;
            count(slot, 1, tally);
            Triangle t = walls().triangle(slot);
            if (tally[layer] < 0) std::swap(t[1], t[2]);
            found.insert(found.end(), std::abs(tally[layer]), {walls().ids[slot], t});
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
                      data_.open_boxes.bytes() + data_.open_layers.bytes() +
                      data_.part_corners.bytes();
    for (const Once<FarField>& field : far_fields_)
        sum += field.peek() == nullptr ? 0 : field.peek()->bytes();
    return sum;
}

}  // namespace gts_bbox
