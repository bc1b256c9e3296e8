#include "gts/compat/object.hpp"

#include <cstring>

#include "gts/compat/libgts.hpp"
#include "runtime/settings.hpp"

namespace gts_bbox {
namespace {

void clone_bytes(GtsObject* clone, GtsObject* original) {
    std::memcpy(clone, original, original->klass->info.object_size);
    clone->reserved = nullptr;
}

void free_object(GtsObject* object) {
    g_free(object);
}

constexpr GtsObjectClass stand_in(const GtsObjectClassInfo& info, GtsObjectClass* parent) {
    return {info, parent, clone_bytes, free_object, nullptr, nullptr, nullptr, nullptr};
}

constexpr GtsObjectClassInfo box_info{
    "GtsBBox", sizeof(GtsBBox), sizeof(GtsBBoxClass), nullptr, nullptr, nullptr, nullptr};

constinit GtsObjectClass stand_in_root = stand_in(
    {"GtsObject", sizeof(GtsObject), sizeof(GtsObjectClass), nullptr, nullptr, nullptr, nullptr},
    nullptr);
constinit GtsObjectClass stand_in_point = stand_in(
    {"GtsPoint", sizeof(GtsPoint), sizeof(GtsObjectClass), nullptr, nullptr, nullptr, nullptr},
    &stand_in_root);
constinit GtsBBoxClass stand_in_box{stand_in(box_info, &stand_in_root)};

/// On standard error, because GLib's debug messages would end up in a mesh on standard output.
void announce(bool has_libgts) {
    const char* domains = g_getenv("G_MESSAGES_DEBUG");
    if (domains == nullptr || *domains == '\0') return;
    g_printerr("gts-bbox %s: instruction set %s, libgts %s\n", GTS_BBOX_VERSION,
               instruction_set_name(), has_libgts ? "found" : "not found");
}

GtsBBoxClass* register_box_class() {
    const Libgts* gts = libgts();
    announce(gts != nullptr);
    if (gts == nullptr) return &stand_in_box;
    GtsObjectClassInfo info = box_info;
    return static_cast<GtsBBoxClass*>(gts->object_class_new(gts->object_class(), &info));
}

void initialise(GtsObject* object, const GtsObjectClass* klass) {
    if (klass->parent_class != nullptr) initialise(object, klass->parent_class);
    if (klass->info.object_init_func != nullptr) klass->info.object_init_func(object);
}

template <class Object>
Object* new_object(GtsObjectClass* klass) {
    // Not g_malloc0: glibc's calloc goes past its per-thread cache.
    auto* object = static_cast<Object*>(g_malloc(klass->info.object_size));
    std::memset(object, 0, sizeof(Object));
    if (klass->info.object_size > sizeof(Object)) {
        std::memset(object + 1, 0, klass->info.object_size - sizeof(Object));
    }
    object->object.klass = klass;
    initialise(&object->object, klass);
    return object;
}

GtsObjectClass* point_class() {
    const Libgts* gts = libgts();
    if (gts == nullptr || gts->point_class == nullptr) return &stand_in_point;
    // libgts makes the class on first use, without a lock.
    static GtsObjectClass* const klass = gts->point_class();
    return klass;
}

}  // namespace

GtsBBoxClass* plain_box_class() {
    static GtsBBoxClass* const klass = register_box_class();
    return klass;
}

GtsBBox* new_box(GtsBBoxClass* klass) {
    return new_object<GtsBBox>(&klass->parent_class);
}

OwnedPoint new_point() {
    return OwnedPoint(new_object<GtsPoint>(point_class()));
}

void destroy_object(GtsObject* object) {
    object->flags |= GTS_DESTROYED;
    (object->klass == nullptr ? free_object : object->klass->destroy)(object);
}

bool is_face(const GtsTriangle* triangle) {
    const GtsObjectClass* klass = triangle->object.klass;
    if (klass == nullptr) return true;
    while (klass != nullptr && std::strcmp(klass->info.name, "GtsFace") != 0) {
        klass = klass->parent_class;
    }
    return klass != nullptr;
}

}  // namespace gts_bbox
