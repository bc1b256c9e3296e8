#include "solid/repair/shells.hpp"

#include "geometry/around.hpp"
#include "solid/precision.hpp"
#include "solid/repair/shorten_boundary.hpp"
#include "topology/disjoint_sets.hpp"

namespace gts_bbox {
namespace {

bool is_closed(const Patches& patches, PatchId patch) {
    return std::ranges::all_of(patches.borders(patch),
                               [](const Patches::Border& border) { return border.direction == 0; });
}

/// Whether, wherever it ends on other patches, those would be closed without it.
bool is_fin(const Patches& patches, PatchId patch) {
    bool is_attached = false;
    for (const auto [junction, direction] : patches.borders(patch)) {
        if (direction == 0 || patches.ends(junction).size() == 1) continue;
        // Where two parts share a face, the others run alike there and need it.
        int balance = 0;
        for (const End& end : patches.ends(junction))
            balance += end.direction * patches[end.patch].net;
        if (balance == 0 && patches[patch].net != 0) return false;
        int copies = 0;
        bool is_on_surface = false;
        bool is_alone = true;
        for_each_equal_run(
            patches.ends(junction), [](const End& end) { return end.patch; },
            [&](std::span<const End> same) {
                const Patch& other = patches[same[0].patch];
                if (same[0].patch == patch) return;
                if (same.size() % 2 == 0) {
                    is_on_surface = true;
                    return;
                }
                is_alone = false;
                if (!other.has_free_edge) copies += other.copies;
            });
        if (copies % 2 != 0 || !(is_on_surface || copies > 0) ||
            !(is_alone || patches[patch].has_free_edge))
            return false;
        is_attached = true;
    }
    return is_attached;
}

Chain chain_of(std::span<const Wall> walls) {
    Chain chain;
    for (const Wall& wall : walls) chain.push_back({wall.patch, wall.net});
    return chain;
}

Shell::Vote vote_on(const Patches& patches, const Chain& chain) {
    double votes = 0;
    double area = 0;
    bool is_unanimous = true;
    for (const auto [id, weight] : chain) {
        const Patch& patch = patches[id];
        is_unanimous = is_unanimous && !patch.has_flips && (weight > 0 || patch.copies > patch.net);
        if (patch.majority == 0 && !patch.has_flips) continue;
        const double size = max(patch.area, derived::least_square);
        votes += (weight > 0 || patch.copies > patch.net ? 1 : -1) * patch.majority * size;
        area += size;
    }
    if (area == 0) return Shell::Vote::unclear;
    return is_unanimous       ? Shell::Vote::unanimous
           : votes > area / 2 ? Shell::Vote::clear
                              : Shell::Vote::unclear;
}

/// Patches that are connected by junctions.
class Component {
public:
    Component(const Patches& patches, std::span<const PatchId> members, Findings& findings)
        : patches_(patches), findings_(findings) {
        int unit = 0;  // how often the whole was written
        for (const PatchId patch : members)
            unit = std::gcd(unit, std::gcd(patches[patch].copies, patches[patch].net));
        for (const PatchId patch : members)
            walls_.push_back({patch, patches[patch].copies / unit, patches[patch].net / unit});
    }

    void add_shells(std::vector<Shell>& shells) {
        const bool is_unoriented =
            std::ranges::all_of(walls_, [](const Wall& wall) { return wall.net == 0; });
        const bool is_balanced = !is_unoriented && patches_.boundary(chain_of(walls_)).empty();
        const bool has_backs = is_balanced && cancels_itself();
        if (is_balanced && !has_backs) return add_by_pairing(shells, true);

        const std::optional<Arrangement> cells = Arrangement::between(patches_, walls_);
        if (auto reading = cells ? cells->solid(has_backs ? 2 : 1) : std::nullopt) {
            if (!reading->is_certain) findings_.assume(Assumption::junctions);
            const Shell::Vote vote =
                has_backs ? Shell::Vote::unclear : vote_on(patches_, reading->chain);
            return shells.push_back({std::move(reading->chain), vote});
        }
        for (Wall& wall : walls_) {
            if (wall.net == 0) wall.net = wall.copies % 2;
        }
        if (shorten_boundary(patches_, walls_) || is_unoriented || has_backs)
            findings_.assume(Assumption::junctions);
        add_by_pairing(shells, false);
    }

private:
    /// Whether each face has a back that is cut up differently: at every junction the faces come in
    /// opposite pairs, and together they hold no more than rounding.
    bool cancels_itself() {
        for (const std::uint32_t junction : junctions_of(patches_, walls_)) {
            const auto& [from, to] = patches_.edge(junction);
            const Point along = unit_vector(to - from);
            std::vector<std::pair<Point, int>> blades;
            for (const End& end : patches_.ends(junction)) {
                if (const std::size_t wall = place_of(end.patch, walls_); wall < walls_.size())
                    blades.emplace_back(unit_vector(cross(along, unit_vector(end.apex - from))),
                                        end.direction * walls_[wall].net);
            }
            for (const auto& blade : blades) {
                spend(blades.size());
                int sum = 0;
                for (const auto& [other, count] : blades)
                    sum += max_norm(other - blade.first) <= chosen::cancelling_angle ? count : 0;
                if (sum != 0) return false;
            }
        }
        const Chain chain = chain_of(walls_);
        const Box3 box = patches_.box(chain);
        const Zoom zoom(box);
        const Patches::Volume volume = patches_.volume(chain, zoom);
        double area = 0;
        for (const Wall& wall : walls_)
            area += patches_[wall.patch].area / zoom.unit() / zoom.unit();
        const double crack = patches_.precision().widest_crack(std::array{box.low, box.high});
        if (abs(volume.value) > area * (crack / zoom.unit())) return false;
        if (volume.sign != 0) findings_.assume(Assumption::junctions);
        return true;
    }

