/* Samples one segment against a small tree, so that only the bulk path has cause to start threads.
 * With OURS, it passes the distance function of gts-bbox. */
#include "surface_file.h"

#ifdef OURS
#include <gts-bbox.h>
#define gts_point_triangle_distance gts_bb_point_triangle_distance
#endif

int main(void) {
    GNode* tree = gts_bb_tree_surface(gts_surface_generate_sphere(new_surface(), 3));
    GtsSegment* s =
        gts_segment_new(gts_segment_class(), gts_vertex_new(gts_vertex_class(), 1, 0, 0),
                        gts_vertex_new(gts_vertex_class(), 0, 2, 1));
    GtsRange range;
    gts_bb_tree_segment_distance(tree, s, (GtsBBoxDistFunc)gts_point_triangle_distance, 1e-4,
                                 &range);
    printf("%u samples, mean %a\n", range.n, range.mean);
    return 0;
}
