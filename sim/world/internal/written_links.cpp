#include "sim/world/internal/curve_fitting.hpp"
#include "sim/world/internal/link_finding.hpp"
#include "sim/world/internal/surface.hpp"

namespace packraid::world {
namespace {

constexpr float snap_distance_m = 1;
/// Each end is tried this much further from the other, for a body that is wider than its author had in mind.
constexpr float setbacks_m[] = {0, 0.1F, 0.3F, 0.6F};

bool takes(const AgentSize& size, LinkKind kind) {
  if (kind == LinkKind::ladder) return size.climbs_ladders;
  return size.takes_level_links && (kind == LinkKind::drop ? size.drop_m : size.leap_m) > 0;
}

std::optional<NavLink> fit_one_way(const Surface& surface, CurveFitter& fitter, LinkKind kind, Vec3 from,
                                   Vec3 to) {
  if (!takes(surface.size, kind)) return {};
  const Reach reach{surface.size.radius_m + snap_distance_m, snap_distance_m};
  const std::optional<NavPoint> near_from = surface.nearest(from, reach);
  const std::optional<NavPoint> near_to = surface.nearest(to, reach);
  if (!near_from || !near_to || near_from->polygon == near_to->polygon) return {};
  const Vec2 heading = flat(to) == flat(from) ? Vec2() : glm::normalize(flat(to - from));
  const auto set_back = [&](const NavPoint& end, Vec2 by) {
    return surface.inset(surface.slide(end, flat(end.position) + by));
  };
  for (const float setback_m : setbacks_m) {
    const NavPoint start = set_back(*near_from, -heading * setback_m);
    const NavPoint landing = set_back(*near_to, heading * setback_m);
    if (start.polygon == landing.polygon) continue;
    if (const std::optional<LinkCurve> curve = fitter.written(kind, start.position, landing.position))
      return NavLink{*curve, start.polygon, landing.polygon};
  }
  return {};
}

}  // namespace

std::vector<NavLink> fit_written_links(const Geometry& geometry, Agent agent) {
  const Surface surface(geometry, agent, all_areas);
  CurveFitter fitter(geometry, agent);
  std::vector<NavLink> links;
  for (const Link& written : geometry.source.links) {
    const auto add = [&](LinkKind kind, Vec3 from, Vec3 to) {
      if (const std::optional<NavLink> link = fit_one_way(surface, fitter, kind, from, to))
        links.emplace_back(*link).written = &written;
    };
    add(written.kind, written.from, written.to);
    // The way back up a drop is a leap.
    if (written.both_ways || written.kind == LinkKind::ladder)
      add(written.kind == LinkKind::drop ? LinkKind::leap : written.kind, written.to, written.from);
  }
  return links;
}

}  // namespace packraid::world
