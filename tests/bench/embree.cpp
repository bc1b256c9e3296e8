// Embree with its best tree, one ray or point at a time, and several rays together. Its point query
// leaves the distance to the caller, so it gets our double kernel.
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

RTCDevice device() {
    static RTCDevice only = rtcNewDevice("threads=1");
    return only;
}

SceneHandle new_scene() {
    SceneHandle scene(rtcNewScene(device()));
    rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
    return scene;
}

void attach(const SceneHandle& scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
}

SceneHandle build(const Mesh& mesh) {
    SceneHandle scene = new_scene();
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<Vec3<float>*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3<float>), mesh.vertices.size()));
    for (const Point& p : mesh.vertices) *vertices++ = vec_cast<float>(p);
    std::memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                        sizeof(test::Face), mesh.faces.size()),
                mesh.faces.data(), mesh.faces.size() * sizeof(test::Face));
    attach(scene, geometry);
    rtcCommitScene(scene.get());
    return scene;
}

SceneHandle build(const Assembly& assembly) {
    std::vector<SceneHandle> kinds;
    kinds.reserve(assembly.meshes.size());
    for (const Mesh& mesh : assembly.meshes) kinds.push_back(build(mesh));
    SceneHandle scene = new_scene();
    for (std::size_t part = 0; part < assembly.poses.size(); ++part) {
        const auto& [rows, shift] = assembly.poses[part];
        std::array<float, 12> matrix{};
        for (std::size_t i = 0; i < 12; ++i)
            matrix[i] = static_cast<float>(i % 4 == 3 ? shift[i / 4] : rows[i / 4][i % 4]);
        RTCGeometry instance = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, kinds[assembly.kind_of(part)].get());
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, matrix.data());
        attach(scene, instance);
    }
    rtcCommitScene(scene.get());
    return scene;
}

RTCRayHit query_for(const RaySet& rays, std::size_t i) {
    const auto origin = vec_cast<float>(rays.origins[i]);
    const auto direction = vec_cast<float>(rays.directions[i]);
    RTCRayHit query{};
    query.ray = {origin[0], origin[1], origin[2], 0, direction[0], direction[1], direction[2], 0,
                 INFINITY,  ~0U,       0,         0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return query;
}

double answer_of(float end, unsigned geometry, bool is_first) {
    if (!is_first) return end < 0 ? 1 : 0;
    return geometry == RTC_INVALID_GEOMETRY_ID ? 0 : end;
}

double trace(RTCScene scene, RTCRayHit query, bool is_first) {
#if RTC_VERSION_MAJOR >= 4
    is_first ? rtcIntersect1(scene, &query) : rtcOccluded1(scene, &query.ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    is_first ? rtcIntersect1(scene, &context, &query) : rtcOccluded1(scene, &context, &query.ray);
#endif
    return answer_of(query.ray.tfar, query.hit.geomID, is_first);
}

#if RTC_VERSION_MAJOR >= 4
double trace_together(RTCScene scene, const RaySet& rays, bool is_first) {
    constexpr std::size_t width = 8;
    RTCIntersectArguments for_first;
    RTCOccludedArguments for_any;
    rtcInitIntersectArguments(&for_first);
    rtcInitOccludedArguments(&for_any);
    if (rays.name != "random") for_first.flags = for_any.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    alignas(32) const int valid[width] = {-1, -1, -1, -1, -1, -1, -1, -1};
    double sum = 0;
    for (std::size_t first = 0; first + width <= rays.origins.size(); first += width) {
        RTCRayHit8 packet;
        RTCRay8& ray = packet.ray;
        for (std::size_t i = 0; i < width; ++i) {
            const RTCRay one = query_for(rays, first + i).ray;
            ray.org_x[i] = one.org_x, ray.org_y[i] = one.org_y, ray.org_z[i] = one.org_z;
            ray.dir_x[i] = one.dir_x, ray.dir_y[i] = one.dir_y, ray.dir_z[i] = one.dir_z;
            ray.tnear[i] = one.tnear, ray.tfar[i] = one.tfar, ray.time[i] = one.time;
            ray.mask[i] = one.mask, ray.flags[i] = one.flags;
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
        is_first ? rtcIntersect8(valid, scene, &packet, &for_first)
                 : rtcOccluded8(valid, scene, &ray, &for_any);
        for (std::size_t i = 0; i < width; ++i)
            sum += answer_of(ray.tfar[i], packet.hit.geomID[i], is_first);
    }
    return sum;
}
#else
double trace_together(RTCScene scene, const RaySet& rays, bool is_first) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    if (rays.name != "random") context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    std::array<RTCRayHit, 256> stream;
    double sum = 0;
    for (std::size_t first = 0; first < rays.origins.size(); first += stream.size()) {
        const auto size =
            static_cast<unsigned>(std::min(stream.size(), rays.origins.size() - first));
        for (unsigned i = 0; i < size; ++i) stream[i] = query_for(rays, first + i);
        is_first ? rtcIntersect1M(scene, &context, stream.data(), size, sizeof(RTCRayHit))
                 : rtcOccluded1M(scene, &context, &stream[0].ray, size, sizeof(RTCRayHit));
        for (unsigned i = 0; i < size; ++i)
            sum += answer_of(stream[i].ray.tfar, stream[i].hit.geomID, is_first);
    }
    return sum;
}
#endif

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

/// Sums `query(scene, i)` over `count` rows.
void enter_each(const auto& embree, const std::string& workload, std::size_t count,
                double tolerance, auto query) {
    enter(workload, "embree", count, tolerance, [=](Stopwatch& watch) {
        RTCScene built = &embree();
        return watch.time([&] {
            double sum = 0;
            for (std::size_t i = 0; i < count; ++i) sum += query(built, i);
            return sum;
        });
    });
}

void enter_both_ways(const auto& embree, const std::string& query, const RaySet& rays,
                     bool is_first) {
    enter_each(embree, query + rays.name, rays.origins.size(), 1e-3,
               [=, &rays](RTCScene built, std::size_t i) {
                   return trace(built, query_for(rays, i), is_first);
               });
    enter(query + rays.name, "embree_together", rays.origins.size(), 1e-3,
          [=, &rays](Stopwatch& watch) {
              RTCScene built = &embree();
              return watch.time([&] { return trace_together(built, rays, is_first); });
          });
}

}  // namespace

void enter_embree(const Assembly& assembly) {
    const auto embree = on_demand([&] { return build(assembly); });
    for (const RaySet& rays : assembly.rays) enter_both_ways(embree, "scene_rays_", rays, true);
}

void enter_embree(const Scene& scene) {
    const auto embree = on_demand([&] { return build(scene.mesh); });
    for (const RaySet& rays : scene.rays) {
        enter_both_ways(embree, "first_hit_", rays, true);
        enter_both_ways(embree, "any_hit_", rays, false);
    }
    if (scene.volume.empty()) return;
    enter_each(
        embree, "closest_volume", scene.volume.size(), 1e-9,
        [&](RTCScene built, std::size_t i) { return closest(built, scene.mesh, scene.volume[i]); });
    enter_each(embree, "closest_near", scene.near.size(), 1e-9, [&](RTCScene built, std::size_t i) {
        return closest(built, scene.mesh, scene.near[i]);
    });
}

}  // namespace gts_bbox::bench
