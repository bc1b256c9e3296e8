#include "solid/surface/face_cutter.hpp"

#include <cassert>

#include "bvh/query/nearest.hpp"
#include "geometry/hash.hpp"
#include "solid/field/crossings.hpp"
#include "solid/precision.hpp"

namespace gts_bbox {
namespace {

using Kind = Exposure::Kind;

/// By Gram-Schmidt, which unlike a cross product keeps a sliver's corners in its plane.
Point stable_normal(const Triangle& t) {
    const Point along = unit_vector(longest_edge_of(t));
    const auto across = [&](const Point& v) { return v - dot(v, along) * along; };
    const Point first = across(t[1] - t[0]);
    const Point second = across(t[2] - t[0]);
    const Point normal =
        unit_vector(cross(along, unit_vector(max_norm(first) > max_norm(second) ? first : second)));
    return dot(normal, unit_normal(t)) < 0 ? -1.0 * normal : normal;
}

/// Whether a ball that no crack could hold lies outside the solid, beside a line through `p`.
bool has_room_beside(const Solid& solid, const Point& p, const Point& normal, const Point& across,
                     double crack) {
    return std::ranges::any_of(
        std::array{normal + across, normal - across, across - normal, -1.0 * normal - across},
        [&](const Point& way) {
            const Point centre = p + crack * way;
            return solid.side_of(centre) == Side::outside &&
                   !closest(solid.walls(), {centre, crack / 4}).is_found();
        });
}

/// Its points are measured from the face's first corner.
class FaceCutter {
public:
    FaceCutter(const Solid& solid, const Contacts& contacts, Slot slot)
        : solid_(solid),
          contacts_(contacts),
          slot_(slot),
          near_(contacts.near[slot]),
          origin_(solid.walls().corner(slot, 0)) {
        const Bvh& walls = solid.walls();
        const Triangle face = walls.triangle(slot);
        corners_ = relative(face);
        normal_ = stable_normal(face);
        double largest = magnitude(bounds_of(face));
        for (const Slot other : near_) largest = max(largest, magnitude(walls.box(other)));
        height_ = probe_height(largest);
        crack_ = max(crack_at(solid, face), 4 * height_);
        can_bury_early_ = near_.size() >= tuned::fewest_cuts_to_bury && !contacts.part_of.empty() &&
                          solid.is_union_within(bounds_of(face));
    }

    std::vector<Piece> run() {
        std::vector<Id> parts;
        for (const Slot other : near_) parts.push_back(part_at(other));
        if (can_bury_early_ && is_in_another_part(corners_, std::move(parts)))
            return {{corners_, {}}};
        for (const Slot other : near_) meet(other);
        // Part by part; and as good as at random, which keeps the pieces few.
        sort_in_steps(cuts_, [](const Cut& a, const Cut& b) {
            return std::tie(a.part, a.rank, a.ends, a.across) <
                   std::tie(b.part, b.rank, b.ends, b.across);
        });
        Work all{std::move(cuts_), {}};
        for (const Overlay& overlay : overlays_) all.overlays.push_back(&overlay);
        divide(corners_, all, all.cuts.empty() ? 0 : all.cuts.back().part);
        return std::move(pieces_);
    }

private:
    /// A line in the face, as far as another face leads along it.
    struct Cut {
        Segment ends;
        Point across;
        Id part;
        std::uint64_t rank;
    };
    /// Where another face lies flush on this one.
    struct Overlay {
        Polygon corners;
        Id part;
        bool replaces;  ///< it coincides, and has the lower id; or else it is within a crack
    };
    struct Work {
        std::vector<Cut> cuts;
        std::vector<const Overlay*> overlays;
    };

    [[nodiscard]] Id part_at(Slot slot) const {
        return can_bury_early_ ? contacts_.part_of[slot] : 0;
    }

    /// Whether a part other than those that still meet the polygon holds it. Where many parts
    /// overlap, that spares most cuts.
    [[nodiscard]] bool is_in_another_part(const Polygon& polygon, std::vector<Id> meeting) const {
        meeting.push_back(part_at(slot_));
        meeting.erase(std::unique(meeting.begin(), meeting.end()), meeting.end());
        std::ranges::sort(meeting);
        const AxisRay ray = shortest_way_out(origin_ + mean_of(polygon), solid_.given().bounds);
        WindingVector windings;
        bool is_on_one = false;
        Posed(solid_.walls()).visit_overlapping(ray.box(), [&](Slot slot) {
            if (std::ranges::binary_search(meeting, part_at(slot))) return Next::skip_copies;
            const Triangle t = solid_.walls().triangle(slot);
            if (const int facing = crossing(t, ray); facing != 0)
                solid_.count(slot, facing, windings);
            is_on_one = intersects(t, ray.origin);
            return is_on_one ? Next::stop : Next::skip_copies;
        });
        return !is_on_one && solid_.deepest_closed(windings) >= 0;
    }

