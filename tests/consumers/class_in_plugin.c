/* One thread first asks for the box class while another is inside dlopen, in a constructor that
 * asks too. With PLUGIN, this is that constructor. */
#include <dlfcn.h>
#include <gts-bbox.h>

extern gint is_loading;
extern GtsBBoxClass* class_in_plugin;

#ifdef PLUGIN
__attribute__((constructor)) static void on_load(void) {
    g_atomic_int_set(&is_loading, 1);
    g_usleep(200000); /* for the other thread to get as far as it can */
    class_in_plugin = gts_bbox_class();
}
#else
gint is_loading;
GtsBBoxClass* class_in_plugin;

static gpointer ask(gpointer unused) {
    (void)unused;
    while (!g_atomic_int_get(&is_loading)) g_thread_yield();
    return gts_bbox_class();
}

int main(void) {
    GThread* thread = g_thread_new("asker", ask, NULL);
    if (dlopen("./plugin.so", RTLD_NOW) == NULL) return 1;
    printf("same %d\n", g_thread_join(thread) == class_in_plugin);
    return 0;
}
#endif
