#include "contact/sweep.hpp"

#include "contact/advancement.hpp"
#include "contact/clash.hpp"
#include "contact/held.hpp"
#include "contact/near_pairs.hpp"
#include "contact/scales.hpp"
#include "geometry/polygon.hpp"

namespace gts_bbox {
namespace {

/// One part on its way past another.
struct Encounter {
    const Part& fixed;
    const Model& moving;
    Motion motion;
    Insides insides;
    double tolerance;

    [[nodiscard]] Part at(double t) const {
        const Pose pose = motion.at(t);
        return Part::borrowing(moving, &pose);
    }

    /// How long a move of that length takes at least.
    [[nodiscard]] double time_for(double length) const {
        const double speed = motion.top_speed(moving.bvh().bounds);
        return speed > length ? length / speed : 1;
    }

    /// Narrows down a change from false to true, and gives the times on either side of it.
    [[nodiscard]] std::array<double, 2> bisect(std::array<double, 2> times,
                                               FunctionRef<bool(const Part&)> has_begun) const {
        while (times[1] - times[0] > max(time_for(tolerance / 2), 2 * epsilon)) {
            const double middle = (times[0] + times[1]) / 2;
            times[has_begun(at(middle)) ? 1 : 0] = middle;
        }
        return times;
    }

    /// The pair that is nearest at one time, as a contact at another.
    [[nodiscard]] Contact contact(double t, double seen_at) const {
        Contact found = clearance(fixed, at(seen_at), {no_limit, tolerance, true, insides});
        found.value = t;
        return found;
    }

    [[nodiscard]] Contact first_collision(double margin, double earliest, double latest) const {
        const auto is_held = [&](const Part& moved) {
            return held_point(fixed, moved, insides).has_value();
        };
        const Contact found =
            advance(fixed.posed, moving.bvh(), motion, {margin, tolerance, earliest, latest});
        if (found.value == earliest || insides == Insides::none) return found;
        if (is_held(at(earliest))) return contact(earliest, earliest);
        // A part can come in through a hole, without touching anything.
        const double end = min(found.value, latest);
        if (!is_held(at(end))) return found;
        const auto [before, after] = bisect({earliest, end}, is_held);
        return contact(before, after);
    }
};

/// A depth changes no faster than the part moves. And while a copy that is lifted by less than the
/// threshold stays free, the depth stays under that, which takes a sliding part along in one step.
class ClashSweep {
public:
    ClashSweep(const Encounter& encounter, double threshold, double latest)
        : encounter_(encounter), threshold_(threshold), latest_(latest) {}

    [[nodiscard]] Contact run() const {
        const Part& fixed = encounter_.fixed;
        const auto is_in_thin_walls = [&](const Part& moved) {
            return clash_in_thin_walls(fixed, moved, threshold_);
        };
        for (double t = 0, before = 0;;) {
            if (!collide(fixed, encounter_.at(t), {0, encounter_.insides})) {
                before = t = encounter_.first_collision(0, t, latest_).value;
                if (t > latest_) return {};
            }
            const Part moved = encounter_.at(t);
            if (is_in_thin_walls(moved)) {
                const auto [last_clear, after] = encounter_.bisect({before, t}, is_in_thin_walls);
                return encounter_.contact(last_clear, after);
            }
            const double room = room_left(moved);
            if (room <= encounter_.tolerance / 2) return encounter_.contact(t, t);
            if (t == latest_) return {};
            before = t;
            t = min(max(t + encounter_.time_for(min(room, threshold_ / 2)), lifted_until(moved, t)),
                    latest_);
        }
    }

private:
    /// By how much the depth may grow. It is measured only as finely as that needs.
    [[nodiscard]] double room_left(const Part& moved) const {
        const double finest =
            max(encounter_.tolerance / 2, finest_depth(encounter_.fixed.posed, moved.posed));
        for (double tolerance = max(threshold_ / 4, finest);;
             tolerance = max(tolerance / 8, finest)) {
            const Penetration depth = find_depth(
                encounter_.fixed, moved, {tolerance, insides_for_depth(encounter_.insides)});
            const double room = threshold_ - depth.upper;
            if (room > tolerance || depth.lower > threshold_ || tolerance == finest) return room;
        }
    }

    /// Around the normals of two faces that touch, and those first.
    [[nodiscard]] std::vector<Point> lifts_for(const Part& moved) const {
        std::vector<Pose> frames;
        const Posed& fixed = encounter_.fixed.posed;
        visit_near_pairs(fixed, moved.posed, {2 * encounter_.tolerance, true}, [&](Slot a, Slot b) {
            for (const Triangle& t : {fixed.triangle(a), moved.posed.triangle(b)}) {
                const Point along = unit_vector(longest_edge_of(t));
                if (const Point normal = unit_normal(t); normal != Point{})
                    frames.push_back({{normal, along, cross(normal, along)}, {}});
            }
            return -1.0;
        });
        std::vector<Point> lifts;
        for (const double aslant : {0.0, 1.0}) {
            for (const Pose& frame : frames) {
                for (int i = 0; i < 27; ++i) {
                    const Point way =
                        vec_cast<double>(Vec3<int>{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1});
                    if (way != Point{} && max(abs(way[1]), abs(way[2])) == aslant)
                        lifts.push_back(unit_vector(frame.turn_back(way)));
                }
            }
        }
        return lifts;
    }

    [[nodiscard]] double lifted_until(const Part& moved, double t) const {
        // A higher lift could take a thin rod out of a wall that it passes through.
        const double height =
            min(threshold_, min(width_of(encounter_.fixed.posed), width_of(moved.posed)) / 4);
        double until = t;
        unsigned tries = 0;
        const std::vector<Point> lifts = lifts_for(moved);
        // One that only rounding keeps off a second wall would soon meet that.
        for (const double margin : {height / 4, 0.0}) {
            for (const Point& lift : lifts) {
                if (collide(encounter_.fixed, moved.shifted(height * lift),
                            {margin, encounter_.insides}))
                    continue;
                Encounter lifted = encounter_;
                lifted.motion = encounter_.motion.shifted(height * lift);
                until = max(until, lifted.first_collision(0, t, latest_).value);
                if (until >= latest_ || ++tries == tuned::most_lifts) return until;
            }
        }
        return until;
    }

    const Encounter& encounter_;
    double threshold_;
    double latest_;
};

}  // namespace

Contact sweep(const Part& fixed, const Model& moving, const Motion& motion, SweepSearch search) {
    if (fixed.posed.empty() || moving.bvh().size == 0) return {};
    Encounter encounter{fixed, moving, motion, search.insides, search.tolerance};
    const Posed start = encounter.at(0).posed;
    double finest = finest_advancement(fixed.posed, moving.bvh(), motion);
    if (search.deeper_than)
        finest = max(finest, 2 * max(finest_depth(fixed.posed, start),
                                     finest_depth(fixed.posed, encounter.at(1).posed)));
    if (search.tolerance == 0) {
        encounter.tolerance =
            default_tolerance(chosen::sweep_tolerance, fixed.posed, start, finest);
    } else if (search.may_coarsen) {
        encounter.tolerance = max(search.tolerance, finest);
    }
    require_room_for(encounter.tolerance, finest);
    Contact found;
    if (search.deeper_than) {
        const double threshold = max(*search.deeper_than, 4 * finest);
        encounter.tolerance = min(encounter.tolerance, threshold / 4);
        found = ClashSweep(encounter, threshold, search.latest).run();
    } else {
        found = encounter.first_collision(search.margin, 0, search.latest);
    }
    if (found.is_found()) found.part = fixed.id;
    return found;
}

}  // namespace gts_bbox
