// gts-bbox: the queries that an index and a scene share. Include <gts-bbox/index.hpp>.
// SPDX-License-Identifier: LGPL-2.1-or-later
#ifndef GTS_BBOX_SEARCHED_HPP
#define GTS_BBOX_SEARCHED_HPP

#include <gts-bbox/results.hpp>

namespace gts_bb {

class Index;

/// `C` names the handle, its functions, and what it adds to a result.
template <class C, class Other = Index>
class Searched {
    template <class Result>
    using Found = typename C::template Found<Result>;

public:
    using Flags = std::vector<std::uint8_t>;

    [[nodiscard]] typename C::Handle* get() const { return handle_.get(); }
    [[nodiscard]] std::size_t size() const { return C::count(get()); }
    [[nodiscard]] std::size_t bytes() const { return C::bytes(get()); }

    [[nodiscard]] Found<Closest<>> closest(Rows<3> points, double max_distance = unlimited,
                                           const Options& options = {}) const {
        return ask<Found<Closest<>>>(points.count, C::closest, &points, max_distance, &options);
    }
    [[nodiscard]] Flags contains(Rows<3> points, const Options& options = {}) const {
        return ask<Flags>(points.count, C::contains, &points, &options);
    }
    [[nodiscard]] Found<Hit<>> raycast(const GtsBBRays& batch, const Options& options = {}) const {
        return ask<Found<Hit<>>>(batch.origins.count, C::raycast, &batch, &options);
    }
    [[nodiscard]] Found<HitWithNormal> raycast_with_normals(const GtsBBRays& batch,
                                                            const Options& options = {}) const {
        return ask<Found<HitWithNormal>>(batch.origins.count, C::raycast_with_normals, &batch,
                                         &options);
    }

    // Without poses, `other` is taken as it lies.

    [[nodiscard]] Flags collides(const Other& other, const Poses& poses, double margin = 0,
                                 const Options& options = {}) const {
        return ask<Flags>(poses.matrices.count, C::collides, other.get(), &poses, margin, &options);
    }
    [[nodiscard]] bool collides(const Other& other, double margin = 0,
                                const Options& options = {}) const {
        return ask<std::uint8_t>(1, C::collides, other.get(), nullptr, margin, &options) != 0;
    }
    [[nodiscard]] Found<Clearance<>> clearance(const Other& other, const Poses& poses,
                                               double max_distance = unlimited,
                                               const Options& options = {}) const {
        return clearance(other, poses, max_distance, 0.0, options);
    }
    [[nodiscard]] Found<Clearance<One>> clearance(const Other& other,
                                                  double max_distance = unlimited,
                                                  const Options& options = {}) const {
        return clearance(other, max_distance, 0.0, options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] Found<Clearance<>> clearance(const Other& other, const Poses& poses,
                                               double max_distance, Number tolerance,
                                               const Options& options = {}) const {
        return ask<Found<Clearance<>>>(poses.matrices.count, C::clearance, other.get(), &poses,
                                       max_distance, tolerance, &options);
    }
    template <class Number, detail::IfNumber<Number> = 0>
    [[nodiscard]] Found<Clearance<One>> clearance(const Other& other, double max_distance,
                                                  Number tolerance,
                                                  const Options& options = {}) const {
        return ask<Found<Clearance<One>>>(1, C::clearance, other.get(), nullptr, max_distance,
                                          tolerance, &options);
    }
    [[nodiscard]] Found<Sweep<>> sweep(const Other& other, const Poses& starts, const Poses& ends,
                                       double margin = 0, double tolerance = 0,
                                       const Options& options = {}) const {
        return ask<Found<Sweep<>>>(starts.matrices.count, C::sweep, other.get(), &starts, &ends,
                                   margin, tolerance, &options);
    }
    [[nodiscard]] Found<Sweep<>> sweep_deeper_than(const Other& other, const Poses& starts,
                                                   const Poses& ends, double depth,
                                                   double tolerance = 0,
                                                   const Options& options = {}) const {
        return ask<Found<Sweep<>>>(starts.matrices.count, C::sweep_deeper_than, other.get(),
                                   &starts, &ends, depth, tolerance, &options);
    }

protected:
    explicit Searched(typename C::Handle* handle) : handle_(handle, C::release) {}

    template <class Result, class Function, class... Arguments>
    Result ask(std::size_t count, Function function, Arguments... arguments) const {
        return detail::ask<Result>(count, function, get(), arguments...);
    }

    template <class Function, class... Arguments>
    List list(Function function, Arguments... arguments) const {
        return detail::make<List, GtsBBList>(function, get(), arguments...);
    }

private:
    std::unique_ptr<typename C::Handle, void (*)(typename C::Handle*)> handle_;
};

}  // namespace gts_bb

#endif  // GTS_BBOX_SEARCHED_HPP
