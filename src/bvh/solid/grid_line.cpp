#include "bvh/solid/grid_line.hpp"

#include <algorithm>

#include "geometry/intersect.hpp"
#include "geometry/predicates.hpp"
#include "runtime/equal_span.hpp"

namespace gts_bbox {

GridLine::Run GridLine::cells_beside(const Triangle& t) const {
    const auto [low, high] = std::minmax({t[0][2], t[1][2], t[2][2]});
    const auto begin = std::ranges::lower_bound(heights_, low);
    const auto end = begin == heights_.end() || *begin > high
                         ? begin
                         : std::upper_bound(begin, heights_.end(), high);
    return {static_cast<std::size_t>(begin - heights_.begin()),
            static_cast<std::size_t>(end - heights_.begin())};
}

/// `facing` is the sign of the normal's z. The run is usually empty, and then marks where the plane
/// is.
GridLine::Run GridLine::cells_in_plane(const Triangle& t, Run beside, int facing) const {
    const auto level = [&](double z) { return facing * orientation(t, {x_, y_, z}); };
    const auto run =
        equal_span(heights_.subspan(beside.begin, beside.end - beside.begin), 0, level);
    const auto begin = static_cast<std::size_t>(run.data() - heights_.data());
    return {begin, begin + run.size()};
}

void GridLine::note_crossing(const Triangle& t, int weight) {
    const int facing = weight == 0 ? 0 : line_crossing(t, {cell(0), 2});
    if (facing != 0)
        crossings_.emplace_back(cells_in_plane(t, cells_beside(t), facing).begin, facing * weight);
}

void GridLine::note_contact(const Triangle& t, std::vector<Run>& contacts) const {
    const auto side = [&](std::size_t i) {
        return orientation_along(2, t[i], t[(i + 1) % 3], cell(0));
    };
    const std::array sides{side(0), side(1), side(2)};
    if (have_opposite_signs(sides[0], sides[1], sides[2])) return;
    const int facing = sign(sides[0] + sides[1] + sides[2]);
    const Run beside = cells_beside(t);
    if (facing != 0) return contacts.push_back(cells_in_plane(t, beside, facing));
    // The line runs in the triangle's plane.
    spend(beside.end - beside.begin);
    for (std::size_t k = beside.begin; k < beside.end; ++k) {
        if (intersects(t, cell(k))) contacts.push_back({k, k + 1});
    }
}

void GridLine::classify(double x, double y, Fill fill) {
    x_ = x;
    y_ = y;
    if (!field_.is_watertight() && !field_.boundary().is_short()) {
        for (std::size_t k = 0; k < heights_.size(); ++k) fill(k, k + 1, field_.side_of(cell(k)));
        return;
    }
    crossings_.clear();
    on_surface_.clear();
    on_mended_surface_.clear();
    const WeightedMesh& mesh = field_.mesh();
    const Box3 path = AxisRay{cell(0), 2}.box();
    mesh.visit_near(path, [&](Slot slot) {
        note_crossing(mesh.triangle(slot), mesh.weight(slot));
        note_contact(mesh.bvh.triangle(slot), on_surface_);
        if (mesh.widest_crack > 0 && mesh.weight(slot) != 0)
            note_contact(mesh.triangle(slot), on_mended_surface_);
        return true;
    });
    crossings_.emplace_back(0, 0);
    std::ranges::sort(crossings_, std::greater());

    const bool do_crossings_decide =
        field_.is_watertight() || field_.boundary().greatest_share(path) < 0.49;
    std::size_t end = heights_.size();
    int sum = 0;
    for (const auto& [begin, step] : crossings_) {
        if (do_crossings_decide) {
            fill(begin, end, field_.side_by_crossings(sum));
        } else {
            for (std::size_t k = begin; k < end; ++k)
                fill(k, k + 1, field_.side_by_crossings_above(cell(k), sum));
        }
        end = begin;
        sum += step;
    }
    for (const Run& run : on_mended_surface_) fill(run.begin, run.end, Side::inside);
    for (const Run& run : on_surface_) fill(run.begin, run.end, Side::surface);
}

}  // namespace gts_bbox
