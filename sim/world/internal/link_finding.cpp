#include "sim/world/internal/link_finding.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/world/internal/curve_fitting.hpp"
#include "sim/world/internal/polygon_search.hpp"
#include "sim/world/internal/polygon_view.hpp"
#include "sim/world/internal/surface.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

/// Between links that join the same two floors.
constexpr float link_spacing_m = 2.5F;
constexpr float same_floor_m = 1;
/// Between the points of an edge that are tried, so that a window is not missed.
constexpr float take_off_spacing_m = 0.5F;
/// A link's ends are this far inside the navmesh, if there is room.
constexpr float end_inset_m = 0.08F;
constexpr float further_in_m = 0.4F;
constexpr int landings_per_polygon = 3;
constexpr int max_tries_per_take_off = 16;
/// A link leaves an edge at up to 60 degrees from straight out.
constexpr float min_outwardness = 0.5F;
/// Navmesh heights are rough, and the limits are held to the triangles' own.
constexpr float height_slack_m = 0.3F;
/// A link within one island must save a walk this long.
constexpr float min_saving_m = 5;
constexpr int max_walk_nodes = 256;

/// A point on the edge of the navmesh with no wall ahead.
struct TakeOff {
  NavPoint point;
  Vec2 outward;
  int island;
  std::optional<float> run_off_m;  ///< Straight out.
};

/// A stretch of a line from a take-off that lies over one polygon.
struct Landing {
  const PolygonOutline* polygon;
  Vec2 heading;
  float near_m;
  float far_m;
};

/// Which floors have been settled for the take-offs near each point: by a link, or by a walk that is as good.
class Settled {
 public:
  void add(const TakeOff& from, const PolygonOutline& to) {
    const Entry entry{from.point.position, from.outward, from.island, to.island, to.centre.y};
    const Cell first = cell_of(entry.from - link_spacing_m);
    const Cell last = cell_of(entry.from + link_spacing_m);
    for (int x = first.first; x <= last.first; ++x) {
      for (int z = first.second; z <= last.second; ++z) cells_[{x, z}].push_back(entry);
    }
    near_.push_back(entry);
  }

  /// Says which take-off `has` is about.
  void look_from(const TakeOff& from) {
    near_.clear();
    const auto cell = cells_.find(cell_of(from.point.position));
    if (cell == cells_.end()) return;
    for (const Entry& entry : cell->second) {
      if (entry.from_island == from.island && glm::dot(entry.outward, from.outward) > 0 &&
          glm::distance(entry.from, from.point.position) < link_spacing_m)
        near_.push_back(entry);
    }
  }

  bool has(const PolygonOutline& to) const {
    return std::ranges::any_of(near_, [&](const Entry& entry) {
      return entry.to_island == to.island && std::abs(entry.to_y - to.centre.y) < same_floor_m;
    });
  }

 private:
  struct Entry {
    Vec3 from;
    Vec2 outward;
    int from_island;
    int to_island;
    float to_y;
  };
  using Cell = std::pair<int, int>;

  static Cell cell_of(Vec3 point) {
    const Vec2 cell = glm::floor(flat(point) / (2 * link_spacing_m));
    return {static_cast<int>(cell.x), static_cast<int>(cell.y)};
  }

  std::map<Cell, std::vector<Entry>> cells_;
  std::vector<Entry> near_;
};

std::optional<Landing> landing_on(const PolygonOutline& polygon, Vec3 from, Vec2 heading, float max_m) {
  Landing landing{&polygon, heading, 0, max_m};
  for (std::size_t i = 0; i < PolygonOutline::max_edges; ++i) {
    const float inside_m = polygon.limits_m[i] - glm::dot(polygon.normals[i], flat(from - polygon.centre));
    const float leaving = glm::dot(polygon.normals[i], heading);
    if (leaving > 0) landing.far_m = std::min(landing.far_m, inside_m / leaving);
    if (leaving < 0) landing.near_m = std::max(landing.near_m, inside_m / leaving);
    if (leaving == 0 && inside_m < 0) return {};
  }
  return landing.near_m < landing.far_m ? std::optional(landing) : std::nullopt;
}

