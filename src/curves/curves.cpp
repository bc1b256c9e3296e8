#include "curves/curves.hpp"

#include <cassert>

#include "bvh/match.hpp"
#include "geometry/around.hpp"
#include "geometry/hash.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

/// End 2 i is where segment i starts, and the next is where it finishes.
using EndId = std::uint32_t;
constexpr EndId no_end = ~EndId{0};

class Joiner {
public:
    explicit Joiner(std::span<const CurveSegment> segments)
        : segments_(segments), mates_(2 * segments.size(), no_end) {
        // Each place in the table has the last end at one passing, which leads to those before it.
        std::vector<EndId> table(std::bit_ceil(4 * mates_.size() + 1), no_end);
        std::vector<EndId> before(mates_.size());
        std::vector<std::uint32_t> crowded;
        for (EndId end = 0; end < mates_.size(); ++end) {
            spend_in_turn(end);
            const Passing& own = passing(end);
            std::size_t place = hash(own) & (table.size() - 1);
            while (table[place] != no_end &&
                   (passing(table[place]).edge != own.edge || passing(table[place]).tag != own.tag))
                place = (place + 1) & (table.size() - 1);
            const EndId other = before[end] = std::exchange(table[place], end);
            if (other == no_end) continue;
            if (before[other] == no_end) {
                mate(end, other);
            } else if (before[before[other]] == no_end) {
                crowded.push_back(place);
            }
        }
        for (const std::uint32_t place : crowded) {
            std::vector<EndId> ends;
            for (EndId end = table[place]; end != no_end; end = before[end]) ends.push_back(end);
            mate_around(ends);
        }
    }

    /// Each as the ends at which it enters its segments, and in order of their least ranks.
    void for_each_path(FunctionRef<void(std::span<const EndId>, bool is_closed)> visit) const {
        struct Path {
            std::uint64_t rank;
            std::size_t first;
            std::size_t size;
        };
        std::vector<Path> paths;
        std::vector<EndId> entries;
        entries.reserve(segments_.size());
        std::vector<std::uint8_t> is_taken(segments_.size());
        const auto rank = [&](EndId end) { return segments_[end / 2].rank; };
        const auto follow = [&](EndId start) {
            const std::size_t first = entries.size();
            for (EndId end = start; end != no_end && is_taken[end / 2] == 0;
                 end = mates_[end ^ 1]) {
                spend_in_turn(entries.size());
                is_taken[end / 2] = 1;
                entries.push_back(end);
            }
            const std::span path(entries.begin() + static_cast<std::ptrdiff_t>(first),
                                 entries.end());
            // Only on a one-sided surface do its segments disagree; the least one then decides.
            if (*std::ranges::min_element(path, {}, rank) % 2 != 0) {
                std::ranges::reverse(path);
                for (EndId& end : path) end ^= 1;
            }
            const auto least = std::ranges::min_element(path, {}, rank);
            paths.push_back({rank(*least), first, path.size()});
            if (mates_[start] != no_end) std::rotate(path.begin(), least, path.end());
        };
        for (EndId end = 0; end < mates_.size(); ++end) {
            if (mates_[end] == no_end && is_taken[end / 2] == 0) follow(end);
        }
        for (EndId end = 0; end < mates_.size(); end += 2) {
            if (is_taken[end / 2] == 0) follow(end);
        }
        assert(entries.size() == segments_.size());  // each segment is on one path
        sort_in_steps(paths, [](const Path& a, const Path& b) { return a.rank < b.rank; });
        for (const Path& path : paths)
            visit({&entries[path.first], path.size}, mates_[entries[path.first]] != no_end);
    }

    [[nodiscard]] const Passing& passing(EndId end) const {
        return segments_[end / 2].ends[end % 2];
    }

private:
    static std::uint64_t hash(const Passing& passing) {
        std::uint64_t sum = passing.tag;
        for (std::size_t i = 0; i < 6; ++i)
            sum =
                std::rotl(sum, 11) + std::bit_cast<std::uint64_t>(passing.edge[i / 3][i % 3] + 0.0);
        return scramble(sum);
    }

    void mate(EndId a, EndId b) {
        assert(mates_[a] == no_end && mates_[b] == no_end && passing(a).edge == passing(b).edge);
        mates_[a] = b;
        mates_[b] = a;
    }

    /// Where several faces share the edge, a curve stays with its wedge of material.
    void mate_around(std::vector<EndId>& ends) {
        std::ranges::sort(ends, {}, [&](EndId end) { return segments_[end / 2].rank; });
        std::vector<Blade> blades;
        for (const EndId end : ends) {
            blades.push_back({passing(end).apex, passing(end).direction,
                              static_cast<std::uint32_t>(blades.size())});
            mates_[end] = no_end;
        }
        sort_around(passing(ends[0]).edge, blades);
        pair_across_material(blades,
                             [&](std::uint32_t a, std::uint32_t b) { mate(ends[a], ends[b]); });
        std::erase_if(ends, [&](EndId end) { return mates_[end] != no_end; });
        for (std::size_t i = 1; i < ends.size(); i += 2) mate(ends[i - 1], ends[i]);
    }

    std::span<const CurveSegment> segments_;
    std::vector<EndId> mates_;
};

}  // namespace

void join_segments(std::span<const CurveSegment> segments,
                   FunctionRef<Point(const Passing&)> point_of, Curves& curves) {
    const Joiner joiner(segments);
    joiner.for_each_path([&](std::span<const EndId> path, bool is_closed) {
        const std::size_t first = curves.points.size();
        const bool has_others = segments[path[0] / 2].other_face != no_id;
        const auto add = [&](const Point& p, std::int64_t face, std::int64_t other_face) {
            curves.points.push_back(p);
            curves.faces.push_back(face);
            if (has_others) curves.other_faces.push_back(other_face);
        };
        Point from = point_of(joiner.passing(path[0]));
        for (const EndId end : path) {
            spend_in_turn(curves.points.size());
            const Point to = point_of(joiner.passing(end ^ 1));
            if (to != from) add(from, segments[end / 2].face, segments[end / 2].other_face);
            from = to;
        }
        if (curves.points.size() == first) return;
        if (!is_closed) add(from, -1, -1);
        curves.offsets.push_back(std::ssize(curves.points));
        curves.are_closed.push_back(is_closed ? 1 : 0);
    });
}

}  // namespace gts_bbox
