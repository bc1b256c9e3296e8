/* The index API: signed distances and a ray, on a tetrahedron.
 * cc index.c $(pkg-config --cflags --libs gts-bbox) */
#include <gts-bbox/index.h>
#include <stdio.h>

int main(void) {
    const double vertices[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const int32_t faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    const double points[2][3] = {{0.25, 0.25, -2}, {0.25, 0.25, 0.125}};
    const double up[2][3] = {{0, 0, 1}, {0, 0, 1}};

    const GtsBBArray vertex_rows = {vertices, 4, 0, GTS_BB_DOUBLE};
    const GtsBBArray face_rows = {faces, 4, 0, GTS_BB_INT32};
    const GtsBBArray point_rows = {points, 2, 0, GTS_BB_DOUBLE};
    const GtsBBRays rays = gts_bb_rays(point_rows, (GtsBBArray){up, 2, 0, GTS_BB_DOUBLE});

    GtsBBIndex* index = NULL;
    double distance[2];
    double t[2];
    int64_t face[2];
    if (gts_bb_index_new_triangles(&vertex_rows, &face_rows, NULL, &index) ||
        gts_bb_index_signed_distance(index, &point_rows, INFINITY, NULL, distance, NULL, NULL,
                                     NULL) ||
        gts_bb_index_raycast(index, &rays, NULL, t, face, NULL)) {
        fprintf(stderr, "%s\n", gts_bb_last_error());
        gts_bb_index_free(index);
        return 1;
    }
    for (int i = 0; i < 2; i++) {
        printf("distance %g, hits face %d at t = %g\n", distance[i], (int)face[i], t[i]);
    }
    gts_bb_index_free(index);
    return 0;
}
