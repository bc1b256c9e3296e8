#include "topology/merge.hpp"

#include <algorithm>

#include "geometry/hash.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

Buffer<Vertex> first_equal_points(std::size_t count, FunctionRef<Point(std::size_t)> point) {
    constexpr Vertex vacant = ~Vertex{0};
    Buffer<Vertex> table(std::bit_ceil(count + count / 2 + 1));
    std::ranges::fill(table, vacant);
    Buffer<Vertex> firsts(count);
    for (std::size_t i = 0; i < count; ++i) {
        spend_in_turn(i);
        const Point p = point(i);
        std::size_t place = hash_of(p) & (table.size() - 1);
        while (table[place] != vacant && point(table[place]) != p) {
            place = (place + 1) & (table.size() - 1);
        }
        if (table[place] == vacant) table[place] = static_cast<Vertex>(i);
        firsts[i] = table[place];
    }
    return firsts;
}

}  // namespace gts_bbox
