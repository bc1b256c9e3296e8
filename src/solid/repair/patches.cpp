#include "solid/repair/patches.hpp"

#include <climits>

#include "bvh/match.hpp"
#include "geometry/predicates.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

/// Sums of such numbers are exact, and so do not depend on their order.
double on_grid(double x) {
    constexpr double shifter = 3 << 15;  // its last bit is the step, 2^-36
    return (x + shifter) - shifter;
}

}  // namespace

Patches::Patches(const Bvh& bvh, const Adjacency& adjacency)
    : bvh_(bvh), adjacency_(adjacency), faces_(adjacency.patch_count, [&](auto add) {
          for (std::uint32_t face = 0;
               face < adjacency.faces.size() + adjacency.seams.slivers().size(); ++face) {
              if (const auto patch = adjacency.patch_of[slot_of_face(face)];
                  patch != Adjacency::no_patch)
                  add(patch, face);
          }
      }) {
    std::vector<bool> has_junctions(adjacency.patch_count);
    adjacency.seams.for_each_edge([&](std::span<const EdgeUse> uses) {
        for (const EdgeUse& use : uses) has_junctions[adjacency.patch_of[use.face]] = true;
    });
    patches_.reserve(adjacency.patch_count);
    for (std::uint32_t source = 0; source < adjacency.patch_count; ++source) {
        spend(faces_[source].size() / 4);
        patches_.push_back(measured(source, has_junctions[source]));
    }
    if (!adjacency.seams.empty()) {
        sort_in_steps(patches_, [](const Entry& a, const Entry& b) {
            return std::tie(a.area, a.least) < std::tie(b.area, b.least);
        });
    }
    list_junctions();
}

Triangle Patches::triangle(std::uint32_t face) const {
    const std::size_t slots = adjacency_.faces.size();
    if (face < slots && !adjacency_.has_moved) return bvh_.triangle(face);
    const auto& [a, b, c] =
        face < slots ? adjacency_.faces[face] : adjacency_.seams.slivers()[face - slots].corners;
    return {position_of(bvh_, a), position_of(bvh_, b), position_of(bvh_, c)};
}

Patches::Entry Patches::measured(std::uint32_t source, bool has_junctions) const {
    Entry patch;
    patch.source = source;
    patch.copies = INT_MAX;
    int least_net = INT_MAX;
    int most_net = INT_MIN;
    for (const std::uint32_t face : faces_[source]) {
        const Slot slot = slot_of_face(face);
        patch.box.widen(bounds_of(triangle(face)));
        patch.copies = std::min<int>(patch.copies, static_cast<int>(adjacency_.copies[slot].count));
        least_net = std::min(least_net, adjacency_.copies[slot].net * adjacency_.turn[slot]);
        most_net = std::max(most_net, adjacency_.copies[slot].net * adjacency_.turn[slot]);
    }
    patch.has_flips = least_net < 0 && most_net > 0;
    patch.net = least_net;
    if (least_net != most_net || has_junctions) {
        const int uniform_net = least_net == most_net ? least_net : INT_MIN;
        weigh_votes(patch);
        if (uniform_net != INT_MIN) patch.net = uniform_net;
    }
    if (!patch.has_flips && least_net != -most_net) {
        patch.turn = least_net < 0 ? -1 : 1;
        patch.majority = 1;
    }
    patch.net = std::abs(patch.net);
    return patch;
}

void Patches::weigh_votes(Entry& patch) const {
    const Zoom zoom(patch.box);
    double area = 0;
    double voting_area = 0;
    double votes = 0;
    double net_area = 0;
    Point facing{};
    double volume = 0;
    patch.least.fill({no_limit, 0, 0});
    for (const std::uint32_t face : faces_[patch.source]) {
        if (face >= adjacency_.faces.size()) break;
        Triangle t = triangle(face);
        const Point normal = adjacency_.turn[face] * vector_area(zoom(t));
        const double size = on_grid(norm(normal));
        const int net = adjacency_.copies[face].net * adjacency_.turn[face];
        area += size;
        voting_area += net == 0 ? 0 : size;
        votes += sign(net) * size;
        net_area += net * size;
        facing = facing + Point{on_grid(normal[0]), on_grid(normal[1]), on_grid(normal[2])};
        volume += on_grid(dot(normal, zoom(centroid(t))));
        if (min(min(t[0][0], t[1][0]), t[2][0]) > patch.least[0][0]) continue;
        std::ranges::sort(t);
        patch.least = std::min(patch.least, t);
    }
    patch.area = area * square(zoom.unit());
    // A tie is settled by the shape: outward if it is curved, and else up the axis that it faces.
    const double noise = chosen::tied_vote * area;
    const double lead = abs(votes) > noise    ? votes
                        : abs(volume) > noise ? volume
                                              : facing[largest_axis(abs(facing))];
    patch.turn = lead < 0 ? -1 : 1;
    patch.majority = voting_area == 0 ? 0 : abs(votes) / voting_area;
    // The nearest net that so many copies can have.
    const double mean = area == 0 ? 0 : abs(net_area) / area;
    const int odd = patch.copies % 2;
    patch.net = std::min(patch.copies, 2 * static_cast<int>((mean + 1 - odd) / 2) + odd);
}

