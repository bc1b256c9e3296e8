#include "topology/edges.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/work.hpp"

namespace gts_bbox {

// A counting sort by the lower end of each edge, and then a small sort by the higher one.
void for_each_edge(std::span<const Face> faces, std::size_t vertex_count,
                   FunctionRef<void(std::span<const HalfEdge>)> visit) {
    const auto for_each_use = [&](auto use) {
        for (std::size_t face = 0; face < faces.size(); ++face) {
            spend_in_turn(face);
            if (repeats_a_vertex(faces[face])) continue;
            for (std::size_t i = 0; i < 3; ++i) {
                const auto [low, high] = std::minmax(faces[face][i], faces[face][(i + 1) % 3]);
                use(low, std::uint64_t{high} << 32 | (3 * face + i));
            }
        }
    };
    std::vector<std::uint32_t> places(vertex_count + 1);
    for_each_use([&](Vertex low, std::uint64_t) { ++places[low + std::size_t{1}]; });
    std::partial_sum(places.begin(), places.end(), places.begin());
    Buffer<std::uint64_t> entries(places.back());
    for_each_use([&](Vertex low, std::uint64_t entry) { entries[places[low]++] = entry; });

    std::vector<HalfEdge> uses;
    std::uint64_t* entry = entries.begin();
    for (std::size_t low = 0; low < vertex_count; ++low) {
        std::uint64_t* const end = entries.begin() + places[low];
        spend_in_turn(low);
        sort_in_steps(std::span(entry, end));
        while (entry != end) {
            uses.clear();
            for (const std::uint64_t high = *entry >> 32; entry != end && *entry >> 32 == high;
                 ++entry) {
                uses.push_back(static_cast<HalfEdge>(*entry));
            }
            visit(uses);
        }
    }
}

}  // namespace gts_bbox
