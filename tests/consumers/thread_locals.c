/* A host with KIBIBYTES of thread-local data makes a call on two threads. */
#include <gts-bbox/index.h>

#ifndef KIBIBYTES
#define KIBIBYTES 2048
#endif

enum { count = 200000 };

__thread char host_data[KIBIBYTES * 1024];
static double points[count][3];

int main(void) {
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) points[i][k] = (double)((i * (2 * k + 7919)) % 10007);
    }
    GtsBBArray rows = {points, count, 0, GTS_BB_DOUBLE};
    GtsBBOptions options = GTS_BB_OPTIONS_INIT;
    options.threads = 2;
    GtsBBIndex* index = NULL;
    if (gts_bb_index_new_points(&rows, &options, &index) != GTS_BB_OK) return 1;
    GtsBBStatus status =
        gts_bb_index_closest(index, &rows, INFINITY, &options, NULL, NULL, NULL, NULL);
    gts_bb_index_free(index);
    return (int)status + host_data[0];
}