void Patches::list_junctions() {
    std::vector<PatchId> number_of(size());
    for (PatchId patch = 0; patch < size(); ++patch) number_of[patches_[patch].source] = patch;
    struct Junction {
        Segment edge;
        int turn;
        std::span<const EdgeUse> uses;
    };
    std::vector<Junction> junctions;
    adjacency_.seams.for_each_edge([&](std::span<const EdgeUse> uses) {
        const Point low = position_of(bvh_, uses[0].low);
        const Point high = position_of(bvh_, uses[0].high);
        junctions.push_back(low < high ? Junction{{low, high}, 1, uses}
                                       : Junction{{high, low}, -1, uses});
        if (uses.size() == 1)
            patches_[number_of[adjacency_.patch_of[uses[0].face]]].has_free_edge = true;
    });
    sort_in_steps(junctions, [](const Junction& a, const Junction& b) { return a.edge < b.edge; });

    std::vector<std::pair<std::uint32_t, End>> all;
    for (const auto& [edge, turn, uses] : junctions) {
        const auto first = std::ssize(all);
        for (const EdgeUse& use : uses) {
            const PatchId patch = number_of[adjacency_.patch_of[use.face]];
            all.emplace_back(edges_.size(),
                             End{patch, turn * use.direction * turn_of(patch, use.face),
                                 position_of(bvh_, use.apex)});
        }
        sort_in_steps(std::span(all.begin() + first, all.end()), [](const auto& a, const auto& b) {
            return std::tie(a.second.patch, a.second.apex) <
                   std::tie(b.second.patch, b.second.apex);
        });
        edges_.push_back(edge);
    }
    ends_ = {edges_.size(), [&](auto add) {
                 for (const auto& [junction, end] : all) add(junction, end);
             }};
    borders_ = {size(), [&](auto add) {
                    for (std::uint32_t junction = 0; junction < edges_.size(); ++junction) {
                        for_each_equal_run(
                            ends(junction), [](const End& end) { return end.patch; },
                            [&](std::span<const End> same) {
                                Border border{junction, 0};
                                for (const End& end : same) border.direction += end.direction;
                                add(same[0].patch, border);
                            });
                    }
                }};
}

std::vector<Patches::Border> Patches::boundary(std::span<const Term> chain) const {
    std::vector<Border> all;
    for (const auto [patch, weight] : chain) {
        for (const auto [junction, direction] : borders(patch))
            all.push_back({junction, weight * direction});
    }
    sort_in_steps(all, [](const Border& a, const Border& b) { return a.junction < b.junction; });
    std::vector<Border> open;
    for_each_equal_run(
        all, [](const Border& border) { return border.junction; },
        [&](std::span<const Border> same) {
            Border sum{same[0].junction, 0};
            for (const Border& border : same) sum.direction += border.direction;
            if (sum.direction != 0) open.push_back(sum);
        });
    return open;
}

Box3 Patches::box(std::span<const Term> chain) const {
    Box3 whole = Box3::empty();
    for (const Term& term : chain) whole.widen(patches_[term.patch].box);
    return whole;
}

Patches::Volume Patches::volume(std::span<const Term> chain, const Zoom& zoom) const {
    Estimate sum{0, 0};
    for_each_triangle(chain, [&](const Triangle& t, int weight) {
        const Estimate term =
            estimate_triple_product(zoom(t[0]), zoom.vector(t[1] - t[0]), zoom.vector(t[2] - t[0]));
        sum.value += weight * term.value;
        sum.error += 2 * std::abs(weight) * term.error + derived::addition_error * abs(sum.value);
    });
    if (sum.has_certain_sign()) return {sum.value / 6, sign(sum.value)};
    Exact exact(0);
    for_each_triangle(chain, [&](const Triangle& t, int weight) {
        spend(8);
        exact = exact + Exact(weight) *
                            exact_triple_product({zoom.origin(), t[0]}, {t[0], t[1]}, {t[0], t[2]});
    });
    return {0, exact.sign()};
}

}  // namespace gts_bbox
