/* The classic API, with or without libgts: the nearest of some balls.
 * cc classic.c $(pkg-config --cflags --libs gts-bbox) -lm */
#include <gts-bbox.h>

typedef struct {
    double x, y, z, radius;
} Ball;

static gdouble distance_to_ball(GtsPoint* p, gpointer bounded) {
    const Ball* ball = bounded;
    return hypot(hypot(p->x - ball->x, p->y - ball->y), p->z - ball->z) - ball->radius;
}

int main(void) {
    Ball balls[] = {{0, 0, 0, 1}, {5, 0, 0, 2}, {0, 9, 0, 1}};
    GSList* boxes = NULL;
    for (Ball* b = balls; b < balls + G_N_ELEMENTS(balls); b++) {
        const double r = b->radius;
        boxes = g_slist_prepend(boxes, gts_bbox_new(gts_bbox_class(), b, b->x - r, b->y - r,
                                                    b->z - r, b->x + r, b->y + r, b->z + r));
    }
    GNode* tree = gts_bb_tree_new(boxes);
    g_slist_free(boxes);
    gts_bb_tree_freeze(tree); /* optional: nothing will move, so large trees get faster */

    GtsPoint p = {.x = 8, .y = 4, .z = 0};
    GtsBBox* nearest = NULL;
    const double distance = gts_bb_tree_point_distance(tree, &p, distance_to_ball, &nearest);
    printf("ball %d is %g away\n", (int)((Ball*)nearest->bounded - balls), distance);

    gts_bb_tree_destroy(tree, TRUE);
    return 0;
}
