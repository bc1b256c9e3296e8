#include "scene/clashes.hpp"

#include "contact/clash.hpp"
#include "scene/tolerances.hpp"

namespace gts_bbox {
namespace {

bool do_clash(const Part& a, const Part& b, const ClashSearch& search) {
    return search.deeper_than ? is_deeper_than(a, b, *search.deeper_than, search.insides)
                              : collide(a, b, search);
}

}  // namespace

std::vector<PartPair> clashes(const Scene& scene, std::vector<PartId> parts,
                              std::optional<std::vector<PartId>> against, const ClashSearch& search,
                              const Execution& execution) {
    sort_in_steps(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    if (against) sort_in_steps(*against);
    const auto is_asked = [&](PartId part, PartId other) {
        return (parts.size() == scene.size() || std::ranges::binary_search(parts, part)) &&
               (!against || std::ranges::binary_search(*against, other));
    };
    constexpr std::size_t parts_per_run = 16;
    std::vector<std::vector<PartPair>> runs(parts.size() / parts_per_run + 1);
    parallel_for(parts.size(), parts_per_run, execution, [&](std::size_t begin, std::size_t end) {
        for (const PartId id : std::span(parts).subspan(begin, end - begin)) {
            const Part& own = scene.part(id);
            if (own.model->bvh().size == 0) continue;
            scene.tree().visit_overlapping(
                grown(scene.box_of(id), search.margin * derived::reach_growth),
                [&](Scene::Slot slot) {
                    const Part& other = scene.at(slot);
                    // If a pair is asked for both ways round, its lower part finds it.
                    if ((other.id <= id && is_asked(other.id, id)) || !is_asked(id, other.id))
                        return;
                    const auto [low, high] =
                        id < other.id ? std::pair(&own, &other) : std::pair(&other, &own);
                    if (!scene.ignored().contains({id, other.id}) && do_clash(*low, *high, search))
                        runs[begin / parts_per_run].push_back({low->id, high->id});
                });
        }
    });
    std::vector<PartPair> all;
    for (const std::vector<PartPair>& run : runs) all.insert(all.end(), run.begin(), run.end());
    sort_in_steps(all);
    return all;
}

}  // namespace gts_bbox
