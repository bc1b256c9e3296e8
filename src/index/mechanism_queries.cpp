// The queries of a mechanism.
#include <gts-bbox/mechanism.h>

#include "contact/tolerances.hpp"
#include "index/index.hpp"
#include "index/outputs.hpp"
#include "index/poses.hpp"
#include "mechanism/queries.hpp"

using namespace gts_bbox;

namespace {

/// The caller's configurations.
class ConfigurationRows {
public:
    ConfigurationRows(const GtsBBArray* q, const GtsBBMechanism* mechanism, const char* name)
        : width_(required(mechanism, "mechanism").joint_count),
          rows_(required(q, name), width_, name),
          count_(q->count),
          name_(name) {}

    [[nodiscard]] std::size_t count() const { return count_; }

    /// Fails the call if the row is bad.
    std::vector<double> operator[](std::size_t row) const {
        std::vector<double> q(width_);
        for (std::size_t i = 0; i < width_; ++i) {
            q[i] = rows_.at(row, i);
            if (!std::islessequal(abs(q[i]), max_coordinate / Mechanism::max_links))
                fail(GTS_BB_ERROR_GEOMETRY, "%s[%zu] has %g for joint %zu", name_, row, q[i], i);
        }
        return q;
    }

    /// Calls `answer(row, q)` for each row, from several threads.
    void for_each(const Call& call, FunctionRef<void(std::size_t, Configuration)> answer) const {
        for_each_checked(
            count_, call, [&](std::size_t row) { (*this)[row]; },
            [&](std::size_t row) { answer(row, (*this)[row]); });
    }

private:
    std::size_t width_;
    RealRows rows_;
    std::size_t count_;
    const char* name_;
};

struct LinkOutputs : ContactOutputs {
    std::int64_t* links;
    std::int64_t* other_links;

    void write(std::size_t row, const LinkContact& contact) const {
        ContactOutputs::write(row, contact);
        write_row(links, row, contact.link);
        write_row(other_links, row, contact.other_link);
    }
};

const Scene* obstacles_in(const GtsBBScene* scene) {
    return scene != nullptr ? &scene->parts() : nullptr;
}

void ask_link_clearance(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                        const GtsBBScene* scene, ClearanceSearch search,
                        const GtsBBOptions* options, const LinkOutputs& out) {
    const ConfigurationRows rows(q, mechanism, "q");
    check_not_negative(search.max_distance, "max_distance");
    check_not_negative(search.tolerance, "tolerance");
    const Call call(options, option::limits | option::solid, rows.count());
    rows.for_each(call, [&](std::size_t row, Configuration own) {
        const double limit = call.distance_limit(row, search.max_distance);
        out.write(row, std::isnan(limit) ? LinkContact{{not_a_number}}
                                         : clearance(mechanism->get(), own, obstacles_in(scene),
                                                     {limit, search.tolerance, out.needs_pair(),
                                                      call.insides()}));
    });
}

void ask_link_sweep(const GtsBBMechanism* mechanism, std::array<const GtsBBArray*, 2> paths,
                    const GtsBBScene* scene, SweepSearch search, const GtsBBOptions* options,
                    const LinkOutputs& out) {
    const ConfigurationRows starts(paths[0], mechanism, "starts");
    const ConfigurationRows ends(paths[1], mechanism, "ends");
    check_as_many_ends(starts.count(), ends.count());
    check_not_negative(search.margin, "margin");
    check_not_negative(search.tolerance, "tolerance");
    const Call call(options, option::limits | option::solid, starts.count());
    const auto read = [&](std::size_t row) { return std::array{starts[row], ends[row]}; };
    for_each_checked(
        starts.count(), call, [&](std::size_t row) { read(row); },
        [&](std::size_t row) {
            const auto [start, end] = read(row);
            const double margin = call.margin(row, search.margin);
            out.write(row,
                      std::isnan(margin)
                          ? LinkContact{{not_a_number}}
                          : sweep(mechanism->get(), {start, end}, obstacles_in(scene),
                                  {min(margin, derived::longest_reach),
                                   min(search.tolerance, derived::longest_reach), call.insides()}));
        });
}

}  // namespace

GtsBBStatus gts_bb_mechanism_poses(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                   const GtsBBOptions* options, double* matrices) {
    return guarded(__func__, [&] {
        const ConfigurationRows rows(q, mechanism, "q");
        const Call call(options, option::none, rows.count());
        rows.for_each(call, [&](std::size_t row, Configuration own) {
            const std::vector<Pose> poses = mechanism->get().poses(own);
            for (std::size_t link = 0; link < poses.size(); ++link)
                write_row(matrices, row * poses.size() + link, poses[link]);
        });
    });
}

GtsBBStatus gts_bb_mechanism_collides(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                      const GtsBBScene* scene, double margin,
                                      const GtsBBOptions* options, uint8_t* collides) {
    return guarded(__func__, [&] {
        const ConfigurationRows rows(q, mechanism, "q");
        check_not_negative(margin, "margin");
        const Call call(options, option::limits | option::solid, rows.count());
        rows.for_each(call, [&](std::size_t row, Configuration own) {
            const double limit = call.margin(row, margin);
            write_row(collides, row,
                      !std::isnan(limit) && collide(mechanism->get(), own, obstacles_in(scene),
                                                    {limit, call.insides()}));
        });
    });
}

GtsBBStatus gts_bb_mechanism_clearance(const GtsBBMechanism* mechanism, const GtsBBArray* q,
                                       const GtsBBScene* scene, double max_distance,
                                       double tolerance, const GtsBBOptions* options,
                                       double* distances, int64_t* ids, int64_t* other_ids,
                                       double* points, double* other_points, int64_t* parts,
                                       int64_t* links, int64_t* other_links) {
    return guarded(__func__, [&] {
        ask_link_clearance(
            mechanism, q, scene, {max_distance, tolerance}, options,
            {{distances, ids, other_ids, points, other_points, parts}, links, other_links});
    });
}

GtsBBStatus gts_bb_mechanism_sweep(const GtsBBMechanism* mechanism, const GtsBBArray* starts,
                                   const GtsBBArray* ends, const GtsBBScene* scene, double margin,
                                   double tolerance, const GtsBBOptions* options, double* t,
                                   int64_t* ids, int64_t* other_ids, double* points,
                                   double* other_points, int64_t* parts, int64_t* links,
                                   int64_t* other_links) {
    return guarded(__func__, [&] {
        ask_link_sweep(mechanism, {starts, ends}, scene, {margin, tolerance}, options,
                       {{t, ids, other_ids, points, other_points, parts}, links, other_links});
    });
}
