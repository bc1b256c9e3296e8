/* Usage: write_ball RIPPLE_HEIGHT...
 * Writes one GTS surface with a rippled ball for each argument. */
#include "surface_file.h"

int main(int argc, char** argv) {
    GtsSurface* all = new_surface();
    for (int i = 1; i < argc; i++) {
        double height = g_ascii_strtod(argv[i], NULL);
        GtsSurface* ball = gts_surface_generate_sphere(new_surface(), 4);
        gts_surface_foreach_vertex(ball, add_ripple, &height);
        gts_surface_merge(all, ball);
    }
    gts_surface_write(all, stdout);
    return 0;
}
