/* Reaches the module only through libgts: it calls no function that gts-bbox exports. */
#include "surface_file.h"

static void count(GtsBBox* first, GtsBBox* second, gpointer pairs) {
    *(int*)pairs += first != second;
}

int main(void) {
    GtsSurface* ball = gts_surface_generate_sphere(new_surface(), 2);
    int pairs = 0;
    gts_surface_foreach_intersecting_face(ball, count, &pairs);
    printf("%d pairs cross\n", pairs);
    return 0;
}