class LinkFinder {
 public:
  LinkFinder(const Geometry& geometry, Agent agent, std::vector<NavLink>& links)
      : surface_(geometry, agent, all_areas),
        fitter_(geometry, agent),
        step_m_(std::max(take_off_spacing_m, 2 * geometry.cell_size_m)),
        max_distance_m_(fitter_.max_distance_m()),
        links_(links) {}

  void run() {
    for (const PolygonOutline& polygon : surface_.mesh.polygons()) {
      const PolygonView view(surface_.mesh.detour(), polygon.polygon);
      for (int edge = 0; edge < view.size(); ++edge) {
        if (view.is_wall(edge))
          leave_edge(polygon, view.corner(edge), view.corner((edge + 1) % view.size()),
                     polygon.normals[edge]);
      }
    }
  }

 private:
  void leave_edge(const PolygonOutline& polygon, Vec3 a, Vec3 b, Vec2 outward) {
    list_take_offs(polygon, a, b, outward);
    if (take_offs_.empty()) return;
    list_polygons_ahead(outward);
    if (ahead_.empty()) return;
    for (TakeOff& from : take_offs_) {
      list_landings_straight_out(from);
      if (!landings_.empty()) from.run_off_m = fitter_.run_off_m(from.point.position, outward);
      try_landings(from);
    }
    for (const TakeOff& from : take_offs_) {
      list_landings_aside(from);
      try_landings(from);
    }
  }

  NavPoint on_floor(const PolygonOutline& polygon, Vec3 point) const {
    point.y = polygon.height ? *polygon.height : surface_.closest(polygon.polygon, point).y;
    return {point, polygon.polygon};
  }

  void list_take_offs(const PolygonOutline& polygon, Vec3 a, Vec3 b, Vec2 outward) {
    take_offs_.clear();
    const int count = static_cast<int>(std::ceil(flat_distance(a, b) / step_m_));
    for (int i = 0; i < count; ++i) {
      const Vec3 on_edge = glm::mix(a, b, (i + 0.5F) / count);
      Vec3 inside = on_edge - Vec3(outward.x, 0, outward.y) * end_inset_m;
      if (!polygon.is_well_inside(flat(inside))) inside = surface_.inset({on_edge, polygon.polygon}).position;
      const NavPoint point = on_floor(polygon, inside);
      if (!fitter_.faces_wall(point.position, outward))
        take_offs_.push_back({point, outward, polygon.island});
    }
  }

  void list_polygons_ahead(Vec2 outward) {
    const Vec3 first = take_offs_.front().point.position;
    Bounds reach{first, first};
    for (const TakeOff& from : take_offs_) reach = merged(reach, {from.point.position, from.point.position});
    reach = grown(reach, {max_distance_m_, height_slack_m, max_distance_m_});
    reach.min.y -= fitter_.max_fall_m();
    reach.max.y += fitter_.max_rise_m();
    surface_.polygons_in(reach, ahead_);
    std::erase_if(ahead_, [&](const PolygonOutline* polygon) {
      const PolygonView view(surface_.mesh.detour(), polygon->polygon);
      for (int i = 0; i < view.size(); ++i) {
        if (glm::dot(flat(view.corner(i) - first), outward) > surface_.size.radius_m) return false;
      }
      return true;
    });
  }

  void list_landings_straight_out(const TakeOff& from) {
    landings_.clear();
    settled_.look_from(from);
    for (const PolygonOutline* polygon : ahead_) {
      if (settled_.has(*polygon)) continue;
      if (const auto landing = landing_on(*polygon, from.point.position, from.outward, max_distance_m_))
        landings_.push_back(*landing);
    }
  }

