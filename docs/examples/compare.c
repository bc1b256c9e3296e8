/* A plain GTS program, which reaches the bounding-box module only through libgts.
 * Usage: compare [A.gts B.gts]
 * Stock:     cc compare.c $(pkg-config --cflags --libs gts)
 * Relinked:  cc compare.c $(pkg-config --cflags --libs gts-bbox gts) */
#include "surface_file.h"

int main(int argc, char** argv) {
    GtsSurface* a = load_surface(argc > 2 ? argv[1] : NULL, 0.10);
    GtsSurface* b = load_surface(argc > 2 ? argv[2] : NULL, 0.12);

    GtsRange faces;
    GtsRange boundary;
    const gint64 start = g_get_monotonic_time();
    gts_surface_distance(a, b, 0.005, &faces, &boundary);
    const double seconds = (double)(g_get_monotonic_time() - start) / 1e6;

    printf("distance: min %.9g  mean %.9g  stddev %.9g  max %.9g  samples %u\n", faces.min,
           faces.mean, faces.stddev, faces.max, faces.n);
    printf("time: %.4f s\n", seconds);
    return 0;
}
