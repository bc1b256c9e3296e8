// The distances from many points, where each is known or guessed to be just under its limit.
#include "bvh/kernels/point/breadth_first.hpp"

namespace gts_bbox::GTS_BBOX_ISA {

[[gnu::flatten]] void distance_to_each(const Bvh& bvh, std::span<const ClosestQuery> all,
                                       double* distances) {
    constexpr std::size_t at_once = 16;
    for (std::size_t first = 0; first < all.size(); first += at_once) {
        const std::span queries = all.subspan(first, std::min(at_once, all.size() - first));
        Double4 least[at_once];  // squared
        double reach[at_once];
        for (std::size_t i = 0; i < queries.size(); ++i) {
            least[i] = Double4(no_limit);
            reach[i] = precise_reach_of(queries[i].limit);
        }
        const auto measure = [&](Tasks& leaves) {
            const auto point = [&](std::size_t task) {
                return vec_cast<Double4>(queries[leaves.queries[task]].point);
            };
            std::size_t kept = 0;
            for (std::size_t task = 0; task < leaves.size; ++task) {
                const bool is_beyond =
                    is_packet_beyond<Shape::triangle>(bvh, packet_of(leaves.children[task]),
                                                      point(task), reach[leaves.queries[task]]);
                leaves.children[kept] = leaves.children[task];
                leaves.queries[kept] = leaves.queries[task];
                kept += static_cast<std::size_t>(!is_beyond);
            }
            for (std::size_t task = 0; task < kept; ++task) {
                Double4& own = least[leaves.queries[task]];
                own = min(own, distance2_to_packet<Shape::triangle>(
                                   bvh, packet_of(leaves.children[task]), point(task)));
            }
        };
        const bool is_complete =
            search_breadth_first<Shape::triangle, at_once>(bvh, queries, measure);
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const double distance = sqrt(min_of_lanes(least[i])[0]);
            distances[first + i] =
                is_complete && distance <= queries[i].limit ? distance : not_a_number;
        }
    }
}

[[gnu::flatten]] bool closest_in_cloud(const Bvh& bvh, std::span<const ClosestQuery> queries,
                                       Match* found) {
    // In each lane, the two least squares and the packet of the first.
    struct Least {
        Double4 first{no_limit};
        Double4 second{no_limit};
        Double4 packet{0};
    } least[Kernels::most_cloud_queries];
    const auto measure = [&](const Tasks& leaves) {
        constexpr std::size_t lookahead = 16;
        for (std::size_t task = 0; task < leaves.size; ++task) {
            prefetch<Shape::point, 2>(bvh,
                                      leaves.children[std::min(task + lookahead, leaves.size - 1)]);
            const std::size_t packet = packet_of(leaves.children[task]);
            __builtin_prefetch(&bvh.ids[slot_of(packet, 0)]);
            const Double4 squares = distance2_to_packet<Shape::point>(
                bvh, packet, vec_cast<Double4>(queries[leaves.queries[task]].point));
            Least& own = least[leaves.queries[task]];
            own.packet =
                select(squares < own.first, Double4(static_cast<std::int32_t>(packet)), own.packet);
            own.second = min(own.second, max(own.first, squares));
            own.first = min(own.first, squares);
        }
    };
    if (!search_breadth_first<Shape::point, Kernels::most_cloud_queries>(bvh, queries, measure))
        return false;
    for (std::size_t i = 0; i < queries.size(); ++i) {
        const Double4 distances = sqrt(least[i].first);
        const Double4 distance = min_of_lanes(distances);
        const unsigned lanes = (distances <= distance).bits();
        const auto packet = static_cast<std::size_t>(least[i].packet[std::countr_zero(lanes)]);
        const Slot slot = slot_of(packet, std::countr_zero(lanes));
        // Padding repeats the first lane, and is no tie.
        const unsigned elsewhere =
            (Double4(0) < abs(least[i].packet - Double4(static_cast<double>(packet)))).bits();
        const unsigned ties = (lanes & (lanes - 1) & (used_lanes(bvh, packet) | elsewhere)) |
                              (sqrt(least[i].second) <= distance).bits();
        const bool is_settled =
            ties == 0 && distance[0] <= queries[i].limit && bvh.ids[slot] != queries[i].skipped;
        found[i] = is_settled ? Match{distance[0], bvh.ids[slot], slot} : Match::none();
    }
    return true;
}

}  // namespace gts_bbox::GTS_BBOX_ISA
