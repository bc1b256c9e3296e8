#include "contact/penetration.hpp"

#include <cassert>

#include "bvh/query/nearest.hpp"
#include "bvh/walk.hpp"
#include "contact/convex_cell.hpp"
#include "contact/moved_box.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

/// The tree of the faces that distances are measured to.
Posed surface_of(const Part& part) {
    return part.has_inside() ? part.posed.with_tree(part.model->surface().tree()) : part.posed;
}

bool is_open(const Part& part) {
    return part.has_inside() && part.model->solid().is_open();
}

/// The planes around a primitive, `room` away from it.
std::vector<Plane> sides_around(const Triangle& t, double room) {
    Point along = unit_vector(longest_edge_of(t));
    if (along == Point{}) along = {1, 0, 0};
    Point normal = unit_vector(cross(along, cross(unit_normal(t), along)));
    if (normal == Point{}) normal = any_perpendicular(along);
    std::vector<Plane> sides;
    const auto add = [&](const Point& way) {
        if (way != Point{}) sides.push_back({ends_along(t, way)[1] + room * way, way});
    };
    for (const Point& way : {normal, cross(normal, along), along}) {
        add(way);
        add(-1.0 * way);
    }
    for (const Plane& side : walls_around(t)) add(side.normal);
    return sides;
}

class DepthSearch {
public:
    DepthSearch(const Part& first, const Part& second, const DepthQuery& query)
        : parts_{first, second},
          surfaces_{surface_of(first), surface_of(second)},
          insides_(query.insides),
          slack_(slack_between(first.posed, second.posed)),
          gap_(query.tolerance - 2 * allowance()),
          threshold_(query.threshold),
          is_open_(is_open(first) || is_open(second)),
          common_(intersection(first.posed.bounds(), second.posed.bounds())),
          coarse_(size_of(common_) / 32) {}

    Penetration run() {
        if (parts_[0].has_inside() && parts_[1].has_inside()) search({common_box()});
        search_sheets(0);
        search_sheets(1);
        for (const Region& region : open_) found_.upper = max(found_.upper, region.upper);
        found_.upper = max(found_.upper, found_.lower) + allowance();
        return found_;
    }

private:
    /// A primitive that may have no inside next to it, and the part that it is of.
    struct Sheet {
        std::uint32_t part;
        Triangle corners;
    };

    struct Region {
        ConvexCell cell;
        unsigned depth = 0;
        std::array<bool, 2> is_inside{};  ///< known to be all in that solid
        const Sheet* sheet = nullptr;     ///< if the cell is a thin one around that
        Point middle{};
        std::array<Triangle, 2> nearest{};  ///< to the middle
        Point worst{};                      ///< the corner that gives the upper bound
        double upper = 0;
        std::pair<double, std::uint64_t> rank{};
    };

    [[nodiscard]] double allowance() const { return 16 * slack_; }

    [[nodiscard]] bool is_decided() const { return threshold_ && found_.lower > *threshold_; }

    void search(Region whole) {
        consider(std::move(whole), no_limit);
        while (!open_.empty() && !is_decided()) {
            std::ranges::pop_heap(open_, {}, &Region::rank);
            Region region = std::move(open_.back());
            open_.pop_back();
            if (!settle(region.upper)) refine(region);
        }
    }

    [[nodiscard]] Posed walls_of(std::uint32_t part) const {
        const Part& own = parts_[part];
        return own.has_inside() ? own.posed.with_tree(own.model->solid().walls()) : own.posed;
    }

    void add_shards(ConvexCell& cell, std::uint32_t part, const Box3& box) const {
        const Posed walls = walls_of(part);
        walls.visit_overlapping(box, [&](Slot slot) {
            if (const Triangle t = walls.triangle(slot); overlaps(bounds_of(t), box))
                cell.add(t, part);
            return Next::go_on;
        });
    }

    [[nodiscard]] ConvexCell common_box() const {
        const std::array boxes{MovedBox(parts_[0].posed), MovedBox(parts_[1].posed)};
        ConvexCell cell;
        if (!common_.is_ordered()) return cell;
        cell.corners.assign(boxes[0].corners.begin(), boxes[0].corners.end());
        add_shards(cell, 0, common_);
        add_shards(cell, 1, common_);
        for (const MovedBox& box : {boxes[1], boxes[0]}) {
            for (const Point& normal : box.normals) {
                for (const double way : {-1.0, 1.0}) {
                    if (normal != Point{})
                        cell = std::move(cell.split(box.side_toward(way * normal), slack_)[0]);
                }
            }
        }
        return cell;
    }

