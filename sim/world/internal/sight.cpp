#include "sim/world/internal/sight.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>

#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

RTCDevice device() {
  // Embree would pick kernels by CPU and build on every core. Either could change an answer at the edge of a
  // wall, and a recording would then not replay on another machine.
  static RTCDevice pinned = rtcNewDevice("isa=sse2,threads=1");
  return pinned;
}

RTCRay make_ray(Vec3 from, Vec3 direction, float far) {
  return {.org_x = from.x,
          .org_y = from.y,
          .org_z = from.z,
          .dir_x = direction.x,
          .dir_y = direction.y,
          .dir_z = direction.z,
          .tfar = far,
          .mask = ~0U};
}

#if RTC_VERSION_MAJOR >= 4
void find_any(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &ray); }
void find_nearest(RTCScene scene, RTCRayHit& cast) { rtcIntersect1(scene, &cast); }
#else
void find_any(RTCScene scene, RTCRay& ray) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene, &context, &ray);
}

void find_nearest(RTCScene scene, RTCRayHit& cast) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &cast);
}
#endif

}  // namespace

SightScene::SightScene(std::span<const Triangle> triangles)
    : triangles_(triangles), scene_(rtcNewScene(device())) {
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);  // No ray slips between two triangles of one wall.
  RTCGeometry mesh = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  const std::size_t corners = 3 * triangles.size();
  void* vertices =
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), corners);
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), triangles.size()));
  if (vertices == nullptr || indices == nullptr) throw std::bad_alloc();
  std::memcpy(vertices, triangles.data(), triangles.size_bytes());
  std::iota(indices, indices + corners, 0U);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene_, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene_);
}

SightScene::~SightScene() { rtcReleaseScene(scene_); }

bool SightScene::blocks(Vec3 from, Vec3 to) const {
  RTCRay ray = make_ray(from, to - from, 1);
  find_any(scene_, ray);
  return ray.tfar < 0;
}

std::optional<float> SightScene::distance(Vec3 from, Vec3 direction, float range_m) const {
  RTCRayHit cast{.ray = make_ray(from, direction, range_m), .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  find_nearest(scene_, cast);
  if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  // Embree's own distance comes from an approximate reciprocal, whose last bits differ between CPU makers.
  const Triangle& hit = triangles_[cast.hit.primID];
  const Vec3 normal = area_vector(hit);
  const float closing = glm::dot(normal, direction);
  if (closing == 0) return std::min(glm::distance(from, centre_of(hit)), range_m);
  return std::clamp(glm::dot(normal, hit.a - from) / closing, 0.0F, range_m);
}

void SightScene::triangles_in(const Bounds& bounds, std::vector<const Triangle*>& found) const {
  struct Search {
    std::span<const Triangle> triangles;
    const Bounds& bounds;
    std::vector<const Triangle*>& found;
  } search{triangles_, bounds, found};
  const auto keep_if_inside = [](RTCPointQueryFunctionArguments* near) {
    const auto& [triangles, wanted, kept] = *static_cast<Search*>(near->userPtr);
    if (overlap(wanted, bounds_of(triangles[near->primID]))) kept.push_back(&triangles[near->primID]);
    return false;
  };
  found.clear();
  const Vec3 centre = centre_of(bounds);
  RTCPointQuery ball{centre.x, centre.y, centre.z, 0, glm::distance(centre, bounds.max)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(scene_, &ball, &context, keep_if_inside, &search);
}

}  // namespace packraid::world
