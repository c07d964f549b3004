#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/core/id.hpp"
#include "sim/core/random.hpp"
#include "sim/core/result.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/world/level.hpp"

namespace packraid::world {

/// A point on one agent's navmesh. It means nothing to another agent: project its position again.
struct NavPoint {
  Vec3 position{};  ///< At the feet.
  std::uint32_t polygon = 0;
};

/// How far from a point its floor may be; 500 m at most.
struct Reach {
  float sideways_m = 2;
  float vertical_m = 2;
};

/// A disc that a path keeps out of, on the floor that its centre is on. It shrinks as far as it must to leave
/// both ends of the path outside.
struct Zone {
  Vec3 centre{};
  float radius_m = 0;
};

struct PathOptions {
  std::optional<Zone> avoid;
  AreaMask areas = all_areas;
  /// Polygons that the search may visit, up to `max_search_nodes`.
  int most_nodes = 8192;
  /// Spends several times as long on choosing which way round things to go. For routes that are measured.
  bool thorough = false;
  bool on_foot = false;  ///< Takes no link.
};
constexpr int max_search_nodes = 65535;

enum class PathOutcome : std::uint8_t {
  found,
  unreachable,   ///< No floor of the allowed areas joins the two ends.
  blocked,       ///< Floor does, but no way was found past cover or the zone to avoid.
  out_of_nodes,  ///< The search gave up; there may be a path.
};
std::string_view name_of(PathOutcome outcome);

/// A stretch of a path that is a link, and so no walk.
struct Crossing {
  std::size_t corner = 0;  ///< It leads from this corner of the path to the next.
  LinkKind kind{};         ///< A ladder may be taken up or down.
  NavPoint landing;        ///< That next corner.
};

struct Path {
  std::vector<Vec3> corners;  ///< The start, each turn, and the goal; empty unless found.
  float length_m = 0;
  std::vector<Crossing> crossings;  ///< In order.
};

using CoverId = Id<struct CoverTag, std::uint32_t>;

struct PlacedCover {
  CoverId id;
  Cover cover;
  Vec2 x_axis{1, 0};  ///< Where its yaw turns its X to.
};

/// A level as one session has it: the shared bake, the cover that stands now, and which doors are shut. It is
/// small and copyable.
///
/// Answers depend only on the level, the cover and the arguments. Working memory belongs to the calling
/// thread, so const calls are thread-safe and, once warm, allocate nothing.
class Terrain {
 public:
  /// Starts with the level's own cover, numbered from 1.
  explicit Terrain(std::shared_ptr<const Level> level);

  const Level& level() const { return *level_; }
  const std::shared_ptr<const Level>& shared_level() const { return level_; }

  /// The nearest place to stand, clear of cover. Of two floors, the one that the point is just above wins.
  std::optional<NavPoint> project(Agent agent, Vec3 point, Reach reach = {},
                                  AreaMask areas = all_areas) const;
  /// The same, among the floor that `joined` leads to, on foot or by links: never the inside of a block.
  std::optional<NavPoint> project_reachable(Agent agent, const NavPoint& joined, Vec3 point, Reach reach = {},
                                            AreaMask areas = all_areas) const;
  /// Whether feet at this point are on the navmesh, within 5 cm sideways and a step's height. Ignores cover.
  bool on_navmesh(Agent agent, Vec3 point) const;
  /// Points are joined by floor if their islands are equal. Ignores cover and areas.
  int island(Agent agent, const NavPoint& point) const;
  bool same_island(Agent agent, const NavPoint& a, const NavPoint& b) const {
    return island(agent, a) == island(agent, b);
  }
  /// Whether floor and the agent's links lead from one point to the other, which need not hold the other way
  /// round. Ignores cover, doors and areas.
  bool leads_to(Agent agent, const NavPoint& from, const NavPoint& to) const;
  /// A point within `radius_m` of `around` and on its island, or `around` if several tries find none.
  NavPoint random_point(Agent agent, const NavPoint& around, float radius_m, Random& random) const;

  /// A complete path round walls, cover and the zone to avoid, or none. Reuses the memory of `path`.
  /// It takes the agent's links, and passes shut doors if the agent opens them.
  PathOutcome find_path(Agent agent, const NavPoint& from, const NavPoint& to, Path& path,
                        const PathOptions& options = {}) const;
  /// Whether the agent can walk there in a straight line.
  bool can_walk_straight(Agent agent, const NavPoint& from, const NavPoint& to,
                         AreaMask areas = all_areas) const;
  /// Takes a step of up to a few metres, sliding along walls and cover and following the floor's height.
  /// Someone on whom cover was placed can walk out of it, but no deeper in.
  NavPoint move(Agent agent, const NavPoint& from, Vec2 step, AreaMask areas = all_areas) const;

  /// Whether neither the mesh nor cover lies between two points.
  bool line_of_sight(Vec3 from, Vec3 to) const;
  /// How far a ray goes before it meets the mesh or cover, if within `range_m`. `direction` has length 1.
  std::optional<float> ray_distance(Vec3 from, Vec3 direction, float range_m) const;

  /// Refuses more than `max_cover` pieces, and what `check_cover` does.
  Result<CoverId> add_cover(const Cover& cover);
  /// False if there is no such cover. A door is none.
  bool remove_cover(CoverId id);
  /// Whether a piece placed so would overlap an agent whose feet are there.
  bool would_overlap(const Cover& cover, Agent agent, Vec3 feet) const;
  std::span<const PlacedCover> cover() const { return boxes().subspan(shut_doors_); }
  /// The shut doors, and then the cover.
  std::span<const PlacedCover> boxes() const { return cover_; }

  // A door's number is its index among the level's.
  bool is_door_open(std::size_t door) const;
  void set_door_open(std::size_t door, bool open);
  /// Until it opens, a shut door that is locked stops even the agents that open doors.
  void set_door_locked(std::size_t door, bool locked);
  /// The first shut door that a straight walk meets, and that is not locked.
  std::optional<std::size_t> door_in_the_way(Agent agent, Vec3 from, Vec3 to) const;

  /// Changes whenever cover or a door does: paths found before then may be blocked.
  std::uint32_t cover_revision() const { return cover_revision_; }
  void add_to(StateHash& hash) const;
  /// Every member, for the state hash.
  auto fields() const {
    // Whoever locks a door keeps that among its own state.
    const auto& [level, pieces, doors_among_pieces, unlocked_doors, last_id, revision] = *this;
    return std::tie(*level, pieces, last_id, revision);
  }

 private:
  std::shared_ptr<const Level> level_;
  std::vector<PlacedCover> cover_;  ///< Shut doors first, and of those the unlocked first.
  std::size_t shut_doors_ = 0;
  std::size_t unlocked_doors_ = 0;
  std::uint32_t last_cover_id_ = 0;
  std::uint32_t cover_revision_ = 0;
};

// The name that release 0.1.0 used.
constexpr auto most_search_nodes = max_search_nodes;

}  // namespace packraid::world