    [[nodiscard]] Polygon relative(const Triangle& t) const {
        return {t[0] - origin_, t[1] - origin_, t[2] - origin_};
    }

    [[nodiscard]] Polygon within(const Polygon& polygon, double height) const {
        return part_of(part_of(polygon, {height * normal_, normal_}, 0),
                       {-height * normal_, normal_}, 1);
    }

    void add_cut(const Segment& ends, const Point& across, Id part) {
        std::uint64_t rank = 0;
        for (const double x : ends[0] + ends[1])
            rank = scramble(rank + std::bit_cast<std::uint64_t>(x));
        if (across != Point{}) cuts_.push_back({ends, across, part, rank});
    }

    void add_overlay(Polygon corners, Id part, bool replaces) {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Segment edge{corners[i], corners[(i + 1) % corners.size()]};
            add_cut(edge, unit_vector(cross(normal_, unit_vector(edge[1] - edge[0]))), part);
        }
        if (corners.size() >= 3) overlays_.push_back({std::move(corners), part, replaces});
    }

    void meet(Slot slot) {
        spend(8);
        const Triangle other = solid_.walls().triangle(slot);
        const bool is_earlier = solid_.walls().ids[slot] < solid_.walls().ids[slot_];
        Polygon over = relative(other);
        for (std::size_t i = 0; i < 3; ++i) {
            const Point inward = cross(normal_, unit_vector(corners_[(i + 1) % 3] - corners_[i]));
            over = part_of(over, {corners_[i] - crack_ * inward, inward}, 1);
        }
        Polygon nearby = within(over, crack_);
        if (nearby.empty()) return;
        Polygon touching = within(over, height_);
        const Point other_normal = stable_normal(other);
        if (are_flush(normal_, other_normal)) {
            if (nearby != touching || !is_earlier)
                add_overlay(std::move(nearby), part_at(slot), false);
            if (!touching.empty()) add_overlay(std::move(touching), part_at(slot), is_earlier);
            return;
        }
        // The cut reaches a crack farther, since a sliver beside it may run into that crack.
        const Polygon on = within(touching, 0);
        const Point through = mean_of(!on.empty() ? on : !touching.empty() ? touching : nearby);
        const Point along = unit_vector(cross(normal_, other_normal));
        const auto [first, last] = ends_along(nearby, along);
        add_cut({through + (dot(along, first - through) - crack_) * along,
                 through + (dot(along, last - through) + crack_) * along},
                cross(normal_, along), part_at(slot));
    }

    /// What of the work concerns one side of a plane.
    [[nodiscard]] Work on_side(const Work& work, const Plane& plane, std::size_t side) const {
        spend(work.cuts.size() + work.overlays.size());
        Work own;
        for (Cut cut : work.cuts) {
            const std::array<bool, 2> sides = sides_of(cut.ends, plane, height_);
            if (!sides[side]) continue;
            if (sides[1 - side]) {
                const std::array heights{plane.height_of(cut.ends[0]),
                                         plane.height_of(cut.ends[1])};
                cut.ends[(heights[0] > 0) == (side == 1) ? 1 : 0] =
                    between(cut.ends[0], heights[0], cut.ends[1], heights[1]);
            }
            own.cuts.push_back(cut);
        }
        for (const Overlay* overlay : work.overlays) {
            if (sides_of(overlay->corners, plane, height_)[side]) own.overlays.push_back(overlay);
        }
        return own;
    }

    [[nodiscard]] bool divides(const Plane& plane, const Polygon& polygon) const {
        return sides_of(polygon, plane, height_) == std::array{true, true};
    }

    /// The sides of a convex outline leave all others on one side, and so would take quadratic
    /// time.
    [[nodiscard]] std::optional<Plane> halving(const Polygon& polygon,
                                               std::span<const Cut> cuts) const {
        if (cuts.size() < tuned::fewest_cuts_to_halve) return {};
        Polygon middles;
        for (const Cut& cut : cuts) middles.push_back(0.5 * (cut.ends[0] + cut.ends[1]));
        const Point first = unit_vector(corners_[1]);
        const Point second = cross(normal_, first);
        const Point way =
            width_along(middles, first) > width_along(middles, second) ? first : second;
        const Plane plane{mean_of(middles), way};
        const auto both = std::ranges::count_if(cuts, [&](const Cut& cut) {
            return sides_of(cut.ends, plane, height_) == std::array{true, true};
        });
        if (4 * both > std::ssize(cuts) || !divides(plane, polygon) || !divides(plane, middles))
            return {};
        return plane;
    }

    [[nodiscard]] static std::vector<Id> parts_in(const Work& work) {
        std::vector<Id> parts;
        for (const Cut& cut : work.cuts) parts.push_back(cut.part);
        for (const Overlay* overlay : work.overlays) parts.push_back(overlay->part);
        return parts;
    }

