#include "sim/world/internal/surface.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/polygon_view.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr float farthest_reach_m = 500;
constexpr float inset_m = 0.02F;
constexpr float nudge_m = 0.001F;
// A point is usually given at or above its floor, so a floor overhead counts as this many times as far.
constexpr float overhead_penalty = 3;

const dtNavMeshQuery& local_query(const dtNavMesh& mesh) {
  thread_local dtNavMeshQuery query;
  if (query.getAttachedNavMesh() != &mesh && dtStatusFailed(query.init(&mesh, 16))) throw std::bad_alloc();
  return query;
}

template <class Visit>
class EachPolygon final : public dtPolyQuery {
 public:
  explicit EachPolygon(Visit visit) : visit_(visit) {}
  void process(const dtMeshTile* /*tile*/, dtPoly** /*polygons*/, dtPolyRef* refs, int count) override {
    std::for_each_n(refs, count, visit_);
  }

 private:
  Visit visit_;
};

/// A filter has 64 costs, which are too many to set or copy for each step.
const dtQueryFilter& local_filter(AreaMask areas) {
  thread_local dtQueryFilter filter;
  filter.setIncludeFlags(areas);
  return filter;
}

}  // namespace

Surface::Surface(const Geometry& geometry, Agent agent, AreaMask areas)
    : mesh(*geometry.navmeshes[agent]),
      size(geometry.agents[agent]),
      query(local_query(mesh.detour())),
      filter(local_filter(areas)) {}

Vec3 Surface::closest(dtPolyRef polygon, Vec3 point) const {
  Vec3 on_polygon = point;
  query.closestPointOnPoly(polygon, &point.x, &on_polygon.x, nullptr);
  return on_polygon;
}

void Surface::polygons_in(const Bounds& bounds, std::vector<const PolygonOutline*>& found) const {
  found.clear();
  EachPolygon collect([&](dtPolyRef polygon) { found.push_back(mesh.outline(polygon)); });
  const Vec3 centre = centre_of(bounds);
  const Vec3 extents = bounds.max - centre;
  query.queryPolygons(&centre.x, &extents.x, &filter, &collect);
}

std::optional<NavPoint> Surface::nearest(Vec3 point, Reach reach, std::optional<int> island,
                                         const LinkGraph* links) const {
  const Vec3 extents = glm::min(Vec3(reach.sideways_m, reach.vertical_m, reach.sideways_m), farthest_reach_m);
  if (!contains({Vec3(-2 * farthest_coordinate_m), Vec3(2 * farthest_coordinate_m)}, point)) return {};
  std::optional<NavPoint> best;
  float best_cost = INFINITY;
  EachPolygon consider([&](dtPolyRef polygon) {
    if (island && mesh.island(polygon) != *island &&
        (links == nullptr || !links->leads_to(*island, mesh.island(polygon))))
      return;
    const Vec3 candidate = closest(polygon, point);
    const float sideways = flat_distance(candidate, point);
    const float rise = candidate.y - point.y;
    if (sideways > extents.x || std::abs(rise) > extents.y) return;
    const float vertical = std::abs(rise) + (overhead_penalty - 1) * std::max(0.0F, rise - size.climb_m);
    if (const float cost = sideways * sideways + vertical * vertical; cost < best_cost) {
      best_cost = cost;
      best = {candidate, polygon};
    }
  });
  query.queryPolygons(&point.x, &extents.x, &filter, &consider);
  return best;
}

NavPoint Surface::slide(const NavPoint& from, Vec2 target) const {
  // Most steps stay inside one level polygon. Adding zero turns -0 into 0, as the search does.
  const PolygonOutline* outline = mesh.outline(from.polygon);
  if (outline != nullptr && outline->height && outline->is_well_inside(target))
    return {Vec3(target.x, *outline->height, target.y) + 0.0F, from.polygon};
  return slide_by_search(from, target);
}

NavPoint Surface::slide_by_search(const NavPoint& from, Vec2 target) const {
  const Vec2 start = flat(from.position);
  const float step_m = glm::distance(start, target);
  NavPoint reached = nearest_to(from, target);
  // Round a corner, the nearest point to the target can be more than a step away.
  if (const float moved_m = flat_distance(from.position, reached.position); moved_m > step_m + 2 * nudge_m) {
    reached = nearest_to(from, glm::mix(start, flat(reached.position), step_m / moved_m));
  }
  reached.position.y = closest(reached.polygon, reached.position).y;
  return reached;
}

