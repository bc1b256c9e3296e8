#include "gts/compat/object.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "gts/compat/debug_line.hpp"
#include "gts/compat/libgts.hpp"
#include "runtime/lock.hpp"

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

/// libgts makes each class on first use, without a lock of its own. This one is never held around a
/// call to the loader, whose lock a plugin's constructor holds while it waits here.
constinit Lock class_making;
constinit std::atomic<GtsBBoxClass*> the_box_class;

GtsBBoxClass* make_box_class(const Libgts* gts) {
    if (gts == nullptr) return &stand_in_box;
    // A libgts that binds its own calls makes boxes of its own class, whatever we do.
    if (gts->box_class != nullptr) return gts->box_class();
    GtsObjectClassInfo info = box_info;
    return static_cast<GtsBBoxClass*>(gts->object_class_new(gts->object_class(), &info));
}

[[gnu::cold]] GtsBBoxClass* register_box_class() {
    const Libgts* gts = libgts();
    bool is_first = false;
    {
        const std::scoped_lock lock(class_making);
        is_first = the_box_class == nullptr;
        if (is_first) the_box_class = make_box_class(gts);
    }
    if (is_first) announce_if_asked(gts);
    return the_box_class;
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

GtsObjectClass* point_class(const Libgts& gts) {
    static constinit std::atomic<GtsObjectClass*> klass;
    if (klass == nullptr) {
        const std::scoped_lock lock(class_making);
        klass = gts.point_class();
    }
    return klass;
}

}  // namespace

GtsBBoxClass* plain_box_class() {
    GtsBBoxClass* klass = the_box_class;
    return klass != nullptr ? klass : register_box_class();
}

GtsBBox* new_box(GtsBBoxClass* klass) {
    return new_object<GtsBBox>(&klass->parent_class);
}

OwnedPoint new_point() {
    // Ties are broken by address, so the point comes from where libgts's would.
    if (const Libgts* gts = libgts(); gts != nullptr && gts->point_new != nullptr) {
        return OwnedPoint(gts->point_new(point_class(*gts), 0, 0, 0));
    }
    return OwnedPoint(new_object<GtsPoint>(&stand_in_point));
}

void destroy_object(GtsObject* object) {
    object->flags |= GTS_DESTROYED;
    (object->klass == nullptr ? free_object : object->klass->destroy)(object);
}

}  // namespace gts_bbox
