/* A program of release 1.0.0, built against that release's headers. */
#include <gts-bbox.h>

static int count_report(size_t done, size_t total, void* reports) {
    *(int*)reports += done == total;
    return 0;
}

int main(void) {
    const double vertices[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const int32_t faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    const double ray[2][3] = {{0.25, 0.25, -2}, {0, 0, 1}};
    const GtsBBArray vertex_rows = {vertices, 4, 0, GTS_BB_DOUBLE};
    const GtsBBArray face_rows = {faces, 4, 0, GTS_BB_INT32};
    const GtsBBRays rays = gts_bb_rays((GtsBBArray){ray[0], 1, 0, GTS_BB_DOUBLE},
                                       (GtsBBArray){ray[1], 1, 0, GTS_BB_DOUBLE});

    /* What follows the options is not the library's to read. */
    struct {
        GtsBBOptions options;
        int64_t beyond[4];
    } padded = {GTS_BB_OPTIONS_INIT, {-1, -1, -1, -1}};
    int reports = 0;
    padded.options.progress = count_report;
    padded.options.progress_data = &reports;

    GtsBBIndex* index = NULL;
    GtsBBList* hits = NULL;
    double distance = 0;
    if (gts_bb_index_new_triangles(&vertex_rows, &face_rows, &padded.options, &index) ||
        gts_bb_index_refit(index, &vertex_rows, &padded.options) ||
        gts_bb_index_signed_distance(index, &rays.origins, INFINITY, &padded.options, &distance,
                                     NULL, NULL, NULL) ||
        gts_bb_index_all_hits(index, &rays, &padded.options, &hits)) {
        return puts(gts_bb_last_error());
    }
    GtsBBox* box = gts_bbox_new(gts_bbox_class(), NULL, 0, 0, 0, 1, 2, 2);
    printf("distance %g, hits at %g and %g, %d reports, diagonal %g\n", distance, hits->values[0],
           hits->values[1], reports, sqrt(gts_bbox_diagonal2(box)));
    gts_bbox_destroy(box);
    gts_bb_list_free(hits);
    gts_bb_index_free(index);
    return 0;
}
