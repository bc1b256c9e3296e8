#include "solid/repair/arrangement.hpp"

#include <cassert>
#include <climits>
#include <queue>

#include "geometry/around.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

std::size_t place_of(PatchId patch, std::span<const Wall> walls) {
    const auto found = std::ranges::lower_bound(walls, patch, {}, &Wall::patch);
    return found != walls.end() && found->patch == patch ? found - walls.begin() : walls.size();
}

std::vector<std::uint32_t> junctions_of(const Patches& patches, std::span<const Wall> walls) {
    std::vector<std::uint32_t> junctions;
    for (const Wall& wall : walls) {
        for (const Patches::Border& border : patches.borders(wall.patch))
            junctions.push_back(border.junction);
    }
    sort_in_steps(junctions);
    junctions.erase(std::unique(junctions.begin(), junctions.end()), junctions.end());
    return junctions;
}

std::optional<Arrangement> Arrangement::between(const Patches& patches,
                                                std::span<const Wall> walls) {
    DisjointSets sides(2 * walls.size());  // the back of each wall, and then its front
    std::vector<Blade> blades;
    for (const std::uint32_t junction : junctions_of(patches, walls)) {
        spend(4);
        blades.clear();
        for (const End& end : patches.ends(junction)) {
            if (const std::size_t wall = place_of(end.patch, walls); wall < walls.size())
                blades.push_back({end.apex, end.direction, static_cast<std::uint32_t>(wall)});
        }
        sort_around(patches.edge(junction), blades);
        for (std::size_t i = 0; i < blades.size(); ++i) {
            const Blade& next = blades[(i + 1) % blades.size()];
            sides.unite(2 * blades[i].name + (blades[i].direction > 0 ? 1 : 0),
                        2 * next.name + (next.direction > 0 ? 0 : 1));
        }
    }
    Arrangement cells(patches, walls);
    const std::vector<std::uint32_t> cell_of = sides.numbered(cells.count_);
    Box3 box = Box3::empty();
    for (std::size_t wall = 0; wall < walls.size(); ++wall) {
        if (cell_of[2 * wall] == cell_of[2 * wall + 1]) return {};
        cells.beside_.push_back({cell_of[2 * wall], cell_of[2 * wall + 1]});
        box.widen(patches[walls[wall].patch].box);
    }
    // The exterior's volume is minus the sum of all others.
    std::vector<double> volumes(cells.count_);
    const Zoom zoom(box);
    for (std::size_t wall = 0; wall < walls.size(); ++wall) {
        const double volume = patches.volume(std::array{Term{walls[wall].patch, 1}}, zoom).value;
        volumes[cells.beside_[wall].behind] += volume;
        volumes[cells.beside_[wall].in_front] -= volume;
    }
    cells.exterior_ = std::ranges::min_element(volumes) - volumes.begin();
    return cells;
}

std::vector<int> Arrangement::depths() const {
    using Step = std::pair<int, std::uint32_t>;  // so many faces, to that cell
    const Groups<Step> doors(count_, [&](auto add) {
        for (std::size_t wall = 0; wall < walls_.size(); ++wall) {
            add(beside_[wall].behind, {walls_[wall].copies, beside_[wall].in_front});
            add(beside_[wall].in_front, {walls_[wall].copies, beside_[wall].behind});
        }
    });
    std::vector<int> depths(count_, INT_MAX / 4);
    std::priority_queue<Step, std::vector<Step>, std::greater<>> reached;
    for (reached.emplace(0, exterior_); !reached.empty();) {
        spend(1);
        const auto [depth, cell] = reached.top();
        reached.pop();
        if (depth >= depths[cell]) continue;
        depths[cell] = depth;
        for (const auto& [faces, next] : doors[cell]) reached.emplace(depth + faces, next);
    }
    return depths;
}

Chain Arrangement::boundary_of(const std::vector<bool>& is_chosen, int turn) const {
    assert(!is_chosen[exterior_]);
    Chain chain;
    for (std::size_t wall = 0; wall < walls_.size(); ++wall) {
        const auto [behind, in_front] = beside_[wall];
        if (is_chosen[behind] != is_chosen[in_front])
            chain.push_back({walls_[wall].patch, is_chosen[behind] ? turn : -turn});
    }
    return chain;
}

Chain Arrangement::all_enclosed() const {
    std::vector<bool> is_enclosed(count_, true);
    is_enclosed[exterior_] = false;
    return boundary_of(is_enclosed, 1);
}

// A cell behind an odd number of faces is solid, and so is one at the outside. Any other is a pore
// or an overlap, which only the way its walls are given can tell.
std::optional<Arrangement::Reading> Arrangement::solid(int sides) const {
    const std::vector<int> depth = depths();
    std::vector<double> outward(
        count_);  // the area of a cell's walls that is given facing out of it
    std::vector<double> area(count_);
    std::vector<bool> is_solid(count_);
    bool do_counts_fit = true;
    for (std::size_t wall = 0; wall < walls_.size(); ++wall) {
        const auto [behind, in_front] = beside_[wall];
        const auto [id, copies, net] = walls_[wall];
        const bool fits = (depth[behind] + depth[in_front] + copies) % (2 * sides) == 0;
        if (behind == exterior_ || in_front == exterior_) {
            if (!fits && sides == 1 && copies % 2 == 0 && net == 0) return {};
            is_solid[behind] = is_solid[in_front] = true;
        }
        do_counts_fit = do_counts_fit && fits;
        const Patch& patch = patches_[id];
        for (const auto& [cell, way] : {std::pair(behind, 1), std::pair(in_front, -1)}) {
            outward[cell] += way * sign(net) * patch.majority * patch.area;
            area[cell] += patch.area;
        }
    }
    const int turn = outward[exterior_] > 0 ? -1 : 1;
    is_solid[exterior_] = false;
    bool is_certain = true;
    for (std::uint32_t cell = 0; cell < count_; ++cell) {
        if (cell == exterior_ || is_solid[cell]) continue;
        const bool is_odd = (depth[cell] + sides - 1) / sides % 2 != 0;
        // Where single walls spoil the count, only a cell that all its walls face into is a pore.
        is_solid[cell] =
            is_odd || turn * outward[cell] > (do_counts_fit ? 0.75 : -0.99) * area[cell];
        is_certain = is_certain && is_odd && depth[cell] <= sides;
    }
    return Reading{boundary_of(is_solid, turn), is_certain};
}

}  // namespace gts_bbox
