#pragma once

#include <DetourNavMeshQuery.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sim/world/internal/navmesh.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::world {

class LinkGraph;

/// The polygons that a path crosses, in order.
using Corridor = std::vector<std::uint32_t>;
constexpr int longest_corridor = 8192;

/// Local questions about one agent's navmesh, knowing nothing of cover. It borrows the thread's Detour query
/// and filter, so a thread uses one at a time.
class Surface {
 public:
  Surface(const Geometry& geometry, Agent agent, AreaMask areas);
  Surface(const Level& level, Agent agent, AreaMask areas) : Surface(level.geometry(), agent, areas) {}

  /// On `island`, if there is one, or on those that `links` lead to from it.
  std::optional<NavPoint> nearest(Vec3 point, Reach reach, std::optional<int> island = {},
                                  const LinkGraph* links = nullptr) const;
  Vec3 closest(dtPolyRef polygon, Vec3 point) const;
  /// Replaces `found` with those whose own bounds may overlap these.
  void polygons_in(const Bounds& bounds, std::vector<const PolygonOutline*>& found) const;
  /// As near to `target` as a short walk gets.
  NavPoint slide(const NavPoint& from, Vec2 target) const;
  /// The same, always by asking Detour.
  NavPoint slide_by_search(const NavPoint& from, Vec2 target) const;
  /// Whether a straight walk ends at `to`, on its floor. If so, `crossed` gets the polygons on the way.
  bool reaches(const NavPoint& from, const NavPoint& to, Corridor* crossed = nullptr) const;
  /// The height at which a straight walk arrives over or under `point`, if it does.
  std::optional<float> height_ahead(const NavPoint& from, Vec3 point) const;
  /// A point of a polygon, moved just off its edges: a ray from an edge may start on the wrong side of it.
  NavPoint inset(const NavPoint& point) const;

  /// Lists points just off the wall corners that jut into the floor, where shortest paths turn: those by way
  /// of which it is less than `length_m` from `a` to `b` as the crow flies.
  void wall_corners(Vec3 a, Vec3 b, float length_m, int island, std::vector<NavPoint>& corners) const;

  const NavMesh& mesh;
  const AgentSize& size;
  const dtNavMeshQuery& query;
  const dtQueryFilter& filter;

 private:
  using Ray = std::array<dtPolyRef, 1024>;
  /// The polygons on the way, kept in `ray`; none if a wall is met.
  std::span<const dtPolyRef> cast(const NavPoint& from, Vec3 to, Ray& ray) const;
  NavPoint nearest_to(const NavPoint& from, Vec2 target) const;
};

}  // namespace packraid::world
