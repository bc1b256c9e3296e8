#include "topology/edges.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/work.hpp"

namespace gts_bbox {

// A counting sort by the lower end of each edge, and then a small sort by the higher one.
EdgeTable::EdgeTable(std::span<const Face> faces, std::size_t vertex_count) {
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

    uses_ = Buffer<HalfEdge>(entries.size());
    starts_.reserve(entries.size() / 2 + 1);
    std::uint32_t next = 0;
    for (std::size_t low = 0; low < vertex_count; ++low) {
        spend_in_turn(low);
        const std::uint32_t end = places[low];
        if (next == end) continue;
        sort_in_steps(std::span(&entries[next], end - next));
        while (next != end) {
            const std::uint32_t first = next;
            for (; next != end && entries[next] >> 32 == entries[first] >> 32; ++next)
                uses_[next] = static_cast<HalfEdge>(entries[next]);
            starts_.push_back(first);
            if (next - first <= 2) continue;
            sort_in_steps(std::span(&uses_[first], next - first), [&](HalfEdge a, HalfEdge b) {
                return std::pair(apex_of(faces, a), a) < std::pair(apex_of(faces, b), b);
            });
        }
    }
    starts_.push_back(next);
}

}  // namespace gts_bbox
