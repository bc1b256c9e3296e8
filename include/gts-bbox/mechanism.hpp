// gts-bbox: mechanisms for C++17 and later. <gts-bbox/mechanism.h> documents each edit and query.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_MECHANISM_HPP
#define GTS_BBOX_MECHANISM_HPP

#include <gts-bbox/mechanism.h>

#include <gts-bbox/scene.hpp>

namespace gts_bb {

/// A result, and the link that each of its rows is on. The other side is a link or a part.
template <class Result>
struct OnLinks : OnParts<Result> {
    std::vector<std::int64_t> link;
    std::vector<std::int64_t> other_link;

    auto columns() {
        return std::tuple_cat(OnParts<Result>::columns(), std::tie(link, other_link));
    }
};

/// Configurations are a range of numbers, with `joint_count()` for each; or a range of arrays of
/// that many.
class Mechanism {
public:
    /// A null link has no geometry. Without `kinds`, all joints are revolute.
    Mechanism(const std::vector<const Index*>& links, Rows<1> parents, const Poses& origins,
              Rows<3> axes, const std::vector<GtsBBJoint>& kinds = {})
        : handle_(nullptr, gts_bb_mechanism_free) {
        if (links.size() != parents.count)
            throw Error(GTS_BB_ERROR_ARGUMENT, "there are not as many links as parents");
        const Rows<1> numbers(std::vector<std::int32_t>(kinds.begin(), kinds.end()));
        handle_.reset(detail::make<GtsBBMechanism*, GtsBBMechanism>(
            gts_bb_mechanism_new, &parents, &origins, &axes, kinds.empty() ? nullptr : &numbers));
        std::int64_t link = 0;
        for (const Index* index : links)
            detail::check(gts_bb_mechanism_set_link(get(), link++,
                                                    index != nullptr ? index->get() : nullptr));
    }

    [[nodiscard]] GtsBBMechanism* get() const { return handle_.get(); }
    [[nodiscard]] std::size_t size() const { return gts_bb_mechanism_count(get()); }
    [[nodiscard]] std::size_t joint_count() const { return gts_bb_mechanism_joint_count(get()); }

    void ignore(Rows<2> pairs) { detail::check(gts_bb_mechanism_ignore(handle_.get(), &pairs)); }

    /// `size()` matrices for each configuration.
    template <class Range>
    [[nodiscard]] std::vector<Matrix> poses(const Range& q, const Options& options = {}) const {
        const GtsBBArray rows = rows_of(q);
        return detail::ask<std::vector<Matrix>>(rows.count * size(), gts_bb_mechanism_poses, get(),
                                                &rows, &options);
    }
    template <class Range>
    [[nodiscard]] Index::Flags collides(const Range& q, const Scene* scene = nullptr,
                                        double margin = 0, const Options& options = {}) const {
        const GtsBBArray rows = rows_of(q);
        return detail::ask<Index::Flags>(rows.count, gts_bb_mechanism_collides, get(), &rows,
                                         handle_of(scene), margin, &options);
    }
    template <class Range>
    [[nodiscard]] OnLinks<Clearance<>> clearance(const Range& q, const Scene* scene = nullptr,
                                                 double max_distance = unlimited,
                                                 double tolerance = 0,
                                                 const Options& options = {}) const {
        const GtsBBArray rows = rows_of(q);
        return detail::ask<OnLinks<Clearance<>>>(rows.count, gts_bb_mechanism_clearance, get(),
                                                 &rows, handle_of(scene), max_distance, tolerance,
                                                 &options);
    }
    template <class Range>
    [[nodiscard]] OnLinks<Sweep<>> sweep(const Range& starts, const Range& ends,
                                         const Scene* scene = nullptr, double margin = 0,
                                         double tolerance = 0, const Options& options = {}) const {
        const GtsBBArray first = rows_of(starts);
        const GtsBBArray last = rows_of(ends);
        return detail::ask<OnLinks<Sweep<>>>(first.count, gts_bb_mechanism_sweep, get(), &first,
                                             &last, handle_of(scene), margin, tolerance, &options);
    }

private:
    static const GtsBBScene* handle_of(const Scene* scene) {
        return scene != nullptr ? scene->get() : nullptr;
    }

    template <class Range>
    [[nodiscard]] GtsBBArray rows_of(const Range& q) const {
        using Element = detail::ElementOf<Range>;
        using Number = typename detail::NumberIn<Element>::Type;
        static_assert(std::is_trivially_copyable_v<Element>, "the numbers must be contiguous");
        constexpr std::size_t element_bytes = sizeof(Element);
        constexpr std::size_t each = element_bytes / sizeof(Number);
        const std::size_t width = joint_count();
        const std::size_t numbers = std::size(q) * each;
        if (width == 0 ? numbers != 0 : numbers % width != 0 || (each != 1 && each != width))
            throw Error(GTS_BB_ERROR_ARGUMENT, "the numbers do not make whole configurations");
        // A mechanism that cannot move has one configuration, and nothing is read of it.
        if (width == 0) return {this, 1, 0, GTS_BB_DOUBLE};
        return {std::data(q), numbers / width, 0, detail::type_of<Number>()};
    }

    std::unique_ptr<GtsBBMechanism, void (*)(GtsBBMechanism*)> handle_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_MECHANISM_HPP
