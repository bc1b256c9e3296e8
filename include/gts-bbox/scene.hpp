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
    std::vector<std::int64_t> part;
};

class Scene {
public:
    using Flags = Index::Flags;
    using Pairs = std::vector<std::array<std::int64_t, 2>>;

    Scene() : Scene(detail::make<Scene, GtsBBScene>(gts_bb_scene_new)) {}
    /// Takes over the scene.
    explicit Scene(GtsBBScene* scene) : scene_(scene, gts_bb_scene_free) {}

    [[nodiscard]] GtsBBScene* get() const { return scene_.get(); }
    [[nodiscard]] std::size_t size() const { return gts_bb_scene_count(get()); }
    [[nodiscard]] std::size_t bytes() const { return gts_bb_scene_bytes(get()); }

    /// As it lies.
    std::int64_t add(const Index& index) {
        return detail::column<std::int64_t>(1, gts_bb_scene_add, scene_.get(), index.get(),
                                            nullptr);
    }
    std::vector<std::int64_t> add(const Index& index, const Poses& poses) {
        return detail::column<std::vector<std::int64_t>>(poses.matrices.count, gts_bb_scene_add,
                                                         scene_.get(), index.get(), &poses);
    }
    void move(Rows<1> parts, const Poses& poses) {
        detail::check(gts_bb_scene_move(scene_.get(), &parts, &poses));
    }
    void remove(Rows<1> parts) { detail::check(gts_bb_scene_remove(scene_.get(), &parts)); }
    void ignore(Rows<2> pairs) { detail::check(gts_bb_scene_ignore(scene_.get(), &pairs)); }

    [[nodiscard]] Pairs clashes(double margin = 0, const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes, nullptr, margin, options);
    }
    [[nodiscard]] Pairs clashes(Rows<1> parts, double margin = 0,
                                const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes, &parts, margin, options);
    }
    [[nodiscard]] Pairs clashes_deeper_than(double depth, const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes_deeper_than, nullptr, depth, options);
    }
    [[nodiscard]] Pairs clashes_deeper_than(Rows<1> parts, double depth,
                                            const Options& options = {}) const {
        return pairs_by(gts_bb_scene_clashes_deeper_than, &parts, depth, options);
    }

    [[nodiscard]] OnParts<Closest<>> closest(Rows<3> points, double max_distance = unlimited,
                                             const Options& options = {}) const {
        OnParts<Closest<>> out;
        detail::fill(points.count, gts_bb_scene_closest,
                     std::tuple(get(), &points, max_distance, &options), out.distance, out.id,
                     out.point, out.barycentric, out.part);
        return out;
    }
    [[nodiscard]] Flags contains(Rows<3> points, const Options& options = {}) const {
        return detail::column<Flags>(points.count, gts_bb_scene_contains, get(), &points, &options);
    }
    [[nodiscard]] OnParts<Hit<>> raycast(const GtsBBRays& batch,
                                         const Options& options = {}) const {
        OnParts<Hit<>> out;
        detail::fill(batch.origins.count, gts_bb_scene_raycast, std::tuple(get(), &batch, &options),
                     out.t, out.id, out.barycentric, out.part);
        return out;
    }

    [[nodiscard]] Flags collides(const Index& other, const Poses& poses, double margin = 0,
                                 const Options& options = {}) const {
        return detail::column<Flags>(poses.matrices.count, gts_bb_scene_collides, get(),
                                     other.get(), &poses, margin, &options);
    }
    [[nodiscard]] OnParts<Clearance<>> clearance(const Index& other, const Poses& poses,
                                                 double max_distance = unlimited,
                                                 double tolerance = 0,
                                                 const Options& options = {}) const {
        OnParts<Clearance<>> out;
        detail::fill(poses.matrices.count, gts_bb_scene_clearance,
                     std::tuple(get(), other.get(), &poses, max_distance, tolerance, &options),
                     out.distance, out.id, out.other_id, out.point, out.other_point, out.part);
        return out;
    }
    [[nodiscard]] OnParts<Sweep<>> sweep(const Index& other, const Poses& starts, const Poses& ends,
                                         double margin = 0, double tolerance = 1e-6,
                                         const Options& options = {}) const {
        OnParts<Sweep<>> out;
        detail::fill(starts.matrices.count, gts_bb_scene_sweep,
                     std::tuple(get(), other.get(), &starts, &ends, margin, tolerance, &options),
                     out.t, out.id, out.other_id, out.point, out.other_point, out.part);
        return out;
    }

private:
    Pairs pairs_by(decltype(gts_bb_scene_clashes)* query, const GtsBBArray* parts, double length,
                   const Options& options) const {
        const auto list = detail::make<List, GtsBBList>(query, get(), parts, length, &options);
        Pairs pairs(list.size());
        for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {list[i].ids[0], list[i].ids[1]};
        return pairs;
    }

    std::unique_ptr<GtsBBScene, void (*)(GtsBBScene*)> scene_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_SCENE_HPP
