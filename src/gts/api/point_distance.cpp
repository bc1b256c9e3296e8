// Queries for the object nearest to a point.
#include "gts/api/point_distance.hpp"

#include "gts/accel/frozen.hpp"
#include "gts/compat/arithmetic.hpp"
#include "gts/compat/object.hpp"

using namespace gts_bbox;

namespace {

void find_candidates(GNode* tree, const Point& p, Candidates& candidates) {
    const PackedCandidates* search = is_in_range(p) ? frozen_candidates(tree) : nullptr;
    if (search != nullptr) {
        search->find(p, candidates);
    } else {
        walk_candidates(tree, p, candidates);
    }
}

}  // namespace

Winner gts_bbox::point_distance(GNode* tree, GtsPoint* p, GtsBBoxDistFunc distance,
                                bool needs_box) {
    Candidates candidates;
    if (const auto frozen = frozen_objects(tree, distance)) {
        Slot hint = no_slot;
        if (!frozen->search.is_far(point_of(p))) {
            if (const auto winner = frozen->search.nearest(p, frozen->distance, needs_box, hint))
                return *winner;
        }
        walk_candidates(tree, point_of(p), candidates);
    } else {
        find_candidates(tree, point_of(p), candidates);
    }
    return choose_among(candidates, p, distance);
}

GSList* gts_bb_tree_point_closest_bboxes(GNode* tree, GtsPoint* p) {
    g_return_val_if_fail(tree != NULL, nullptr);
    g_return_val_if_fail(p != NULL, nullptr);
    Candidates candidates;
    find_candidates(tree, point_of(p), candidates);
    GSList* list = nullptr;
    while (!candidates.empty()) list = g_slist_prepend(list, candidates.pop_back());
    return list;
}

gdouble gts_bb_tree_point_distance(GNode* tree, GtsPoint* p, GtsBBoxDistFunc distance,
                                   GtsBBox** bbox) {
    g_return_val_if_fail(tree != NULL, G_MAXDOUBLE);
    g_return_val_if_fail(p != NULL, G_MAXDOUBLE);
    g_return_val_if_fail(distance != NULL, G_MAXDOUBLE);
    const Winner winner = point_distance(tree, p, distance, bbox != nullptr);
    if (bbox != nullptr && winner.box != nullptr) *bbox = winner.box;
    return winner.distance;
}

GtsPoint* gts_bb_tree_point_closest(GNode* tree, GtsPoint* p, GtsBBoxClosestFunc closest,
                                    gdouble* distance) {
    g_return_val_if_fail(tree != NULL, nullptr);
    g_return_val_if_fail(p != NULL, nullptr);
    g_return_val_if_fail(closest != NULL, nullptr);
    Candidates candidates;
    find_candidates(tree, point_of(p), candidates);
    OwnedPoint nearest;
    double least = G_MAXDOUBLE;
    for (const GtsBBox* box : candidates) {
        OwnedPoint point(closest(p, box->bounded));
        if (point == nullptr) {
            g_critical("%s: the closest function returned NULL", G_STRFUNC);
        } else if (const double distance2 = as_libgts::norm2(point_of(point.get()) - point_of(p));
                   distance2 < least) {
            least = distance2;
            nearest = std::move(point);
        }
    }
    if (distance != nullptr) *distance = least;
    return nearest.release();
}
