/* The intersection of two balls, by libgts's booleans. The trees outlive gts_finalize. */
#include "surface_file.h"

int main(void) {
    GtsSurface* a = load_surface(NULL, 0.1);
    GtsSurface* b = load_surface(NULL, 0.05);
    GtsVector shift = {0.31, 0.17, 0.07};
    GtsMatrix* move = gts_matrix_translate(NULL, shift);
    gts_surface_foreach_vertex(b, (GtsFunc)(void (*)(void))gts_point_transform, move);

    GtsSurfaceInter* cut =
        gts_surface_inter_new(gts_surface_inter_class(), a, b, gts_bb_tree_surface(a),
                              gts_bb_tree_surface(b), FALSE, FALSE);
    GtsSurface* common = new_surface();
    gts_surface_inter_boolean(cut, common, GTS_1_IN_2);
    gts_surface_inter_boolean(cut, common, GTS_2_IN_1);
    printf("closed %d, %u faces, volume %.9f\n", gts_surface_is_closed(common),
           gts_surface_face_number(common), gts_surface_volume(common));
    gts_finalize();
    return 0;
}
