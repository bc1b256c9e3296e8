/* Calls nothing of ours but gts_surface_distance. */
#include "surface_file.h"

int main(void) {
    GtsSurface* a = gts_surface_generate_sphere(new_surface(), 2);
    GtsSurface* b = gts_surface_generate_sphere(new_surface(), 3);
    GtsRange faces;
    GtsRange boundary;
    gts_surface_distance(a, b, 0.005, &faces, &boundary);
    printf("max %a\n", faces.max);
    return 0;
}
