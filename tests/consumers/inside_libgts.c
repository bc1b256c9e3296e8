/* Reaches the module only through libgts. */
#include "surface_file.h"

int main(void) {
    GtsSurface* a = gts_surface_generate_sphere(new_surface(), 2);
    GtsSurface* b = gts_surface_generate_sphere(new_surface(), 3);
    GtsRange faces;
    GtsRange boundary;
    gts_surface_distance(a, b, 0.005, &faces, &boundary);
    printf("max %a, crosses itself %d\n", faces.max, gts_surface_is_self_intersecting(a) != NULL);
    return 0;
}
