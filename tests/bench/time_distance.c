/* Preloaded, it reports how long a program spends in gts_surface_distance. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gts.h>

void gts_surface_distance(GtsSurface* s1, GtsSurface* s2, gdouble delta, GtsRange* face_range,
                          GtsRange* boundary_range) {
    __typeof__(gts_surface_distance)* next = NULL;
    *(void**)&next = dlsym(RTLD_NEXT, __func__);
    const gint64 start = g_get_monotonic_time();
    next(s1, s2, delta, face_range, boundary_range);
    fprintf(stderr, "seconds in %s: %f\n", __func__,
            (double)(g_get_monotonic_time() - start) / 1e6);
}
