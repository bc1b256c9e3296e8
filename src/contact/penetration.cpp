#include "contact/penetration.hpp"

#include <cassert>

#include "bvh/query/nearest.hpp"
#include "contact/convex_cell.hpp"
#include "contact/tolerances.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

double slack_between(const Posed& first, const Posed& second) {
    return measured::depth_error * (first.magnitude() + second.magnitude()) + derived::least_length;
}

/// A tree's own box, in its pose.
struct MovedBox {
    std::array<Point, 8> corners;
    std::array<Point, 3> normals = Pose::identity().rows;

    explicit MovedBox(const Posed& tree) {
        for (std::size_t i = 0; i < 8; ++i) {
            const auto on = [&](std::size_t k) {
                return ((i >> k & 1) != 0 ? tree.bvh().bounds.high : tree.bvh().bounds.low)[k];
            };
            corners[i] = tree.move({on(0), on(1), on(2)});
        }
        if (tree.pose() == nullptr) return;
        const Pose cofactors = tree.pose()->normalised().cofactors();
        for (Point& normal : normals) normal = unit_vector(cofactors.turn(normal));
    }

    [[nodiscard]] Plane side_toward(const Point& normal) const {
        return {std::ranges::max(corners, {},
                                 [&](const Point& p) { return dot(normal, p - corners[0]); }),
                normal};
    }
};

class DepthSearch {
public:
    DepthSearch(const Part& first, const Part& second, double tolerance,
                std::optional<double> threshold)
        : parts_{first, second},
          surfaces_{first.posed.with_tree(first.model->surface().tree()),
                    second.posed.with_tree(second.model->surface().tree())},
          slack_(slack_between(first.posed, second.posed)),
          gap_(tolerance - 2 * allowance()),
          threshold_(threshold),
          is_open_(first.model->solid().is_open() || second.model->solid().is_open()) {}

    /// `held` is a point in both, if one is known. It is all there is if a solid is flat.
    Penetration run(const std::optional<Point>& held) {
        consider({common_box()}, no_limit);
        while (!open_.empty() && !(threshold_ && found_.lower > *threshold_)) {
            std::ranges::pop_heap(open_, {}, &Region::rank);
            Region region = std::move(open_.back());
            open_.pop_back();
            if (!settle(region.upper)) refine(region);
        }
        if (held && !found_.point) probe(*held);
        for (const Region& region : open_) found_.upper = max(found_.upper, region.upper);
        found_.upper = max(found_.upper, found_.lower) + allowance();
        return found_;
    }

private:
    struct Region {
        ConvexCell cell;
        unsigned depth = 0;
        std::array<bool, 2> is_inside{};  ///< known to be all in that solid
        Point middle{};
        std::array<Triangle, 2> nearest{};  ///< to the middle
        Point worst{};                      ///< the corner that gives the upper bound
        double upper = 0;
        std::pair<double, std::uint64_t> rank{};
    };

    [[nodiscard]] double allowance() const { return 16 * slack_; }