  /// On other islands that lie ahead of no edge, as one of two platforms does that meet corner to corner.
  void list_landings_aside(const TakeOff& from) {
    landings_.clear();
    settled_.look_from(from);
    const Vec3 start = from.point.position;
    for (const PolygonOutline* polygon : ahead_) {
      if (polygon->island == from.island || settled_.has(*polygon)) continue;
      Vec3 nearest{};
      surface_.query.closestPointOnPolyBoundary(polygon->polygon, &start.x, &nearest.x);
      const Vec2 inward = flat(polygon->centre - nearest);
      const Vec2 way =
          flat(nearest - start) + inward * std::min(1.0F, further_in_m / 2 / glm::length(inward));
      const Vec2 heading = glm::normalize(way);
      if (!(glm::dot(heading, from.outward) >= min_outwardness) ||
          landing_on(*polygon, start, from.outward, max_distance_m_))
        continue;
      if (const auto landing = landing_on(*polygon, start, heading, max_distance_m_))
        landings_.push_back(*landing);
    }
  }

  void try_landings(const TakeOff& from) {
    std::ranges::sort(landings_, {}, [](const Landing& landing) {
      return std::tuple(landing.near_m, -landing.polygon->centre.y, landing.polygon->polygon);
    });
    int tries = 0;
    for (const Landing& landing : landings_) {
      if (tries >= max_tries_per_take_off) return;
      if (!settled_.has(*landing.polygon)) try_landing(from, landing, tries);
    }
  }

  void try_landing(const TakeOff& from, const Landing& landing, int& tries) {
    const Vec3 start = from.point.position;
    const PolygonOutline& polygon = *landing.polygon;
    const std::optional<float> run_off_m =
        landing.heading == from.outward ? from.run_off_m : fitter_.run_off_m(start, landing.heading);
    float first_m = landing.near_m + std::min(end_inset_m, (landing.far_m - landing.near_m) / 2);
    // Floor may go on under the ledge, where no body can come down.
    const float clear_m = run_off_m.value_or(2 * surface_.size.radius_m) + end_inset_m;
    if (polygon.centre.y < start.y - fitter_.min_fall_m()) first_m = std::max(first_m, clear_m);

    for (int i = 0; i < landings_per_polygon && first_m + i * further_in_m <= landing.far_m; ++i) {
      const Vec2 way = landing.heading * (first_m + i * further_in_m);
      const NavPoint to = on_floor(polygon, start + Vec3(way.x, 0, way.y));
      const float rise_m = to.position.y - start.y;
      if (rise_m > fitter_.max_rise_m() + height_slack_m || -rise_m > fitter_.max_fall_m() + height_slack_m)
        return;
      ++tries;
      const std::optional<LinkCurve> curve = fitter_.drop_or_leap(start, to.position, run_off_m);
      if (!curve) continue;
      const NavLink link{*curve, from.point.polygon, to.polygon};
      if (polygon.island != from.island || saves_a_walk(link)) links_.push_back(link);
      settled_.add(from, polygon);
      return;
    }
  }

  bool saves_a_walk(const NavLink& link) {
    if (search_.run({surface_.mesh.detour(), surface_.filter, max_walk_nodes}, link.start(),
                    link.landing()) != PathOutcome::found)
      return true;
    std::array<Vec3, max_walk_nodes + 2> turns;
    int count = 0;
    surface_.query.findStraightPath(&link.curve.from.x, &link.curve.to.x, search_.polygons().data(),
                                    static_cast<int>(search_.polygons().size()), &turns[0].x, nullptr,
                                    nullptr, &count, turns.size());
    float walk_m = 0;
    for (int i = 1; i < count; ++i) walk_m += glm::distance(turns[i - 1], turns[i]);
    return walk_m > cost_m(link.curve) + min_saving_m;
  }

  const Surface surface_;
  CurveFitter fitter_;
  float step_m_;
  float max_distance_m_;
  std::vector<NavLink>& links_;
  Settled settled_;
  PolygonSearch search_{8 * max_walk_nodes};
  std::vector<TakeOff> take_offs_;            ///< Of the edge in hand.
  std::vector<const PolygonOutline*> ahead_;  ///< Likewise.
  std::vector<Landing> landings_;             ///< Of the take-off in hand.
};

}  // namespace

void find_links(const Geometry& geometry, Agent agent, std::vector<NavLink>& links) {
  const AgentSize& size = geometry.agents[agent];
  if (size.drop_m > 0 || size.leap_m > 0) LinkFinder(geometry, agent, links).run();
}

}  // namespace packraid::world
