#include "solid/grid/grid_line.hpp"

#include "geometry/intersect.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {

/// `facing` is the sign of the normal's z. The range is usually empty, and then marks where the
/// plane is.
GridLine::Range GridLine::cells_in_plane(const Triangle& t, int facing) const {
    const Box3 box = bounds_of(t);
    const Range beside = heights_.between(box.low[2], box.high[2]);
    const auto level = [&](double z) { return facing * orientation(t, {x_, y_, z}); };
    const std::size_t begin = heights_.first_not(beside, [&](double z) { return level(z) < 0; });
    if (begin == beside.end || level(heights_[begin]) > 0) return {begin, begin};
    return {begin,
            heights_.first_not({begin, beside.end}, [&](double z) { return level(z) <= 0; })};
}

void GridLine::note_contact(const Triangle& t, std::vector<Range>& contacts) const {
    const auto side = [&](std::size_t i) {
        return orientation_along(2, t[i], t[(i + 1) % 3], {x_, y_, 0});
    };
    const std::array sides{side(0), side(1), side(2)};
    if (have_opposite_signs(sides[0], sides[1], sides[2])) return;
    if (const int facing = sign(sides[0] + sides[1] + sides[2]); facing != 0)
        return contacts.push_back(cells_in_plane(t, facing));
    // The line runs in the triangle's plane, and meets it in one stretch at most.
    const Box3 box = bounds_of(t);
    const Range beside = heights_.between(box.low[2], box.high[2]);
    const auto is_met = [&](double from, double to) {
        return intersects(t, Segment{{{x_, y_, from}, {x_, y_, to}}});
    };
    const std::size_t begin =
        heights_.first_not(beside, [&](double z) { return !is_met(box.low[2], z); });
    contacts.push_back({begin, heights_.first_not({begin, beside.end}, [&](double z) {
                            return is_met(z, box.high[2]);
                        })});
}

std::optional<Estimate> GridLine::share_for(std::uint32_t layer, Range cells) const {
    const Layer& own = solid_.data().layers[layer];
    if (own.is_sieve != 0 || cells.end - cells.begin < 2) return {};
    std::optional<Estimate> share = solid_.data().rims.estimate(
        own.rim, {cell(cells.begin), cell(cells.end - 1)}, tuned::rough_chord_error);
    if (share) share->error += measured::chord_sum_error;
    return share;
}

void GridLine::fill_open(std::uint32_t layer, Range cells, std::int64_t crossings,
                         const std::optional<Estimate>& share, Fill fill) const {
    std::optional<bool> is_held;
    if (share)
        is_held = solid_.data().layers[layer].holds_winding(
            static_cast<double>(crossings) + share->value, share->error);
    if (!is_held && cells.end - cells.begin == 1)
        is_held = solid_.is_in_open_layer(layer, cell(cells.begin), crossings);
    if (is_held) {
        if (*is_held) fill(cells, solid_.side_in(layer));
        return;
    }
    const std::size_t middle = (cells.begin + cells.end) / 2;
    for (const Range half : {Range{cells.begin, middle}, Range{middle, cells.end}})
        fill_open(layer, half, crossings, share_for(layer, half), fill);
}

void GridLine::classify(double x, double y, Fill fill) {
    x_ = x;
    y_ = y;
    crossings_.clear();
    passages_.clear();
    on_walls_.clear();
    on_given_.clear();
    const AxisRay ray{cell(0), 2};
    const Bvh& walls = solid_.walls();
    const Next next = solid_.data().role_of.empty() ? Next::go_on : Next::skip_copies;
    kernels().visit_overlapping(walls, ray.box(), OverlapTest::exact, [&](Slot slot) {
        const Triangle t = walls.triangle(slot);
        if (const int facing = line_crossing(t, ray); facing != 0)
            crossings_.push_back({cells_in_plane(t, facing).begin, slot, facing});
        note_contact(t, on_walls_);
        return next;
    });
    const bool has_moved = solid_.data().has_moved != 0;
    if (has_moved) {
        kernels().visit_overlapping(solid_.given(), ray.box(), OverlapTest::exact, [&](Slot slot) {
            note_contact(solid_.given().triangle(slot), on_given_);
            return Next::skip_copies;
        });
    }
    Solid::OpenLayers open;
    solid_.list_open_layers(ray.box(), open);
    for (const std::uint32_t layer : open) {
        const Box3& box = solid_.data().layers[layer].box;
        const Range cells = heights_.between(box.low[2], box.high[2]);
        passages_.push_back({layer, cells, share_for(layer, cells)});
    }

    std::ranges::sort(crossings_, std::greater(), &Crossing::end);
    WindingVector windings;
    std::size_t end = heights_.size;
    const auto fill_down_to = [&](std::size_t begin) {
        if (begin == end) return;
        const std::int64_t closed = solid_.deepest_closed(windings);
        fill({begin, end}, solid_.side_in(closed));
        for (const auto& [layer, cells, share] : passages_) {
            const Range common{std::max(begin, cells.begin), std::min(end, cells.end)};
            if (layer > closed && common.begin < common.end)
                fill_open(layer, common, windings[layer], share, fill);
        }
        end = begin;
    };
    for (const Crossing& crossing : crossings_) {
        fill_down_to(crossing.end);
        solid_.count(crossing.slot, crossing.facing, windings);
    }
    fill_down_to(0);
    for (const Range& cells : on_walls_) fill(cells, has_moved ? Side::inside : Side::surface);
    for (const Range& cells : on_given_) fill(cells, Side::surface);
}

}  // namespace gts_bbox
