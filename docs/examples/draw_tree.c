/* Writes the top levels of a surface's tree for Geomview.
 * Usage: draw_tree [A.gts] > tree.oogl
 * cc draw_tree.c $(pkg-config --cflags --libs gts-bbox gts) */
#include <gts-bbox.h>

#include "surface_file.h"

int main(int argc, char** argv) {
    GNode* tree = gts_bb_tree_surface(load_surface(argc > 1 ? argv[1] : NULL, 0.10));
    GError* error = NULL;
    if (!gts_bb_tree_write_oogl(tree, 1, 5, stdout, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    gts_bb_tree_destroy(tree, TRUE);
    return 0;
}