    /// Each copy of a wall is a leaf. At each junction, the two leaves around one wedge of material
    /// belong to one shell. So a shell is open only where the walls are.
    void add_by_pairing(std::vector<Shell>& shells, bool is_as_given) {
        const Chain whole = chain_of(walls_);
        const int turn = patches_.volume(whole, Zoom(patches_.box(whole))).sign < 0 ? -1 : 1;
        std::vector<Term> leaves;
        std::vector<std::uint32_t> first_leaf{0};
        for (const auto [patch, copies, net] : walls_) {
            const int pairs = (copies - std::abs(net)) / 2;
            leaves.insert(leaves.end(), std::max(net, 0) + pairs, {patch, 1});
            leaves.insert(leaves.end(), std::max(-net, 0) + pairs, {patch, -1});
            first_leaf.push_back(leaves.size());
        }
        DisjointSets joined(leaves.size());
        std::vector<Blade> blades;
        std::vector<std::array<std::uint32_t, 2>> wedges;  // a leaf of each, and its junction
        for (const std::uint32_t junction : junctions_of(patches_, walls_)) {
            blades.clear();
            for_each_equal_run(
                patches_.ends(junction), [](const End& end) { return end.patch; },
                [&](std::span<const End> same) {
                    const std::size_t wall = place_of(same[0].patch, walls_);
                    // One that passes through is its own partner.
                    if (wall == walls_.size() ||
                        (same.size() == 2 && same[0].direction != same[1].direction))
                        return;
                    for (const End& end : same) {
                        for (std::uint32_t leaf = first_leaf[wall]; leaf < first_leaf[wall + 1];
                             ++leaf)
                            blades.push_back(
                                {end.apex, turn * leaves[leaf].weight * end.direction, leaf});
                    }
                });
            spend(blades.size());
            sort_around(patches_.edge(junction), blades);
            pair_across_material(blades, [&](std::uint32_t a, std::uint32_t b) {
                joined.unite(a, b);
                wedges.push_back({a, junction});
            });
        }
        for (auto& [leaf, junction] : wedges) leaf = joined.find(leaf).root;
        sort_in_steps(wedges);
        std::vector<bool> touches_itself(leaves.size());
        for (std::size_t i = 1; i < wedges.size(); ++i) {
            if (wedges[i] == wedges[i - 1]) touches_itself[wedges[i][0]] = true;
        }
        const Groups<std::uint32_t> groups = joined.groups();
        for (std::size_t group = 0; group < groups.size(); ++group) {
            Chain chain;
            for_each_equal_run(
                groups[group], [&](std::uint32_t leaf) { return leaves[leaf].patch; },
                [&](std::span<const std::uint32_t> same) {
                    Term sum{leaves[same[0]].patch, 0};
                    for (const std::uint32_t leaf : same) sum.weight += leaves[leaf].weight;
                    if (sum.weight != 0) chain.push_back(sum);
                });
            if (chain.empty()) {  // two walls that cancel, where shells of both orientations meet
                findings_.assume(Assumption::junctions);
                continue;
            }
            const bool is_untouched =
                is_as_given && std::ranges::none_of(chain, [&](const Term& term) {
                    return patches_[term.patch].has_flips;
                });
            const Shell::Vote vote =
                is_untouched ? Shell::Vote::unanimous : vote_on(patches_, chain);
            shells.push_back({std::move(chain), vote, false, touches_itself[groups[group][0]]});
        }
    }

    const Patches& patches_;
    Findings& findings_;
    std::vector<Wall> walls_;
};

}  // namespace

std::vector<Shell> shells_of(const Patches& patches, Findings& findings) {
    std::vector<bool> is_apart(patches.size());
    std::vector<bool> are_fins(patches.size());
    for (PatchId patch = 0; patch < patches.size(); ++patch) {
        spend(1);
        are_fins[patch] = is_fin(patches, patch);
        is_apart[patch] = are_fins[patch] || is_closed(patches, patch);
    }
    DisjointSets connected(patches.size());
    for (std::size_t junction = 0; junction < patches.junction_count(); ++junction) {
        const End* first = nullptr;
        for (const End& end : patches.ends(junction)) {
            if (is_apart[end.patch]) continue;
            if (first == nullptr) first = &end;
            connected.unite(first->patch, end.patch);
        }
    }
    std::vector<Shell> shells;
    const Groups<PatchId> components = connected.groups();
    for (std::size_t i = 0; i < components.size(); ++i) {
        if (components[i].size() > 1) {
            Component(patches, components[i], findings).add_shells(shells);
            continue;
        }
        const PatchId patch = components[i][0];
        Chain alone{{patch, 1}};
        const Shell::Vote vote =
            patches[patch].net == 0 ? Shell::Vote::unclear : vote_on(patches, alone);
        shells.push_back({std::move(alone), vote, are_fins[patch]});
    }
    return shells;
}

Chain without_pores(const Patches& patches, const Chain& chain) {
    if (chain.size() == 1) return chain;
    std::vector<Wall> walls;
    for (const auto [patch, weight] : chain) walls.push_back({patch, 1, weight});
    const std::optional<Arrangement> cells = Arrangement::between(patches, walls);
    return cells ? cells->all_enclosed() : chain;
}

}  // namespace gts_bbox
