#include "contact/separation.hpp"

#include "contact/hull_depth.hpp"
#include "contact/moved_box.hpp"
#include "contact/near_pairs.hpp"
#include "contact/way_out.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

/// The way between the hulls is the best for convex parts. Others may have a shorter one, which is
/// sought along their own normals and all round, and then near the most promising of those.
class DirectionSearch {
public:
    DirectionSearch(const WayOutSearch& search, const WayOut& first, double tolerance)
        : search_(search), tolerance_(tolerance), best_(first), promising_{first} {}

    /// Also finds a narrow free place, such as a slot that the part fits exactly.
    void try_whole_way(const Point& direction) {
        const auto is_same = [&](const Point& other) {
            return dot(other, direction) > 1 - chosen::parallel_cosine_gap;
        };
        if (direction == Point{} || std::ranges::any_of(tried_, is_same)) return;
        tried_.push_back(direction);
        if (const auto way = search_.along(direction, tuned::promising_way_out * best_.length))
            note(*way);
    }

    /// Toward the points of a lattice on a cube.
    void try_all_round() {
        for (int i = 0; i < 7 * 7 * 7; ++i) {
            const Point aim = vec_cast<double>(Vec3<int>{i % 7 - 3, i / 7 % 7 - 3, i / 49 - 3});
            if (max_norm(aim) < 3) continue;
            // A free pocket may end before the longer of these.
            for (const double share : {tuned::promising_way_out, 1 / tuned::promising_way_out}) {
                if (const auto way = within(unit_vector(aim), share * best_.length)) note(*way);
            }
        }
    }

    Point finish() {
        std::ranges::sort(promising_, {},
                          [](const WayOut& way) { return std::pair(way.length, way.direction); });
        std::vector<Point> starts;
        for (const WayOut& way : promising_) {
            const auto is_near = [&](const Point& start) {
                return dot(start, way.direction) > 0.9;
            };
            if (way.length > tuned::promising_way_out * best_.length ||
                starts.size() == tuned::refined_directions)
                break;
            if (std::ranges::any_of(starts, is_near)) continue;
            starts.push_back(way.direction);
            keep_if_shorter(refined(way));
        }
        return best_.length * best_.direction;
    }

private:
    /// One test at the end rules out most directions.
    [[nodiscard]] std::optional<WayOut> within(const Point& direction, double limit) const {
        if (limit <= 0 || search_.do_overlap(limit * direction)) return {};
        return search_.along(direction, limit);
    }

    void keep_if_shorter(const WayOut& way) {
        if (way.length < best_.length - tolerance_ / 4) best_ = way;
    }

    void note(const WayOut& way) {
        promising_.push_back(way);
        keep_if_shorter(way);
    }

    /// A pattern search on the sphere, which first tries the normal at the last contact.
    [[nodiscard]] WayOut refined(WayOut way) const {
        const auto improves = [&](const Point& direction) {
            const std::optional<WayOut> next = within(direction, way.length - tolerance_ / 4);
            if (next) way = *next;
            return next.has_value();
        };
        const auto improves_by_turning = [&](double angle) {
            const Point x = angle * any_perpendicular(way.direction);
            const Point y = cross(way.direction, x);
            const std::array turns{x, y, 0.7 * (x + y), 0.7 * (x - y)};
            return std::ranges::any_of(turns, [&](const Point& turn) {
                return improves(unit_vector(way.direction + turn)) ||
                       improves(unit_vector(way.direction - turn));
            });
        };
        for (double angle = 0.25; angle * way.length > tolerance_ && angle > 0x1p-8;) {
            if (!improves(way.normal) && !improves_by_turning(angle)) angle /= 2;
        }
        return way;
    }

    const WayOutSearch& search_;
    double tolerance_;
    WayOut best_;
    std::vector<WayOut> promising_;
    std::vector<Point> tried_;
};

}  // namespace

Point separation(const Part& first, const Part& second, double tolerance, Insides insides) {
    tolerance = depth_tolerance(tolerance, first.posed, second.posed);
    const WayOutSearch way_out(first, second, insides);
    if (!way_out.do_overlap({})) return {};
    const Point between_hulls = way_between_hulls(first.posed, second.posed, tolerance / 2);
    DirectionSearch search(way_out, way_out.along(between_hulls, no_limit).value_or(WayOut{}),
                           tolerance);
    std::vector<Point> normals;
    for (const Part* part : {&first, &second})
        std::ranges::copy(MovedBox(part->posed).normals, std::back_inserter(normals));
    visit_near_pairs(first.posed, second.posed, {0, true}, [&](Slot a, Slot b) {
        normals.insert(normals.end(), {unit_normal(first.posed.triangle(a)),
                                       unit_normal(second.posed.triangle(b))});
        return normals.size() < 32 ? 0.0 : -1.0;
    });
    for (const Point& normal : normals) {
        search.try_whole_way(normal);
        search.try_whole_way(-1.0 * normal);
    }
    search.try_all_round();
    return search.finish();
}

}  // namespace gts_bbox
