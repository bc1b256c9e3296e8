// Making and editing a mechanism.
#include <gts-bbox/mechanism.h>

#include "contact/tolerances.hpp"
#include "index/index.hpp"
#include "index/poses.hpp"

using namespace gts_bbox;

namespace {

void check_link_count(std::size_t rows, std::size_t links, const char* name) {
    if (rows != links)
        fail(GTS_BB_ERROR_ARGUMENT, "there are %zu parents, but %zu %s", links, rows, name);
}

/// The caller's arrays, with a row for each link.
class LinkRows {
public:
    LinkRows(const GtsBBArray& parents, const GtsBBPoses& origins, const GtsBBArray& axes,
             const GtsBBArray* kinds)
        : parents_(parents, "parents"),
          origins_(&origins, nothing_, "origins"),
          axes_(point_rows(&axes, "axes")) {
        static_assert(Mechanism::max_links == GTS_BB_MAX_LINKS);
        if (parents.count > Mechanism::max_links)
            fail(GTS_BB_ERROR_LIMIT, "%zu links pass the limit of %zu", parents.count,
                 Mechanism::max_links);
        check_link_count(origins_.count(), parents.count, "origins");
        check_link_count(axes.count, parents.count, "axes");
        if (kinds == nullptr) return;
        check_link_count(kinds->count, parents.count, "kinds");
        kinds_.emplace(*kinds, "kinds");
    }

    Link operator[](std::size_t row) const {
        const std::int64_t kind = kinds_ ? kinds_->at(row) : std::int64_t{GTS_BB_JOINT_REVOLUTE};
        if (kind < GTS_BB_JOINT_REVOLUTE || kind > GTS_BB_JOINT_FIXED)
            fail(GTS_BB_ERROR_ARGUMENT, "link %zu has kind %lld, which is not a GtsBBJoint", row,
                 static_cast<long long>(kind));
        Link link{parents_.at(row), {}, axes_.points[row], static_cast<Joint>(kind)};
        if (link.parent < no_link || link.parent >= static_cast<LinkId>(axes_.count))
            fail(GTS_BB_ERROR_ARGUMENT, "link %zu has parent %lld, but there are %zu links", row,
                 static_cast<long long>(link.parent), axes_.count);
        if (!is_in_range(link.axis))
            fail(GTS_BB_ERROR_GEOMETRY, "link %zu has an axis that is not finite", row);
        if (link.axis == Point{} && link.joint != Joint::fixed)
            fail(GTS_BB_ERROR_GEOMETRY, "link %zu has a zero axis, but its joint is not fixed",
                 row);
        link.axis = unit_vector(link.axis);
        origins_.read(row, link.origin);
        if (!link.origin.is_rigid(chosen::turn_tolerance))
            fail(GTS_BB_ERROR_GEOMETRY,
                 "link %zu has an origin that scales or shears; scale its vertices instead", row);
        return link;
    }

private:
    Bvh nothing_;
    IdRows parents_;
    PoseRows origins_;
    PointRows axes_;
    std::optional<IdRows> kinds_;
};

LinkId checked_link(std::int64_t link, std::size_t count, const char* name, std::size_t row) {
    if (link < 0 || link >= static_cast<LinkId>(count))
        fail(GTS_BB_ERROR_ARGUMENT, "%s[%zu] is link %lld, but there are %zu links", name, row,
             static_cast<long long>(link), count);
    return link;
}

}  // namespace

GtsBBStatus gts_bb_mechanism_new(const GtsBBArray* parents, const GtsBBPoses* origins,
                                 const GtsBBArray* axes, const GtsBBArray* kinds,
                                 GtsBBMechanism** mechanism) {
    return guarded(__func__, [&] {
        GtsBBMechanism*& result = cleared_output(mechanism, "mechanism");
        const LinkRows rows(required(parents, "parents"), required(origins, "origins"),
                            required(axes, "axes"), kinds);
        std::vector<Link> links;
        for (std::size_t row = 0; row < parents->count; ++row) links.push_back(rows[row]);
        try {
            result = new GtsBBMechanism(std::move(links));
        } catch (const Cycle& cycle) {
            fail(GTS_BB_ERROR_ARGUMENT, "the parents form a cycle: link %lld is its own ancestor",
                 static_cast<long long>(cycle.link));
        }
    });
}

void gts_bb_mechanism_free(GtsBBMechanism* mechanism) {
    delete mechanism;
}

size_t gts_bb_mechanism_count(const GtsBBMechanism* mechanism) {
    return mechanism == nullptr ? 0 : mechanism->count;
}

size_t gts_bb_mechanism_joint_count(const GtsBBMechanism* mechanism) {
    return mechanism == nullptr ? 0 : mechanism->joint_count;
}

GtsBBStatus gts_bb_mechanism_set_link(GtsBBMechanism* mechanism, int64_t link,
                                      const GtsBBIndex* index) {
    return guarded(__func__, [&] {
        checked_link(link, required(mechanism, "mechanism").count, "link", 0);
        if (index != nullptr && index->bvh().shape == Shape::box)
            fail(GTS_BB_ERROR_KIND, "link %lld holds boxes, which a pose cannot turn",
                 static_cast<long long>(link));
        const auto model = index != nullptr ? index->shared_model() : nullptr;
        mechanism->edit([&](Mechanism& own) { own.set_model(link, model); });
    });
}

GtsBBStatus gts_bb_mechanism_ignore(GtsBBMechanism* mechanism, const GtsBBArray* pairs) {
    return guarded(__func__, [&] {
        const std::size_t count = required(mechanism, "mechanism").count;
        const IdRows rows(required(pairs, "pairs"), "pairs", 2);
        std::vector<Mechanism::Pair> ignored;
        for (std::size_t row = 0; row < pairs->count; ++row)
            ignored.push_back({checked_link(rows.at(row, 0), count, "pairs", row),
                               checked_link(rows.at(row, 1), count, "pairs", row)});
        mechanism->edit([&](Mechanism& own) { own.ignore(ignored); });
    });
}