    /// Whether the search of the volumes has seen the points of such a face.
    [[nodiscard]] bool bounds_inside(const Role& role) const {
        return role.bounds_volume != 0 &&
               (insides_ == Insides::all || role.facing * role.normal >= 0);
    }

    void search_sheets(std::uint32_t part) {
        const Part& own = parts_[part];
        const Part& other = parts_[1 - part];
        if (!other.has_inside()) return;
        const Solid* solid = own.has_inside() ? &own.model->solid() : nullptr;
        if (solid != nullptr &&
            (solid->data().roles.empty()
                 ? bounds_inside(solid->role(0))
                 : std::ranges::all_of(solid->data().roles,
                                       [&](const Role& role) { return bounds_inside(role); })))
            return;
        const Posed walls = walls_of(part);
        const double stretch = walls.stretch();
        const auto may_be_deeper = [&](const Branch& branch) {
            const Box3 box = box_at(walls.bvh(), branch.place);
            if (!overlaps(walls.pose() != nullptr ? walls.pose()->move(box) : box, common_))
                return false;
            const Point centre = walls.move(centre_of(box));
            const double radius = stretch * norm(box.high - box.low) / 2;
            const double distance = surfaces_[1 - part].closest(centre).value;
            if (distance > radius + slack_ && !is_open(other) && !other.holds(centre, insides_))
                return false;
            return distance + radius > found_.upper;
        };
        walk(walls.bvh(), may_be_deeper, [&](Slot slot) {
            if (solid == nullptr ||
                (walls.bvh().ids[slot] < own.posed.bvh().size && !bounds_inside(solid->role(slot))))
                search_sheet({part, walls.triangle(slot)});
            return !is_decided();
        });
    }

    void search_sheet(const Sheet& sheet) {
        if (!overlaps(bounds_of(sheet.corners), common_)) return;
        Region region{.cell = {}, .sheet = &sheet};
        region.is_inside[sheet.part] = true;
        const Triangle nearest = probe(centroid(sheet.corners), &sheet).nearest[1 - sheet.part];
        region.cell.corners.assign(sheet.corners.begin(), sheet.corners.end());
        if (is_decided() || settle(bound(region.cell, sheet.corners, nearest).first)) return;
        // Thick enough that a face which lies on the sheet parts the cell in two.
        const double room = 3 * slack_;
        const Box3 box = grown(intersection(bounds_of(sheet.corners), common_), 4 * room);
        const std::array<Point, 8> corners = corners_of(box);
        region.cell.corners.assign(corners.begin(), corners.end());
        add_shards(region.cell, 1 - sheet.part, box);
        for (const Plane& side : sides_around(sheet.corners, room))
            region.cell = std::move(region.cell.split(side, slack_)[0]);
        search(std::move(region));
    }

    bool settle(double upper) {
        if (upper > max(found_.lower + gap_, threshold_.value_or(0))) return false;
        found_.upper = max(found_.upper, upper);
        return true;
    }

    static double distance(const Triangle& t, const Point& p) {
        return sqrt(project_on_triangle(p, t[0], t[1], t[2]).distance2);
    }

    struct Probe {
        std::array<Triangle, 2> nearest;
        bool is_refused;  ///< it would have raised the lower bound, but is not in both solids
    };

    Probe probe(const Point& p, const Sheet* sheet) {
        const auto is_sheet = [&](std::uint32_t part) {
            return sheet != nullptr && sheet->part == part;
        };
        Probe probe{};
        double sum = 0;
        for (std::uint32_t part = 0; part < 2; ++part) {
            if (is_sheet(part)) {
                probe.nearest[part] = sheet->corners;
                continue;
            }
            const Match match = surfaces_[part].closest(p);
            probe.nearest[part] = surfaces_[part].triangle(match.slot);
            sum += match.value;
        }
        if (sum <= found_.lower) return probe;
        probe.is_refused = !(is_sheet(0) || parts_[0].holds(p, insides_)) ||
                           !(is_sheet(1) || parts_[1].holds(p, insides_));
        if (!probe.is_refused) {
            found_.lower = sum;
            found_.point = p;
        }
        return probe;
    }

    /// The greatest sum of the distances to two triangles, and the corner that has it.
    static std::pair<double, Point> bound(const ConvexCell& cell, const Triangle& a,
                                          const Triangle& b) {
        spend(2 * cell.corners.size());
        std::pair<double, Point> most{-1, {}};
        for (const Point& corner : cell.corners) {
            if (const double sum = distance(a, corner) + distance(b, corner); sum > most.first)
                most = {sum, corner};
        }
        return most;
    }

