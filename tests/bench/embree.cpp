// Embree with its best tree, one ray or point at a time. Its point query leaves the distance to
// the caller, so it gets our double kernel.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cstring>

#include "bench/workloads.hpp"
#include "geometry/distance.hpp"

namespace gts_bbox::bench {
namespace {

using SceneHandle =
    std::unique_ptr<RTCSceneTy, decltype([](RTCScene scene) { rtcReleaseScene(scene); })>;

SceneHandle build(const Mesh& mesh) {
    RTCDevice device = rtcNewDevice("threads=1");
    SceneHandle scene(rtcNewScene(device));
    rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<Vec3<float>*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3<float>), mesh.vertices.size()));
    for (const Point& p : mesh.vertices) *vertices++ = vec_cast<float>(p);
    std::memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                        sizeof(test::Face), mesh.faces.size()),
                mesh.faces.data(), mesh.faces.size() * sizeof(test::Face));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene.get());
    rtcReleaseDevice(device);
    return scene;
}

double first_hit(RTCScene scene, const Vec3<float>& origin, const Vec3<float>& direction) {
    RTCRayHit query{};
    query.ray = {origin[0], origin[1], origin[2], 0, direction[0], direction[1], direction[2], 0,
                 INFINITY,  ~0U,       0,         0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar;
}

double closest(RTCScene scene, const Mesh& mesh, const Point& p) {
    struct Search {
        const Mesh& mesh;
        Point p;
        double distance2;
    } search{mesh, p, INFINITY};
    const auto visit = [](RTCPointQueryFunctionArguments* arguments) {
        Search& own = *static_cast<Search*>(arguments->userPtr);
        const auto [a, b, c] = own.mesh.triangle(arguments->primID);
        const double distance2 = project_on_triangle(own.p, a, b, c).distance2;
        if (distance2 >= own.distance2) return false;
        own.distance2 = distance2;
        arguments->query->radius = static_cast<float>(sqrt(distance2) * (1 + 1e-6));
        return true;
    };
    const Vec3<float> rounded = vec_cast<float>(p);
    RTCPointQuery query{rounded[0], rounded[1], rounded[2], 0, INFINITY};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene, &query, &context, visit, &search);
    return sqrt(search.distance2);
}

}  // namespace

void enter_embree(const Scene& scene) {
    const auto embree = on_demand([&] { return build(scene.mesh); });
    const auto per_point = [&](const char* workload, double tolerance, auto query) {
        const std::size_t count = scene.volume.size();
        enter(workload, "embree", count, tolerance, [=](Stopwatch& watch) {
            RTCScene built = &embree();
            return watch.time([&] {
                double sum = 0;
                for (std::size_t i = 0; i < count; ++i) sum += query(built, i);
                return sum;
            });
        });
    };
    per_point("first_hit", 1e-3, [&](RTCScene built, std::size_t i) {
        return first_hit(built, vec_cast<float>(scene.volume[i]),
                         vec_cast<float>(scene.directions[i]));
    });
    per_point("closest_volume", 1e-9, [&](RTCScene built, std::size_t i) {
        return closest(built, scene.mesh, scene.volume[i]);
    });
    per_point("closest_near", 1e-9, [&](RTCScene built, std::size_t i) {
        return closest(built, scene.mesh, scene.near[i]);
    });
}

}  // namespace gts_bbox::bench
