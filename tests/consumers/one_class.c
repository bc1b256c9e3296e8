/* Is a box that libgts makes for itself one of ours, and the other way round? */
#include "surface_file.h"

static void report(GtsBBox* made_by_libgts, GtsBBox* other, gpointer ours) {
    (void)other;
    printf("%d %d\n", GTS_IS_BBOX(made_by_libgts) != NULL,
           gts_object_is_from_class(ours, made_by_libgts->object.klass) != NULL);
    exit(0);
}

int main(void) {
    GtsBBox* ours = gts_bbox_new(gts_bbox_class(), NULL, 0, 0, 0, 1, 1, 1);
    GtsSurface* two_balls = load_surface(NULL, 0.1);
    gts_surface_merge(two_balls, load_surface(NULL, -0.1));
    gts_surface_foreach_intersecting_face(two_balls, report, ours);
    return 1;
}
