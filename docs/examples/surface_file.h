/* Reading a GTS file, or making a stand-in, for the examples that use libgts. */
#ifndef SURFACE_FILE_H
#define SURFACE_FILE_H

#include <errno.h>
#include <gts.h>
#include <math.h>
#include <stdlib.h>

static inline GtsSurface* new_surface(void) {
    return gts_surface_new(gts_surface_class(), gts_face_class(), gts_edge_class(),
                           gts_vertex_class());
}

static inline gint add_ripple(gpointer vertex, gpointer height) {
    GtsPoint* p = vertex;
    const double radius = 1 + *(double*)height * sin(7 * p->x) * cos(5 * p->y + 3 * p->z);
    gts_point_set(p, radius * p->x, radius * p->y, radius * p->z);
    return 0;
}

/* The surface in that file. If `path` is NULL, a ball of 20,480 faces with ripples of that height.
 */
static inline GtsSurface* load_surface(const char* path, double ripple_height) {
    GtsSurface* surface = new_surface();
    if (path == NULL) {
        gts_surface_foreach_vertex(gts_surface_generate_sphere(surface, 5), add_ripple,
                                   &ripple_height);
        return surface;
    }
    FILE* stream = fopen(path, "r");
    if (stream == NULL) {
        fprintf(stderr, "%s: %s\n", path, g_strerror(errno));
        exit(1);
    }
    GtsFile* file = gts_file_new(stream);
    if (gts_surface_read(surface, file) != 0) {
        fprintf(stderr, "%s:%u: not a GTS file: %s\n", path, file->line, file->error);
        exit(1);
    }
    if (gts_surface_face_number(surface) == 0) {
        fprintf(stderr, "%s: the surface has no faces\n", path);
        exit(1);
    }
    gts_file_destroy(file);
    fclose(stream);
    return surface;
}

#endif
