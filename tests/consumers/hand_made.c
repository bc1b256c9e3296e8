/* For valgrind: a tree whose boxes have coordinates and nothing else, while another is frozen. */
#include <gts-bbox.h>

static GtsBBox* unit_box(GtsBBox* box) {
    gts_bbox_set(box, NULL, 0, 0, 0, 1, 1, 1);
    return box;
}

static GNode* pair_under(GtsBBox* root) {
    GNode* tree = g_node_new(unit_box(root));
    for (int i = 0; i < 2; i++) g_node_append_data(tree, unit_box(g_new(GtsBBox, 1)));
    return tree;
}

int main(void) {
    gts_bb_tree_freeze(pair_under(gts_bbox_new(gts_bbox_class(), NULL, 0, 0, 0, 0, 0, 0)));
    GNode* tree = pair_under(g_new(GtsBBox, 1));
    GtsPoint p = {.x = 2};
    gts_bb_tree_point_closest_bboxes(tree, &p);
    printf("%u overlap\n", g_slist_length(gts_bb_tree_overlap(tree, tree->data)));
    return 0;
}
