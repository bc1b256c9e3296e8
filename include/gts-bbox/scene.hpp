// gts-bbox: scenes for C++17 and later. <gts-bbox/scene.h> documents each edit and query.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_SCENE_HPP
#define GTS_BBOX_SCENE_HPP

#include <gts-bbox/scene.h>

#include <gts-bbox/index.hpp>

namespace gts_bb {

/// A result, and the part that each of its rows is on.
template <class Result>
struct OnParts : Result {
    decltype(Result::id) part;

    auto columns() { return std::tuple_cat(Result::columns(), std::tie(part)); }
};

namespace detail {

struct SceneFunctions {
    using Handle = GtsBBScene;
    template <class Result>
    using Found = OnParts<Result>;

    static constexpr auto release = gts_bb_scene_free;
    static constexpr auto count = gts_bb_scene_count;
    static constexpr auto bytes = gts_bb_scene_bytes;
    static constexpr auto closest = gts_bb_scene_closest;
    static constexpr auto contains = gts_bb_scene_contains;
    static constexpr auto raycast = gts_bb_scene_raycast;
    static constexpr auto raycast_with_normals = gts_bb_scene_raycast_with_normals;
    static constexpr auto collides = gts_bb_scene_collides;
    static constexpr auto clearance = gts_bb_scene_clearance;
    static constexpr auto sweep = gts_bb_scene_sweep;
    static constexpr auto sweep_deeper_than = gts_bb_scene_sweep_deeper_than;
};

}  // namespace detail

/// Its base has the queries that an index has too.
class Scene : public Searched<detail::SceneFunctions> {
public:
    using Pairs = std::vector<std::array<std::int64_t, 2>>;

    Scene() : Scene(detail::make<Scene, GtsBBScene>(gts_bb_scene_new)) {}
    /// Takes over the scene.
    explicit Scene(GtsBBScene* scene) : Searched(scene) {}

    /// As it lies.
    std::int64_t add(const Index& index) {
        return ask<std::int64_t>(1, gts_bb_scene_add, index.get(), nullptr);
    }
    std::vector<std::int64_t> add(const Index& index, const Poses& poses) {
        return ask<std::vector<std::int64_t>>(poses.matrices.count, gts_bb_scene_add, index.get(),
                                              &poses);
    }
    void move(Rows<1> parts, const Poses& poses) {
        detail::check(gts_bb_scene_move(get(), &parts, &poses));
    }
    void remove(Rows<1> parts) { detail::check(gts_bb_scene_remove(get(), &parts)); }
    void ignore(Rows<2> pairs) { detail::check(gts_bb_scene_ignore(get(), &pairs)); }

    [[nodiscard]] std::vector<std::int64_t> parts() const {
        return ask<std::vector<std::int64_t>>(size(), gts_bb_scene_parts);
    }
    [[nodiscard]] std::vector<Matrix> poses(Rows<1> parts) const {
        return ask<std::vector<Matrix>>(parts.count, gts_bb_scene_poses, &parts);
    }
    [[nodiscard]] Index index(std::int64_t part) const {
        return detail::make<Index, GtsBBIndex>(gts_bb_scene_index, get(), part);
    }

    [[nodiscard]] Pairs clashes(double margin = 0, const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes, nullptr, margin, &options);
    }
    [[nodiscard]] Pairs clashes(Rows<1> parts, double margin = 0,
                                const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes, &parts, margin, &options);
    }
    [[nodiscard]] Pairs clashes_deeper_than(double depth, const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes_deeper_than, nullptr, depth, &options);
    }
    [[nodiscard]] Pairs clashes_deeper_than(Rows<1> parts, double depth,
                                            const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes_deeper_than, &parts, depth, &options);
    }
    [[nodiscard]] Pairs clashes_against(Rows<1> parts, Rows<1> against, double margin = 0,
                                        double deeper_than = -1,
                                        const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes_against, &parts, &against, margin, deeper_than,
                        &options);
    }

    [[nodiscard]] Penetration<> penetration(Rows<2> pairs, double tolerance = 0,
                                            const Options& options = {}) const {
        return ask<Penetration<>>(pairs.count, gts_bb_scene_penetration, &pairs, tolerance,
                                  &options);
    }
    [[nodiscard]] Separation<> separation(Rows<2> pairs, double tolerance = 0,
                                          const Options& options = {}) const {
        return ask<Separation<>>(pairs.count, gts_bb_scene_separation, &pairs, tolerance, &options);
    }

private:
    template <class Query, class... Arguments>
    Pairs pairs_by(Query query, Arguments... arguments) const {
        const List rows = list(query, arguments...);
        Pairs pairs(rows.size());
        for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {rows[i].ids[0], rows[i].ids[1]};
        return pairs;
    }
};

}  // namespace gts_bb

#endif  // GTS_BBOX_SCENE_HPP