    [[nodiscard]] ConvexCell common_box() {
        const std::array boxes{MovedBox(parts_[0].posed), MovedBox(parts_[1].posed)};
        const Box3 common = intersection(parts_[0].posed.bounds(), parts_[1].posed.bounds());
        ConvexCell cell;
        if (!common.is_ordered()) return cell;
        coarse_ = size_of(common) / 32;
        cell.corners.assign(boxes[0].corners.begin(), boxes[0].corners.end());
        for (std::uint32_t i = 0; i < 2; ++i) {
            const Posed walls = parts_[i].posed.with_tree(parts_[i].model->solid().walls());
            walls.visit_overlapping(common, [&](Slot slot) {
                if (const Triangle t = walls.triangle(slot); overlaps(bounds_of(t), common))
                    cell.add(t, i);
                return Next::go_on;
            });
        }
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

    Probe probe(const Point& p) {
        const std::array matches{surfaces_[0].closest(p), surfaces_[1].closest(p)};
        const double sum = matches[0].value + matches[1].value;
        const bool is_higher = sum > found_.lower;
        const bool is_taken = is_higher && parts_[0].holds(p) && parts_[1].holds(p);
        if (is_taken) {
            found_.lower = sum;
            found_.point = p;
        }
        return {{surfaces_[0].triangle(matches[0].slot), surfaces_[1].triangle(matches[1].slot)},
                is_higher && !is_taken};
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
        const bool is_open = parts_[part].model->solid().is_open();
        if (parts_[part].holds(region.middle)) {
            region.is_inside[part] = !is_open;
            return false;
        }
        return !is_open || std::ranges::none_of(region.cell.corners, [&](const Point& corner) {
            return parts_[part].holds(corner + chosen::corner_inset * (region.middle - corner));
        });
    }

    void consider(Region region, double upper) {
        if (region.cell.corners.empty()) return;
        region.middle = mean_of(region.cell.corners);
        if (is_outside(region, 0) || is_outside(region, 1)) return;
        const Probe middle = probe(region.middle);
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

    /// Between the middle, where `near` is the nearest triangle, and the worst corner, where `far`
    /// is.
    static Plane plane_between(const Region& region, const Triangle& near, const Triangle& far) {
        const auto foot = [](const Triangle& t, const Point& p) {
            return foot_on(Shape::triangle, t, p).point;
        };
        const auto tangent = [&](const Triangle& t, const Point& p) {
            return Plane{foot(t, p), unit_vector(p - foot(t, p))};
        };
        const Point& worst = region.worst;
        const Plane a = tangent(near, region.middle);
        const Plane b = tangent(far, worst + tuned::aim_inset * (region.middle - worst));
        const double excess = a.height_of(worst) - b.height_of(worst);
        const double at_middle = a.height_of(region.middle) - b.height_of(region.middle);
        if (excess > max(at_middle, 0.0) &&
            excess > 0.25 * (distance(near, worst) - distance(far, worst))) {
            return {region.middle +
                        max(at_middle / (at_middle - excess), 0.0) * (worst - region.middle),
                    unit_vector(a.normal - b.normal)};
        }
        // The two lie flush, so the cut goes where the corner leaves the nearer one.
        const Point edge = foot(near, worst);
        const Point normal = unit_normal(near);
        return {edge, unit_vector((worst - edge) - dot(worst - edge, normal) * normal)};
    }

    /// Nothing if the cell needs no cut after all.
    std::optional<Plane> plane_in_both(Region& region) {
        const Probe corner = probe(just_within(region, region.worst));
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
        const Plane plane = plane_between(region, near[part], far[part]);
        const auto [behind, before] =
            sides_of(region.cell.corners, plane, max(gap_ / 16, 2 * slack_));
        return behind && before ? plane : halving(region);
    }

    void refine(Region& region) {
        const std::optional<Plane> plane =
            region.cell.shards.empty() ? plane_in_both(region) : plane_among_shards(region);
        if (!plane) return;
        for (ConvexCell& part : region.cell.split(*plane, slack_))
            consider({std::move(part), region.depth + 1, region.is_inside}, region.upper);
    }

    std::array<Part, 2> parts_;
    std::array<Posed, 2> surfaces_;
    double slack_;
    double gap_;  ///< that may stay between the bounds
    std::optional<double> threshold_;
    bool is_open_;
    double coarse_ = 0;  ///< the size of the cells that trace the inside across a hole
    Penetration found_;
    std::vector<Region> open_;  ///< a heap
    std::uint64_t count_ = 0;
};

double finest_tolerance(const Part& first, const Part& second) {
    return 128 * slack_between(first.posed, second.posed);
}

/// How far their own boxes overlap, which the depth cannot exceed.
double depth_of_boxes(const Posed& first, const Posed& second) {
    if (first.empty() || second.empty()) return 0;
    const std::array boxes{MovedBox(first), MovedBox(second)};
    double least = no_limit;
    for (const MovedBox& box : boxes) {
        for (const Point& normal : box.normals) {
            std::array spans{Box<1>::empty(), Box<1>::empty()};
            for (std::size_t i = 0; i < 16; ++i)
                spans[i / 8].widen(
                    std::array{dot(normal, boxes[i / 8].corners[i % 8] - box.corners[0])});
            if (normal != Point{})
                least = min(least, min(spans[0].high[0] - spans[1].low[0],
                                       spans[1].high[0] - spans[0].low[0]));
        }
    }
    return max(least + 4 * slack_between(first, second), 0.0);
}

/// With a `threshold`, it stops once it is known on which side of that the depth lies.
Penetration find_depth(const Part& first, const Part& second, double tolerance,
                       std::optional<double> threshold) {
    const bool do_collide = collide(first, second, {});
    const std::optional<Point> held = do_collide ? std::nullopt : held_vertex(first, second);
    if (!do_collide && !held) return {};
    const double by_boxes = depth_of_boxes(first.posed, second.posed);
    Penetration found = by_boxes <= tolerance && do_collide
                            ? Penetration{0, by_boxes, {}}
                            : DepthSearch(first, second, tolerance, threshold).run(held);
    assert(0 <= found.lower && found.lower <= found.upper);
    if (!found.point && !threshold)
        found.point = do_collide ? clearance(first, second, {0, tolerance}).point : held;
    return found;
}

}  // namespace

Penetration penetration(const Part& first, const Part& second, double tolerance) {
    require_room_for(tolerance, finest_tolerance(first, second));
    return find_depth(first, second, min(tolerance, max_coordinate), {});
}

bool is_deeper_than(const Part& first, const Part& second, double threshold) {
    const double finest = finest_tolerance(first, second);
    threshold = max(threshold, finest);
    // The boxes come before the solids, which most flush parts then never need.
    return depth_of_boxes(first.posed, second.posed) > threshold &&
           find_depth(first, second, max(threshold / 100, finest), threshold).lower > threshold;
}

}  // namespace gts_bbox