NavPoint Surface::nearest_to(const NavPoint& from, Vec2 target) const {
  // A target exactly on the edge between two polygons can count as inside neither. Detour then answers with
  // the nearest wall that it saw, however far off that is.
  for (const Vec2 nudge : {Vec2(0), Vec2(nudge_m, -0.6F * nudge_m), Vec2(-0.6F * nudge_m, -nudge_m)}) {
    const Vec3 wanted{target.x + nudge.x, from.position.y, target.y + nudge.y};
    Vec3 reached{};
    std::array<dtPolyRef, 64> visited;  // As many as Detour visits.
    int count = 0;
    query.moveAlongSurface(from.polygon, &from.position.x, &wanted.x, &filter, &reached.x, visited.data(),
                           &count, visited.size());
    if (count > 0 && flat_distance(reached, wanted) <= flat_distance(from.position, wanted))
      return {reached, visited[count - 1]};
  }
  return from;
}

std::optional<float> Surface::height_ahead(const NavPoint& from, Vec3 point) const {
  Ray ray;
  const std::span<const dtPolyRef> crossed = cast(inset(from), point, ray);
  if (crossed.empty()) return {};
  return closest(crossed.back(), point).y;
}

std::span<const dtPolyRef> Surface::cast(const NavPoint& from, Vec3 to, Ray& ray) const {
  dtRaycastHit hit{.path = ray.data(), .maxPath = static_cast<int>(ray.size())};
  const dtStatus status = query.raycast(from.polygon, &from.position.x, &to.x, &filter, 0, &hit);
  return std::span(ray).first(status == DT_SUCCESS && hit.t >= 1 ? hit.pathCount : 0);
}

bool Surface::reaches(const NavPoint& from, const NavPoint& to, Corridor* crossed) const {
  Ray ray;
  const std::span<const dtPolyRef> polygons = cast(from, to.position, ray);
  if (polygons.empty()) return false;
  const dtPolyRef last = polygons.back();
  if (crossed == nullptr) {
    // The ray is flat, so it may have ended on a floor above or below.
    return last == to.polygon || std::abs(closest(last, to.position).y - to.position.y) <= size.climb_m;
  }
  crossed->assign(polygons.begin(), polygons.end());
  return last == to.polygon;
}

void Surface::wall_corners(Vec3 a, Vec3 b, float length_m, int island, std::vector<NavPoint>& corners) const {
  corners.clear();
  EachPolygon collect([&](dtPolyRef polygon) {
    if (mesh.island(polygon) != island) return;
    const PolygonView view(mesh.detour(), polygon);
    for (int edge = 0; edge < view.size(); ++edge) {
      const NavPoint corner{view.corner(edge), polygon};
      if (glm::distance(a, corner.position) + glm::distance(corner.position, b) >= length_m ||
          !view.is_wall(edge))
        continue;
      const Vec2 back = glm::normalize(flat(corner.position - view.corner((edge + 1) % view.size())));
      const Vec2 inward{-back.y, back.x};
      // A corner juts out if there is floor just behind the line of the wall that begins at it.
      const Vec2 behind = flat(corner.position) + 0.1F * back - 0.005F * inward;
      if (glm::distance(flat(slide(corner, behind).position), behind) > 0.001F) continue;
      corners.push_back(slide(corner, flat(corner.position) + inset_m * (back + inward)));
    }
  });
  // The box round an ellipse with these foci.
  const Vec3 centre = (a + b) / 2.0F;
  const Vec3 half = b - centre;
  const Vec3 extents =
      glm::sqrt(half * half + std::max(0.0F, length_m * length_m / 4 - glm::dot(half, half)));
  query.queryPolygons(&centre.x, &extents.x, &filter, &collect);
}

NavPoint Surface::inset(const NavPoint& point) const {
  const Vec3 inward = mesh.centre(point.polygon) - point.position;
  return {point.position + inward * (inset_m / std::max(glm::length(inward), inset_m)), point.polygon};
}

}  // namespace packraid::world