    [[nodiscard]] Point just_within(const Region& region, const Point& corner) const {
        const Point inward = region.middle - corner;
        return corner + gap_ / max(8 * norm(inward), 2 * gap_) * inward;
    }

    /// A cell that no face passes through is all in a closed solid, or all outside it. Across a
    /// hole, its middle and its corners stand for it.
    bool is_outside(Region& region, std::uint32_t part) const {
        if (region.is_inside[part] ||
            std::ranges::any_of(region.cell.shards,
                                [&](const auto& shard) { return shard.surface == part; }))
            return false;
        const Part& own = parts_[part];
        if (own.holds(region.middle, insides_)) {
            region.is_inside[part] = !is_open(own);
            return false;
        }
        return !is_open(own) || std::ranges::none_of(region.cell.corners, [&](const Point& corner) {
            return own.holds(corner + chosen::corner_inset * (region.middle - corner), insides_);
        });
    }

    void consider(Region region, double upper) {
        if (region.cell.corners.empty()) return;
        region.middle = mean_of(region.cell.corners);
        if (is_outside(region, 0) || is_outside(region, 1)) return;
        const Probe middle = probe(region.middle, region.sheet);
        // Only a forged file gives a closed solid whose inside changes where there is no face.
        if (middle.is_refused && !is_open_ && region.cell.shards.empty()) return;
        region.nearest = middle.nearest;
        std::tie(region.upper, region.worst) =
            bound(region.cell, region.nearest[0], region.nearest[1]);
        region.upper = min(region.upper, upper);
        if (settle(region.upper)) return;
        region.rank = {region.upper, ++count_};
        open_.push_back(std::move(region));
        std::ranges::push_heap(open_, {}, &Region::rank);
    }

    static Plane halving(const Region& region) {
        const auto farthest_from = [&](const Point& p) {
            return std::ranges::max(region.cell.corners, {},
                                    [&](const Point& q) { return norm2(q - p); });
        };
        const Point one_end = farthest_from(region.middle);
        const Point other_end = farthest_from(one_end);
        Point normal{};
        normal[largest_axis(abs(other_end - one_end))] = 1;
        return {0.5 * (one_end + other_end), normal};
    }

    /// The plane that parts a sample of the shards best. A shard's own plane is the last resort,
    /// which always removes it.
    Plane plane_among_shards(Region& region) const {
        std::vector<ConvexCell::Shard>& shards = region.cell.shards;
        const std::size_t stride = shards.size() / 24 | 1;
        const auto cost_of = [&](const Plane& plane) {
            Point counts{};
            for (std::size_t i = 0; i < shards.size(); i += stride) {
                const auto [behind, before] =
                    sides_of(region.cell.corners_of(shards[i]), plane, slack_);
                counts = counts + Point{behind ? 1.0 : 0.0, before ? 1.0 : 0.0, 1};
            }
            spend(8);
            return (square(counts[0]) + square(counts[1])) / square(counts[2]);
        };
        const auto plane_of = [&](const ConvexCell::Shard& shard) {
            return Plane{region.cell.corners_of(shard)[0], shard.normal};
        };
        std::pair<double, Plane> best{no_limit, {}};
        const auto try_plane = [&](const Plane& plane, double bias) {
            if (const double cost = bias * cost_of(plane); cost < best.first) best = {cost, plane};
        };
        if (shards.size() > 2) try_plane(halving(region), 0.8);
        for (std::size_t i = 1; i < 4 && shards.size() > 2; ++i) {
            const ConvexCell::Shard& shard = shards[i * shards.size() / 4];
            const std::span<const Point> polygon = region.cell.corners_of(shard);
            std::size_t longest = 0;
            const auto side = [&](std::size_t k) {
                return polygon[(k + 1) % polygon.size()] - polygon[k];
            };
            for (std::size_t k = 1; k < polygon.size(); ++k)
                longest = norm2(side(k)) > norm2(side(longest)) ? k : longest;
            try_plane(plane_of(shard), 1);
            if (const Point normal = unit_vector(cross(shard.normal, side(longest)));
                normal != Point{})
                try_plane({polygon[longest], normal}, 1);
        }
        if (best.first < 0.79 && region.depth < 8 * tuned::max_guided_depth) return best.second;
        const auto chosen = shards.begin() + std::ssize(shards) / 2;
        const Plane own = plane_of(*chosen);
        shards.erase(chosen);
        return own;
    }

