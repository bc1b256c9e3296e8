#include "topology/orientation.hpp"

#include <algorithm>

#include "runtime/equal_span.hpp"
#include "topology/disjoint_sets.hpp"
#include "topology/patches.hpp"

namespace gts_bbox {
namespace {

using Meeting = Patches::Meeting;
using Meetings = std::span<const Meeting>;

/// The meetings whose `field` is `value`, from a list in that order.
Meetings meetings_with(Meetings sorted, std::uint32_t Meeting::*field, std::uint32_t value) {
    spend(1);
    return equal_span(sorted, value, field);
}

std::vector<Meeting> sorted_by_patch(std::vector<Meeting> meetings) {
    sort_in_steps(meetings, [](const Meeting& a, const Meeting& b) {
        return std::pair(a.patch, a.junction) < std::pair(b.patch, b.junction);
    });
    return meetings;
}

/// Where two blocks touch, each brings its own copy of the wall between them. So a wall has as many
/// copies as two of the patches that it meets, or as another wall that it meets. A face that is
/// merely double-sided meets no junction.
std::vector<bool> find_walls(const Patches& mesh) {
    const auto copies = [&](const Meeting& meeting) {
        return mesh.patches[meeting.patch].fewest_copies;
    };
    std::vector<bool> is_wall(mesh.patches.size());
    std::vector<std::uint32_t> pending;
    const auto mark_from = [&](Meetings junction, std::uint64_t fewest) {
        for (const Meeting& meeting : junction) {
            if (is_wall[meeting.patch] || copies(meeting) < fewest) continue;
            is_wall[meeting.patch] = true;
            pending.push_back(meeting.patch);
        }
    };
    for (std::uint32_t junction = 0; junction < mesh.junction_count; ++junction) {
        const Meetings here = meetings_with(mesh.meetings, &Meeting::junction, junction);
        if (here.size() < 3) continue;
        std::uint64_t fewest = UINT32_MAX;
        std::uint64_t next_fewest = UINT32_MAX;
        for (const Meeting& meeting : here) {
            next_fewest = std::clamp<std::uint64_t>(copies(meeting), fewest, next_fewest);
            fewest = std::min<std::uint64_t>(fewest, copies(meeting));
        }
        mark_from(here, fewest + next_fewest);
    }
    const std::vector<Meeting> by_patch = sorted_by_patch(mesh.meetings);
    while (!pending.empty()) {
        const std::uint32_t wall = pending.back();
        pending.pop_back();
        for (const Meeting& meeting : meetings_with(by_patch, &Meeting::patch, wall)) {
            mark_from(meetings_with(mesh.meetings, &Meeting::junction, meeting.junction),
                      copies(meeting));
        }
    }
    return is_wall;
}

/// Each patch starts as most of its faces are given. Then, the least certain first, it is reversed
/// or dropped if that leaves fewer edges open at its junctions. That removes fins and single walls.
std::vector<int> weigh_patches(const Patches& mesh) {
    std::vector<int> weights(mesh.patches.size());
    std::ranges::transform(mesh.patches, weights.begin(),
                           [](const Patches::Patch& patch) { return patch.votes < 0 ? -1 : 1; });
    std::vector<int> imbalance(mesh.junction_count);
    std::vector<std::size_t> most_faces(mesh.junction_count);
    for (const auto& [junction, patch, direction] : mesh.meetings) {
        imbalance[junction] += weights[patch] * direction;
        most_faces[junction] = std::max(most_faces[junction], mesh.patches[patch].faces);
    }
    if (std::ranges::count(imbalance, 0) == std::ssize(imbalance)) return weights;

    const std::vector<Meeting> by_patch = sorted_by_patch(mesh.meetings);
    std::vector<std::uint32_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    sort_in_steps(order, [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(std::abs(mesh.patches[a].votes), a) <
               std::pair(std::abs(mesh.patches[b].votes), b);
    });
    const auto try_weight = [&](std::uint32_t patch, int weight) {
        const Meetings own = meetings_with(by_patch, &Meeting::patch, patch);
        const int change = weight - weights[patch];
        int gain = 0;
        for (const auto& [junction, _, direction] : own) {
            gain +=
                std::abs(imbalance[junction]) - std::abs(imbalance[junction] + change * direction);
        }
        if (gain <= 0) return;
        for (const auto& [junction, _, direction] : own) imbalance[junction] += change * direction;
        weights[patch] = weight;
    };
    for (int sweep = 0; sweep < 3; ++sweep) {
        for (const std::uint32_t patch : order) try_weight(patch, -weights[patch]);
    }
    for (const std::uint32_t patch : order) {
        // A large patch is not given up for a small one's sake.
        const auto is_outweighed = [&](const Meeting& at) {
            return most_faces[at.junction] > mesh.patches[patch].faces;
        };
        const Meetings own = meetings_with(by_patch, &Meeting::patch, patch);
        if (own.size() >= mesh.patches[patch].faces || std::ranges::any_of(own, is_outweighed))
            try_weight(patch, 0);
    }
    return weights;
}

}  // namespace

Orientation::Orientation(std::span<const Face> faces, const EdgeTable& edges)
    : shell_of(faces.size()), weights(faces.size()) {
    std::vector<Folded> folded = fold_copies(faces, edges);
    has_copies.resize(faces.size());
    for (std::size_t face = 0; face < faces.size(); ++face) {
        if (folded[face].copies < 2) continue;
        has_copies[face] = true;
        doubled_faces += folded[face].copies - 1;
    }
    Patches mesh(faces, edges, folded);
    non_manifold_edges = mesh.junction_count;
    if (doubled_faces > 0 && mesh.junction_count > 0) {
        const std::vector<bool> is_wall = find_walls(mesh);
        for (std::size_t face = 0; face < faces.size(); ++face) {
            if (folded[face].copies > 0 && is_wall[mesh.patch_of[face]]) folded[face].copies = 0;
        }
        mesh = Patches(faces, edges, folded);
    }
    const std::vector<int> patch_weights = weigh_patches(mesh);

    DisjointSets joined(mesh.patches.size());
    const Meeting* previous = nullptr;
    for (const Meeting& meeting : mesh.meetings) {
        if (patch_weights[meeting.patch] == 0) continue;
        if (previous != nullptr && previous->junction == meeting.junction)
            joined.unite(previous->patch, meeting.patch);
        previous = &meeting;
    }
    std::vector<std::uint32_t> shell_of_patch(mesh.patches.size(), Patches::none);
    std::vector<Patches::Patch> tallies;
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        spend_in_turn(face);
        const std::uint32_t patch = mesh.patch_of[face];
        if (patch == Patches::none || patch_weights[patch] == 0) continue;
        std::uint32_t& shell = shell_of_patch[joined.find(patch).root];
        if (shell == Patches::none) {
            shell = static_cast<std::uint32_t>(shells.size());
            shells.push_back({face, false});
            tallies.emplace_back();
        }
        shell_of[face] = shell;
        weights[face] = static_cast<std::int8_t>(mesh.sign_of[face] * patch_weights[patch]);
        tallies[shell].faces += static_cast<std::size_t>(folded[face].vote != 0);
        tallies[shell].votes += static_cast<std::int64_t>(weights[face]) * folded[face].vote;
    }
    // More than three faces in four.
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        shells[shell].is_clear =
            2 * tallies[shell].votes > static_cast<std::int64_t>(tallies[shell].faces);
    }
    boundary = edges.boundary(faces, [&](std::size_t face) { return weights[face]; });
}

}  // namespace gts_bbox
