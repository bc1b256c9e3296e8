#include "solid/repair/shorten_boundary.hpp"

#include <cassert>
#include <set>

#include "solid/tolerances.hpp"

namespace gts_bbox {

bool shorten_boundary(const Patches& patches, std::span<Wall> walls) {
    const std::vector<std::uint32_t> junctions = junctions_of(patches, walls);
    const auto place = [&](std::uint32_t junction) {
        return std::ranges::lower_bound(junctions, junction) - junctions.begin();
    };
    std::vector<int> excess(junctions.size());
    Box3 box = Box3::empty();
    std::set<std::size_t> pending;  // patches are numbered by their area
    for (std::size_t i = 0; i < walls.size(); ++i) {
        for (const auto [junction, direction] : patches.borders(walls[i].patch))
            excess[place(junction)] += walls[i].net * direction;
        box.widen(patches[walls[i].patch].box);
        pending.insert(pending.end(), i);
    }
    const Zoom zoom(box);
    const auto gain = [&](const Wall& wall, int net) {
        std::int64_t sum = 0;
        for (const auto [junction, direction] : patches.borders(wall.patch)) {
            const auto& [from, to] = patches.edge(junction);
            const auto length =
                static_cast<std::int64_t>(chosen::length_steps * norm(zoom.vector(to - from))) + 1;
            const int now = excess[place(junction)];
            if (patches.ends(junction).size() > 1)
                sum += length * (std::abs(now) - std::abs(now + (net - wall.net) * direction));
        }
        spend(patches.borders(wall.patch).size());
        return sum;
    };
    bool has_changed = false;
    while (!pending.empty()) {
        Wall& wall = walls[pending.extract(pending.begin()).value()];
        int best = wall.net;
        std::int64_t best_gain = 0;
        for (const int step : {-2, 2, -1, 1}) {
            // A wall with a hole is not dropped for it.
            if (std::abs(wall.net + step) > wall.copies ||
                (step % 2 != 0 && patches[wall.patch].has_free_edge))
                continue;
            if (const std::int64_t own = gain(wall, wall.net + step); own > best_gain) {
                best_gain = own;
                best = wall.net + step;
            }
        }
        if (best == wall.net) continue;
        assert(best_gain > 0 && std::abs(best) <= wall.copies);
        for (const auto [junction, direction] : patches.borders(wall.patch)) {
            excess[place(junction)] += (best - wall.net) * direction;
            for (const End& end : patches.ends(junction)) {
                if (const std::size_t other = place_of(end.patch, walls); other < walls.size())
                    pending.insert(other);
            }
        }
        wall.net = best;
        has_changed = true;
    }
    return has_changed;
}

}  // namespace gts_bbox
