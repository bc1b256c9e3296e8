#include "geometry/around.hpp"

#include <vector>

#include "geometry/predicates.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

int Around::sector_of(const Point& p) const {
    const auto& [a, b] = edge_;
    if (const int side = orientation(a, b, start_, p); side != 0) return 2 - side;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const int turn = orientation_along(axis, a, b, start_); turn != 0)
            return orientation_along(axis, a, b, p) == -turn ? 2 : 0;
    }
    return 0;
}

int Around::compare(const Point& p, const Point& q) const {
    const int sector = sector_of(p);
    if (const int other = sector_of(q); sector != other) return sign(sector - other);
    return sector % 2 == 0 ? 0 : orientation(edge_[0], edge_[1], q, p);
}

void sort_around(const Segment& edge, std::span<Blade> blades) {
    if (blades.size() < 3) return;
    const Around around(edge, blades[0].apex);
    sort_in_steps(blades, [&](const Blade& a, const Blade& b) {
        if (const int order = around.compare(a.apex, b.apex); order != 0) return order < 0;
        if (a.direction != b.direction) return a.direction > 0;
        return a.direction > 0 ? a.name < b.name : a.name > b.name;
    });
}

void pair_across_material(std::span<const Blade> blades,
                          FunctionRef<void(std::uint32_t, std::uint32_t)> pair) {
    std::vector<std::uint32_t> open;
    std::vector<std::uint32_t> early;  // those that leave what is entered later in the turn
    for (const Blade& blade : blades) {
        if (blade.direction < 0) {
            open.push_back(blade.name);
        } else if (open.empty()) {
            early.push_back(blade.name);
        } else {
            pair(open.back(), blade.name);
            open.pop_back();
        }
    }
    for (std::size_t i = 0; i < std::min(open.size(), early.size()); ++i)
        pair(open[open.size() - 1 - i], early[i]);
}

}  // namespace gts_bbox