    /// `part` is the one whose cuts were being made.
    void divide(const Polygon& polygon, Work& work, Id part) {
        if (work.cuts.size() >= tuned::fewest_cuts_to_bury && work.cuts.back().part != part &&
            is_in_another_part(polygon, parts_in(work)))
            return pieces_.push_back({polygon, {}});
        if (!work.cuts.empty()) part = work.cuts.back().part;
        std::optional<Plane> plane = halving(polygon, work.cuts);
        while (!plane && !work.cuts.empty()) {
            const Plane line{work.cuts.back().ends[0], work.cuts.back().across};
            work.cuts.pop_back();
            if (divides(line, polygon)) plane = line;
        }
        if (!plane) return pieces_.push_back({polygon, exposure_of(polygon, work.overlays)});
        const std::size_t first = pieces_.size();
        for (const std::size_t side : {0, 1}) {
            Work own = on_side(work, *plane, side);
            divide(part_of(polygon, *plane, side, height_), own, part);
        }
        assert(pieces_.size() >= first + 2);
        if (pieces_.size() == first + 2 && pieces_[first].exposure == pieces_.back().exposure) {
            pieces_.pop_back();
            pieces_.back().corners = polygon;
        }
    }

    [[nodiscard]] bool covers(const Polygon& polygon, const Point& p) const {
        std::array<bool, 3> has_sign{};
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Point edge = polygon[(i + 1) % polygon.size()] - polygon[i];
            // Clipping leaves edges that are too short to have a direction.
            if (max_norm(edge) > height_)
                has_sign[1 + sign(dot(cross(normal_, unit_vector(edge)), p - polygon[i]))] = true;
        }
        const Point across = cross(normal_, unit_vector(longest_edge_of(polygon)));
        return has_sign[0] != has_sign[2] && width_along(polygon, across) > 4 * height_;
    }

    [[nodiscard]] Exposure exposure_of(const Polygon& polygon,
                                       std::span<const Overlay* const> overlays) const {
        const Point middle = mean_of(polygon);
        bool is_overlaid = false;
        for (const Overlay* overlay : overlays) {
            if (!covers(overlay->corners, middle)) continue;
            if (overlay->replaces) return {};
            is_overlaid = true;
        }
        const auto is_solid_at = [&](double height) {
            return solid_.side_of(origin_ + (middle + height * normal_)) != Side::outside;
        };
        const bool is_before = is_solid_at(height_);
        const bool is_behind = is_solid_at(-height_);
        // Where the face of a closed body bounds nothing, it lies in a cavity.
        if (is_before == is_behind && (is_before || solid_.role(slot_).bounds_volume != 0))
            return {};
        const auto facing = static_cast<std::int8_t>(int{is_behind} - int{is_before});
        const Point across = cross(normal_, unit_vector(longest_edge_of(polygon)));
        const auto is_shut = [&](int side) {
            return side == -facing || is_solid_at(side * crack_);
        };
        const bool is_in_crack =
            !near_.empty() && width_along(polygon, across) <= 4 * crack_
                ? !has_room_beside(solid_, origin_ + middle, normal_, across, crack_)
                : is_overlaid && is_shut(1) && is_shut(-1);
        return {is_in_crack ? Kind::in_crack : facing == 0 ? Kind::sheet : Kind::boundary, facing};
    }

    const Solid& solid_;
    const Contacts& contacts_;
    Slot slot_;
    std::span<const Slot> near_;
    Point origin_;
    bool can_bury_early_ = false;
    Polygon corners_;
    Point normal_{};
    double height_ = 0;  ///< of the inside tests. What is nearer to a plane counts as in it.
    double crack_ = 0;
    std::vector<Cut> cuts_;
    std::vector<Overlay> overlays_;
    std::vector<Piece> pieces_;
};

}  // namespace

// A power of two, so that two faces that meet nearly always agree on it.
double probe_height(double magnitude) {
    return std::ldexp(measured::probe_height, std::ilogb(max(magnitude, derived::least_square)));
}

double crack_at(const Solid& solid, const Triangle& face) {
    return max(Precision(solid.given().bounds).widest_gap(face),
               4 * probe_height(magnitude(bounds_of(face))));
}

std::vector<Piece> pieces_of(const Solid& solid, const Contacts& contacts, Slot slot) {
    return FaceCutter(solid, contacts, slot).run();
}

bool has_room_at(const Solid& solid, const Triangle& face, const Point& p) {
    const Point along = unit_vector(longest_edge_of(face));
    Point normal = unit_normal(face);
    if (normal == Point{}) normal[(largest_axis(abs(along)) + 1) % 3] = 1;
    // Other faces may pass through `p` too, and leave no room along one line.
    const Point across = cross(normal, along);
    return std::ranges::any_of(
        std::array{across, 0.5 * across + 0.87 * along, 0.5 * across - 0.87 * along},
        [&](const Point& way) {
            return has_room_beside(solid, p, normal, way, crack_at(solid, face));
        });
}

}  // namespace gts_bbox
