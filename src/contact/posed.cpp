#include "contact/posed.hpp"

#include "bvh/extent.hpp"
#include "bvh/query/nearest.hpp"
#include "solid/field/crossings.hpp"

namespace gts_bbox {

Inverse::Inverse(const Pose& forward) {
    const double size = forward.largest_entry();
    const Pose unit = forward.normalised();
    const double determinant = unit.determinant();
    if (size < 1e-40 || size > 1e40 || abs(determinant) < 0x1p-24) return;
    const Pose cofactors = unit.cofactors();
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j)
            pose.rows[i][j] = cofactors.rows[j][i] / (determinant * size);
    }
    pose.shift = -1.0 * pose.turn(forward.shift);
    stretch = pose.stretch() * (1 + 0x1p-46 / abs(determinant));
    condition = stretch * forward.stretch();
}

void Posed::search_moved(Child child, const Point& p, Match& best) const {
    spend(node_width);
    if (is_leaf(child)) {
        for (Slot slot = slot_of(packet_of(child), 0); slot < slot_of(packet_of(child) + 1, 0);
             ++slot) {
            if (!bvh.is_padding(slot))
                best = std::min(best, {foot_on(bvh.shape, (*this)[slot].corners, p).distance,
                                       bvh.ids[slot], slot});
        }
        return;
    }
    const Node& node = bvh.nodes[child];
    const Pose normals = pose->normalised().cofactors();
    const double rounding = 0x1p-46 * (max_norm(p) + magnitude());
    SmallVector<Match, node_width> order;
    for (Id lane = 0; node.used_lanes >> lane != 0; ++lane) {
        const Extent extent(bvh, child * node_width + lane);
        const Point away = p - pose->move(extent.centre);
        double gap = 0;
        for (const Point& direction :
             {away, normals.turn(extent.axes[1]), normals.turn(extent.axes[2])}) {
            const Point axis = (dot(direction, away) < 0 ? -1.0 : 1.0) * unit_vector(direction);
            gap = max(gap, dot(axis, away) - extent.reach(pose->turn_back(axis)));
        }
        order.push_back({gap - rounding, lane, node.children[lane]});
    }
    std::sort(order.begin(), order.end());
    for (const Match& next : order) {
        if (next.value <= best.value) search_moved(next.slot, p, best);
    }
}

Match Posed::closest(const Point& p, Match limit) const {
    if (pose == nullptr) {
        kernels().visit_near(bvh, {p, limit.value},
                             [&](Match match) { return limit = std::min(limit, match); });
    } else if (bvh.size > 0 &&
               (inverse().condition > 1 + 0x1p-8 || !is_in_range(inverse().pose.move(p)))) {
        search_moved(bvh.root(), p, limit);
    } else if (bvh.size > 0) {
        const double slack = slack_for(max_norm(p));
        const auto reach = [&] { return limit.value * inverse().stretch + slack; };
        kernels().visit_near(bvh, {inverse().pose.move(p), reach()}, [&](Match match) {
            limit = std::min(limit, {foot_on(bvh.shape, (*this)[match.slot].corners, p).distance,
                                     match.id, match.slot});
            return Match::none(reach());
        });
    }
    return limit;
}

void Posed::visit_moved_boxes(const Bvh& tree, Child child, const Box3& box,
                              FunctionRef<void(Slot)> visit) const {
    spend(packet_width);
    if (is_leaf(child)) {
        for (Slot slot = slot_of(packet_of(child), 0); slot < slot_of(packet_of(child) + 1, 0);
             ++slot) {
            if (!tree.is_padding(slot)) visit(slot);
        }
        return;
    }
    const Node& node = tree.nodes[child];
    for (std::size_t lane = 0; node.used_lanes >> lane != 0; ++lane) {
        if (overlaps(pose->move(box_of_child(tree, node, lane)), box))
            visit_moved_boxes(tree, node.children[lane], box, visit);
    }
}

void Posed::visit_overlapping(const Box3& box, FunctionRef<void(Slot)> visit) const {
    if (pose != nullptr && bvh.size > 0) return visit_moved_boxes(bvh, bvh.root(), box, visit);
    kernels().visit_overlapping(bvh, box, OverlapTest::exact, [&](Slot slot) {
        visit(slot);
        return Next::go_on;
    });
}

Side Posed::side_of(const Solid& solid, const Point& p) const {
    if (pose == nullptr) return solid.side_of(p);
    if (!overlaps(bounds(), {p, p})) return Side::outside;
    const bool has_inverse = inverse().condition < no_limit;
    const Point back = has_inverse ? inverse().pose.move(p) : Point{};
    if (has_inverse) {
        if (!overlaps(grown(bvh.bounds, slack_for(max_norm(p))), {back, back}))
            return Side::outside;
        const auto is_near = [&](const Bvh& tree) {
            return gts_bbox::closest(tree, {back, slack_for(max_norm(p))}).is_found();
        };
        if (!is_near(bvh) && (solid.data().has_moved == 0 || !is_near(solid.walls())))
            return solid.side_of(back);
    }
    // So near the surface, only the moved triangles can tell.
    bool is_on = false;
    visit_overlapping({p, p},
                      [&](Slot slot) { is_on = is_on || intersects((*this)[slot].corners, p); });
    if (is_on) return Side::surface;
    if (solid.is_open() && has_inverse)
        return solid.side_of(back) == Side::inside ? Side::inside : Side::outside;
    const AxisRay ray = shortest_way_out(p, bounds());
    Tally tally;
    visit_moved_boxes(solid.walls(), solid.walls().root(), ray.box(), [&](Slot slot) {
        if (const int facing = crossing(pose->move(solid.walls().triangle(slot)), ray); facing != 0)
            solid.count(slot, facing, tally);
    });
    return solid.side_in(solid.deepest_closed(tally));
}

void Posed::visit_along(const Ray& ray, Kernels::RayVisitor visit) const {
    if (pose == nullptr) return kernels().visit_along_one(bvh, ray, 0, visit);
    if (inverse().condition < no_limit) {
        const Ray back{inverse().pose.move(ray.origin),
                       {},
                       inverse().pose.turn(ray.direction().rounded()),
                       ray.t_min,
                       ray.t_max};
        if (is_in_range(back.origin) && is_in_range(back.head) && max_norm(back.head) > 0x1p-500)
            return kernels().visit_along_one(bvh, back, 2 * slack_for(max_norm(ray.origin)), visit);
    }
    visit_overlapping(bounds(), [&](Slot slot) { visit(0, slot); });
}

}  // namespace gts_bbox
