// The links of a mechanism against each other, and against a scene if that is not null.
#pragma once

#include "mechanism/mechanism.hpp"
#include "scene/queries.hpp"

namespace gts_bbox {

/// Its `id` and `point` are on `link`, and the others on `other_link` or else on `part`.
struct LinkContact : Contact {
    LinkId link = no_link;
    LinkId other_link = no_link;

    /// Ties go to the lowest link, and then to a part before the lowest other link.
    void keep_if_first(const LinkContact& other) {
        if (other.is_found() && std::tuple(other.value, other.link, other.other_link) <
                                    std::tuple(value, link, other_link))
            *this = other;
    }
};

using Configuration = std::span<const double>;

bool collide(const Mechanism& mechanism, Configuration q, const Scene* scene,
             CollisionSearch search);

LinkContact clearance(const Mechanism& mechanism, Configuration q, const Scene* scene,
                      ClearanceSearch search);

/// Along the straight line between two configurations, with the guarantee of a part's sweep.
LinkContact sweep(const Mechanism& mechanism, std::array<Configuration, 2> ends, const Scene* scene,
                  const SweepSearch& search);

}  // namespace gts_bbox
