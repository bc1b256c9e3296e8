#include "contact/hull_depth.hpp"

#include <map>
#include <queue>

#include "bvh/walk.hpp"
#include "geometry/intersect.hpp"
#include "geometry/polygon.hpp"

namespace gts_bbox {
namespace {

/// The vertex that is farthest in a direction.
Point support_of(const Posed& part, const Point& direction) {
    const Bvh& bvh = part.bvh();
    const Point own = part.pose() != nullptr ? part.pose()->turn_back(direction) : direction;
    const Point origin = bvh.frame.centre;
    std::pair<double, Point> best{-no_limit, {}};
    walk(
        bvh, [&](const Branch& branch) { return -branch.rank >= best.first; },
        [&](Slot slot) {
            for (const Point& p : bvh.triangle(slot))
                best = std::max(best, {dot(own, p - origin), p});
            return true;
        },
        [&](Place place) {
            const Extent extent(bvh, place);
            return -dot(own, extent.centre - origin) - extent.reach(own);
        });
    return part.move(best.second);
}

/// It grows within the set of shifts at which the hulls overlap. Exact signs keep it convex.
class Polytope {
public:
    Polytope(const Posed& first, const Posed& second) : first_(first), second_(second) {}

    Point run(double tolerance) {
        if (!start()) return best_.second;
        while (true) {
            const auto [distance, number] = nearest_.top();
            nearest_.pop();
            if (facets_[number].is_gone) continue;
            const Triangle t = triangle(facets_[number]);
            const Point p = extreme(unit_normal(t));
            if (best_.first - distance <= tolerance || orientation(t, p) != outer_side())
                return best_.second;
            expand(number, p);
        }
    }

private:
    using Corners = std::array<std::uint32_t, 3>;
    using Edge = std::array<std::uint32_t, 2>;
    struct Facet {
        Corners corners;
        bool is_gone = false;
    };

    static int outer_side() { return orientation({}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}); }

    Point extreme(const Point& direction) {
        const Point p = support_of(first_, direction) - support_of(second_, -1.0 * direction);
        if (direction != Point{}) best_ = std::min(best_, {dot(direction, p), direction});
        return p;
    }

    [[nodiscard]] Triangle triangle(const Facet& facet) const {
        return {points_[facet.corners[0]], points_[facet.corners[1]], points_[facet.corners[2]]};
    }

    /// Makes a tetrahedron, unless the set is flat.
    bool start() {
        std::vector<Point> all;
        const auto add_ends = [&](const Point& way) {
            all.insert(all.end(), {extreme(way), extreme(-1.0 * way)});
        };
        for (const Point& axis : Pose::identity().rows) add_ends(axis);
        const auto farthest = [&](auto distance) { return std::ranges::max(all, {}, distance); };
        Triangle base{all[0]};
        base[1] = farthest([&](const Point& p) { return max_norm(p - base[0]); });
        const Point along = unit_vector(base[1] - base[0]);
        add_ends(any_perpendicular(along));
        add_ends(cross(along, any_perpendicular(along)));
        base[2] = farthest([&](const Point& p) { return max_norm(cross(along, p - base[0])); });
        const Plane plane{base[0], unit_normal(base)};
        add_ends(plane.normal);
        const Point apex = farthest([&](const Point& p) { return abs(plane.height_of(p)); });
        if (orientation(base, apex) == 0) return false;
        if (orientation(base, apex) == outer_side()) std::swap(base[1], base[2]);
        points_ = {base[0], base[1], base[2], apex};
        for (const Corners& corners : {Corners{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}})
            add(corners);
        return true;
    }

    void add(const Corners& corners) {
        for (std::size_t i = 0; i < 3; ++i)
            facet_at_[{corners[i], corners[(i + 1) % 3]}] = facets_.size();
        const Triangle t = triangle(facets_.emplace_back(Facet{corners}));
        nearest_.emplace(dot(unit_normal(t), t[0]), facets_.size() - 1);
    }

    /// Replaces the facets that see `p` by a cone from it to their horizon.
    void expand(std::size_t seen, const Point& p) {
        std::vector<Edge> horizon;
        facets_[seen].is_gone = true;
        for (std::vector pending{seen}; !pending.empty();) {
            spend(8);
            const Corners corners = facets_[pending.back()].corners;
            pending.pop_back();
            for (std::size_t i = 0; i < 3; ++i) {
                const std::size_t next = facet_at_[{corners[(i + 1) % 3], corners[i]}];
                if (facets_[next].is_gone) continue;
                // One in whose plane it lies goes too, so that no facet is without area.
                if (orientation(triangle(facets_[next]), p) == -outer_side()) {
                    horizon.push_back({corners[i], corners[(i + 1) % 3]});
                } else {
                    facets_[next].is_gone = true;
                    pending.push_back(next);
                }
            }
        }
        const auto apex = static_cast<std::uint32_t>(points_.size());
        points_.push_back(p);
        for (const auto [from, to] : horizon) add({from, to, apex});
    }

    const Posed& first_;
    const Posed& second_;
    std::pair<double, Point> best_{no_limit, {}};  ///< the shortest move yet
    std::vector<Point> points_;
    std::vector<Facet> facets_;
    std::map<Edge, std::size_t> facet_at_;
    using Ranked = std::pair<double, std::size_t>;
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> nearest_;
};

}  // namespace

Point way_between_hulls(const Posed& first, const Posed& second, double tolerance) {
    return Polytope(first, second).run(tolerance);
}

}  // namespace gts_bbox
