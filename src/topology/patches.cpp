#include "topology/patches.hpp"

#include <algorithm>

#include "topology/disjoint_sets.hpp"

namespace gts_bbox {

std::vector<Folded> fold_copies(std::span<const Face> faces, const EdgeTable& edges) {
    std::vector<Folded> folded(faces.size());
    edges.for_each([&](std::span<const HalfEdge> uses) {
        for (auto first = uses.begin(), use = first; first != uses.end(); first = use) {
            int sum = 0;
            for (; use != uses.end() && apex_of(faces, *use) == apex_of(faces, *first); ++use) {
                sum += start_of(faces, *use) == start_of(faces, *first) ? 1 : -1;
            }
            folded[*first / 3] = {static_cast<std::uint32_t>(use - first), sign(sum)};
        }
    });
    return folded;
}

Patches::Patches(std::span<const Face> faces, const EdgeTable& edges,
                 std::span<const Folded> folded)
    : patch_of(faces.size(), none), sign_of(faces.size()) {
    DisjointSets sets(faces.size());
    std::vector<std::pair<std::uint32_t, HalfEdge>> junction_uses;
    std::vector<HalfEdge> kept;
    edges.for_each([&](std::span<const HalfEdge> uses) {
        kept.clear();
        for (const HalfEdge use : uses) {
            if (folded[use / 3].copies > 0) kept.push_back(use);
        }
        if (kept.size() == 2)
            sets.unite(kept[0] / 3, kept[1] / 3,
                       start_of(faces, kept[0]) == start_of(faces, kept[1]) ? -1 : 1);
        if (kept.size() <= 2) return;
        for (const HalfEdge use : kept) junction_uses.emplace_back(junction_count, use);
        ++junction_count;
    });

    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        spend_in_turn(face);
        if (folded[face].copies == 0) continue;
        const auto [root, sign] = sets.find(face);
        if (root == face) {
            patch_of[face] = static_cast<std::uint32_t>(patches.size());
            patches.emplace_back();
        }
        Patch& patch = patches[patch_of[face] = patch_of[root]];
        sign_of[face] = static_cast<std::int8_t>(sign);
        ++patch.faces;
        patch.votes += static_cast<std::int64_t>(sign) * folded[face].vote;
        patch.fewest_copies = std::min(patch.fewest_copies, folded[face].copies);
    }

    const auto key = [&](const auto& entry) {
        return std::pair(entry.first, patch_of[entry.second / 3]);
    };
    sort_in_steps(junction_uses, [&](const auto& a, const auto& b) { return key(a) < key(b); });
    for (auto first = junction_uses.begin(), use = first; first != junction_uses.end();
         first = use) {
        int direction = 0;
        for (; use != junction_uses.end() && key(*use) == key(*first); ++use) {
            direction += sign_of[use->second / 3] * direction_of(faces, use->second);
        }
        if (direction != 0) meetings.push_back({first->first, key(*first).second, direction});
    }
}

}  // namespace gts_bbox
