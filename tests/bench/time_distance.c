/* Preloaded, it reports how long a program spends in two functions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gts.h>

#define TIME_THE_NEXT(function, ...)                  \
    __typeof__(function)* next = NULL;                \
    *(void**)&next = dlsym(RTLD_NEXT, #function);     \
    const gint64 start = g_get_monotonic_time();      \
    next(__VA_ARGS__);                                \
    fprintf(stderr, "seconds in " #function ": %f\n", \
            (double)(g_get_monotonic_time() - start) / 1e6)

void gts_surface_distance(GtsSurface* s1, GtsSurface* s2, gdouble delta, GtsRange* face_range,
                          GtsRange* boundary_range) {
    TIME_THE_NEXT(gts_surface_distance, s1, s2, delta, face_range, boundary_range);
}

void gts_bb_tree_surface_distance(GNode* tree, GtsSurface* s, GtsBBoxDistFunc distance,
                                  gdouble delta, GtsRange* range) {
    TIME_THE_NEXT(gts_bb_tree_surface_distance, tree, s, distance, delta, range);
}
