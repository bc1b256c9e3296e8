/* Runs the hungriest queries on a painted stack, and prints the KiB that each has used. */
#define _POSIX_C_SOURCE 200809L
#define GTS_BBOX_STANDALONE
#include <gts-bbox.h>
#include <gts-bbox/scene.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDES = 400, STACK_BYTES = 1 << 20, PAINT = 0xa5 };

/* A slanted cone of slivers, whose rays run through its corners, takes every slow path. */
static double corners[SIDES][3][3];
static double inner[3 * SIDES][3];
static double out[9 * SIDES];
static const GtsBBArray on_corners = {corners, 3 * (size_t)SIDES, 0, GTS_BB_DOUBLE};
static const GtsBBArray inside = {inner, 3 * (size_t)SIDES, 0, GTS_BB_DOUBLE};
static const GtsBBGrid grid = {sizeof grid, {-1, -1, -1}, {0.5, 0.5, 0.5}, {9, 9, 9}, {0, 0, 0}};
static const double matrices[2][12] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                                       {1, 0, 0, 90, 0, 1, 0, 0, 0, 0, 1, 0}};
static const GtsBBPoses here = {sizeof here, 3, {matrices[0], 1, 0, GTS_BB_DOUBLE}};
static const GtsBBPoses away = {sizeof away, 3, {matrices[1], 1, 0, GTS_BB_DOUBLE}};
static GtsBBIndex* cone;
static GtsBBScene* scene;

static GtsBBStatus use_the_classic_api(void) {
    GtsSurface* surface = NULL;
    const GtsBBStatus status = gts_bb_surface_new(&on_corners, NULL, &surface);
    GtsRange faces;
    GtsRange boundary;
    gts_surface_distance(surface, surface, 0.1, &faces, &boundary);
    GNode* tree = gts_bb_tree_surface(surface);
    gts_bb_tree_freeze(tree);
    gts_bb_tree_surface_distance(tree, surface, gts_bb_point_triangle_distance, 0.1, &faces);
    gts_bb_tree_destroy(tree, TRUE);
    gts_bb_surface_free(surface);
    return status;
}

static GtsBBStatus ask(int query) {
    GtsBBOptions options = GTS_BB_OPTIONS_INIT;
    options.threads = 1;
    const GtsBBRays rays = gts_bb_segments(inside, on_corners);
    static GtsBBList* list;
    static GtsBBCurves* curves;
    const GtsBBArray offsets = {corners[7][0], 1, 0, GTS_BB_DOUBLE};
    GtsBBHausdorff farthest;
    switch (query) {
        case 0:
            return gts_bb_index_new_triangles(&on_corners, NULL, &options, &cone);
        case 1:
            return gts_bb_index_signed_distance(cone, &inside, 99, &options, NULL, NULL, out, NULL);
        case 2:
            return gts_bb_index_raycast(cone, &rays, &options, NULL, NULL, out);
        case 3:
            return gts_bb_index_raycast_all(cone, &rays, &options, &list);
        case 4:
            return gts_bb_index_self_pairs(cone, GTS_BB_TEST_EXACT, &options, &list);
        case 5:
            return gts_bb_index_hausdorff(cone, cone, 1e-3, &options, &farthest);
        case 6:
            return gts_bb_index_clearance(cone, cone, NULL, 99, &options, NULL, NULL, NULL, out,
                                          NULL);
        case 7:
            return gts_bb_index_signed_distance_grid(cone, &grid, 99, GTS_BB_DOUBLE, &options, out);
        case 8:
            return gts_bb_index_section(cone, matrices[0], &offsets, &options, &curves);
        case 9:
            return gts_bb_index_intersection(cone, cone, NULL, &options, &curves);
        case 10:
            return gts_bb_index_penetration(cone, cone, &here, 0.5, &options, out, NULL, NULL);
        case 11:
            return gts_bb_index_sweep(cone, cone, &away, &here, 0, 1e-3, &options, out, NULL, NULL,
                                      NULL, NULL);
        case 12:
            if (gts_bb_scene_new(&scene) || gts_bb_scene_add(scene, cone, &here, NULL)) abort();
            return gts_bb_scene_raycast(scene, &rays, &options, NULL, NULL, out, NULL);
        default:
            return use_the_classic_api();
    }
}

static void* run(void* query) {
    if (ask(*(int*)query) != GTS_BB_OK) abort();
    return NULL;
}

int main(void) {
    for (int i = 0; i < SIDES; i++) {
        for (int end = 0; end < 2; end++) {
            const double angle = 6.28 * (i + end) / SIDES;
            corners[i][end][0] = 30 + cos(angle) + sin(angle);
            corners[i][end][1] = 30 + sin(angle) - cos(angle);
            corners[i][end][2] = 30 - 2 * sin(angle);
        }
    }
    for (int i = 0; i < 3 * SIDES; i++) inner[i][0] = inner[i][1] = inner[i][2] = 10 + 0.01 * i;

    static unsigned char stack[STACK_BYTES];
    for (int query = 0; query < 14; query++) {
        memset(stack, PAINT, sizeof stack);
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, stack, sizeof stack);
        if (pthread_create(&thread, &attributes, run, &query) != 0) return 1;
        pthread_join(thread, NULL);
        size_t untouched = 0;
        while (stack[untouched] == PAINT) untouched++;
        printf("%zu\n", (sizeof stack - untouched) / 1024);
    }
    return 0;
}