    /// Where the triangle that is nearest to the middle ceases to be so, on the way to the worst
    /// corner, at which `far` is nearer. It bisects the planes that touch the two, as seen from
    /// there.
    [[nodiscard]] Plane plane_between(const Region& region, std::size_t part, Triangle far) const {
        const Triangle& near = region.nearest[part];
        const double slight = gap_ / 16;
        Point beyond = region.worst;
        for (int rival = 0; rival < 4; ++rival) {
            const auto lead = [&](const Point& p) { return distance(near, p) - distance(far, p); };
            Point within = region.middle;
            for (int step = 0; step < 40 && (step == 0 || lead(beyond) > slight); ++step) {
                const Point p = 0.5 * (within + beyond);
                (lead(p) > slight / 4 ? beyond : within) = p;
            }
            spend(8);
            const Match third = surfaces_[part].closest(beyond);
            if (third.value > distance(far, beyond) - slight) break;
            far = surfaces_[part].triangle(third.slot);
        }
        // Between flush faces, and next to the surface, those planes are mostly rounding.
        if (are_flush(unit_normal(near), unit_normal(far)) ||
            distance(near, beyond) < tuned::least_sighting * slack_) {
            const Plane side = std::ranges::max(
                walls_around(near), {}, [&](const Plane& each) { return each.height_of(beyond); });
            if (side.height_of(beyond) > 0 && side.height_of(region.middle) < 0) return side;
        }
        const auto away_from = [&](const Triangle& t) {
            return unit_vector(beyond - foot_on(Shape::triangle, t, beyond).point);
        };
        const Point slope = away_from(near) - away_from(far);
        if (slope == Point{}) return {};
        const double lead = distance(near, beyond) - distance(far, beyond);
        return {beyond - lead / norm(slope) * unit_vector(slope), unit_vector(slope)};
    }

    /// Nothing if the cell needs no cut after all.
    std::optional<Plane> plane_in_both(Region& region) {
        const Probe corner = probe(just_within(region, region.worst), region.sheet);
        const auto& far = corner.nearest;
        const auto& near = region.nearest;
        if (settle(region.upper)) return {};
        if (corner.is_refused && is_open_ && norm(region.worst - region.middle) < coarse_)
            return {};
        for (const auto& [a, b] :
             {std::tie(far[0], near[1]), std::tie(near[0], far[1]), std::tie(far[0], far[1])}) {
            if (settle(region.upper = min(region.upper, bound(region.cell, a, b).first))) return {};
        }
        if (corner.is_refused || (region.depth > tuned::max_guided_depth && region.depth % 2 == 0))
            return halving(region);
        const auto excess = [&](std::size_t i) {
            return distance(near[i], region.worst) - distance(far[i], region.worst);
        };
        const std::size_t part = excess(1) > excess(0) ? 1 : 0;
        const Plane plane = plane_between(region, part, far[part]);
        const auto [behind, before] =
            sides_of(region.cell.corners, plane, max(gap_ / 16, 2 * slack_));
        return behind && before ? plane : halving(region);
    }

    void refine(Region& region) {
        const std::optional<Plane> plane =
            region.cell.shards.empty() ? plane_in_both(region) : plane_among_shards(region);
        if (!plane) return;
        for (ConvexCell& part : region.cell.split(*plane, slack_))
            consider({std::move(part), region.depth + 1, region.is_inside, region.sheet},
                     region.upper);
    }

    std::array<Part, 2> parts_;
    std::array<Posed, 2> surfaces_;
    Insides insides_;
    double slack_;
    double gap_;  ///< that may stay between the bounds
    std::optional<double> threshold_;
    bool is_open_;
    Box3 common_;
    double coarse_;  ///< the size of the cells that trace the inside across a hole
    Penetration found_;
    std::vector<Region> open_;  ///< a heap
    std::uint64_t count_ = 0;
};

}  // namespace

Penetration find_depth(const Part& first, const Part& second, const DepthQuery& query) {
    const double by_boxes = depth_of_boxes(first.posed, second.posed);
    const Penetration found = by_boxes <= query.threshold.value_or(query.tolerance)
                                  ? Penetration{0, by_boxes, {}}
                                  : DepthSearch(first, second, query).run();
    assert(0 <= found.lower && found.lower <= found.upper);
    return found;
}

Penetration penetration(const Part& first, const Part& second, double tolerance) {
    tolerance = depth_tolerance(tolerance, first.posed, second.posed);
    if (!collide(first, second, {0, Insides::all})) return {};
    Penetration found = find_depth(first, second, {tolerance, Insides::all});
    if (!found.point)
        found.point = clearance(first, second, {0, tolerance, true, Insides::all}).point;
    return found;
}

}  // namespace gts_bbox
