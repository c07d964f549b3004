#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/core/vec.hpp"

namespace packraid::world {

/// An upright cylinder that walks, and the other ways in which it can get about.
struct AgentSize {
  float radius_m = 0.4F;
  float height_m = 1.8F;
  float climb_m = 0.5F;  ///< The highest step it takes.
  float drop_m = 0;      ///< How far down it goes off an edge.
  /// How far it leaps, seen from above, from one point of its navmesh to another.
  float leap_m = 0;
  float leap_height_m = 0;  ///< How far up a leap can take it.
  bool climbs_ladders = false;
  bool opens_doors = false;  ///< Its paths lead through shut doors.
  /// It takes a level's own drops if it drops at all, and its leaps if it leaps, however far they go.
  /// Else it is a player, whose leaps are single jumps: the higher they end, the shorter they are.
  bool takes_level_links = true;

  friend bool operator==(const AgentSize&, const AgentSize&) = default;
};

/// An index into the agent sizes that a level was baked for.
using Agent = std::size_t;

constexpr std::size_t max_agent_sizes = 16;
constexpr std::size_t max_triangles = 2'000'000;
constexpr std::size_t max_cover = 64;
/// They count toward `max_cover`, open or shut.
constexpr std::size_t max_doors = 32;
constexpr std::size_t max_level_links = 256;
constexpr float max_drop_m = 30;
constexpr float max_leap_m = 12;
constexpr float widest_level_m = 4200;
/// From the origin. Beyond it a float cannot hold a small step.
constexpr float farthest_coordinate_m = 50'000;

/// Bit N allows area N. Floor is area 0 unless an `AreaVolume` says otherwise.
using AreaMask = std::uint16_t;
constexpr AreaMask all_areas = 0xFFFF;

struct Bounds {
  Vec3 min{};
  Vec3 max{};
};

/// Anticlockwise seen from the front; floors face up.
struct Triangle {
  Vec3 a, b, c;
};

/// Floor inside `bounds` belongs to `area`, from 1 to 15.
struct AreaVolume {
  Bounds bounds;
  int area = 1;
};

/// An upright box that blocks sight, shots and movement.
struct Cover {
  Vec3 position{};           ///< The middle of its base.
  Vec3 size{2, 1.2F, 0.5F};  ///< Along X, Y and Z before it is turned.
  float yaw_rad = 0;         ///< Right-handed about Y: a quarter turn takes its Z to the world's X.
  bool fixed = false;        ///< Players cannot remove it.
};

/// Refuses numbers that are not finite or too far out, and sides outside 0.05 to 100 m.
Status check_cover(const Cover& cover);

/// While it is shut, it blocks what cover does.
struct Door {
  Cover box;
  std::string name;   ///< Lower case; may be empty.
  bool open = false;  ///< When play begins.
};

enum class LinkKind : std::uint8_t { drop, leap, ladder };

/// A way from one floor to another that is no walk. A ladder goes straight up from `from`, where a climber
/// stands, and is left for `to`, which must be higher and to one side.
struct Link {
  LinkKind kind{};
  Vec3 from{};
  Vec3 to{};
  bool both_ways = false;  ///< A ladder always is.
  std::string name;        ///< Lower case; may be empty.
};

/// A point that a level's author, or the loader, singled out.
struct Marker {
  Vec3 position{};
  std::string name;                ///< Lower case; may be empty, except for places.
  float priority = 1;              ///< Of waypoints, hold posts and containers.
  std::vector<std::string> items;  ///< What a container holds.
};

struct Markers {
  std::vector<Marker> player_spawns;
  std::vector<Marker> pack_spawns;
  std::vector<Marker> waypoints;
  std::vector<Marker> containers;
  std::vector<Marker> hold_posts;
  std::vector<Marker> cores;
  std::vector<Marker> places;
  std::vector<Cover> cover;  ///< Standing when play begins.
  std::vector<Door> doors;
};

/// The lists of markers, for code that treats them alike.
inline constexpr std::array marker_lists = {
    &Markers::player_spawns, &Markers::pack_spawns, &Markers::waypoints, &Markers::containers,
    &Markers::hold_posts,    &Markers::cores,       &Markers::places};

/// The first marker with this name in any letter case, or null.
const Marker* find_marker(std::span<const Marker> markers, std::string_view name);

/// What a level is baked from.
struct LevelSource {
  std::string name;
  std::vector<Triangle> triangles;
  Markers markers;
  std::vector<AreaVolume> areas;
  std::optional<Bounds> bounds;  ///< No floor is made outside them.
  float cell_size_m = 0;         ///< Of the navmesh; 0 chooses it by the level's size.
  float max_slope_deg = 46;
  std::vector<Link> links;  ///< The level's own. The bake finds more for each agent.
};

/// One convex piece of a navmesh.
struct FloorPolygon {
  std::vector<Vec3> corners;
  std::vector<bool> walls;  ///< Whether the floor ends at the edge from each corner to the next.
  Vec3 centre{};
  float area_m2 = 0;
  int island = 0;
};

struct Geometry;

/// A baked level: a navmesh for each agent size, a scene for sight, and markers. It never changes, so
/// sessions on any threads share one. Queries go through a `Terrain`.
class Level {
 public:
  /// Fails if a limit is passed. A level with no floor bakes: see `island_areas_m2`.
  static Result<std::shared_ptr<const Level>> bake(LevelSource source, std::span<const AgentSize> agents);
  /// The same geometry, not copied, with other markers. A door in a new place makes it bake again.
  std::shared_ptr<const Level> with_markers(Markers markers) const;

  const std::string& name() const;
  const Markers& markers() const { return markers_; }
  /// A copy of what it was baked from, with its present markers. Baking that gives the same `hash()`.
  LevelSource source() const;
  /// Of the geometry, bake settings and markers as numbers, however their files were written.
  std::uint64_t hash() const { return hash_; }
  /// Around the baked part of the level.
  Bounds bounds() const;
  std::span<const Triangle> triangles() const;
  /// Replaces `found` with those whose own bounds overlap these, in no particular order.
  void triangles_in(const Bounds& bounds, std::vector<const Triangle*>& found) const;
  /// Its own, as they were written.
  std::span<const Link> links() const;
  std::span<const AreaVolume> areas() const;
  float cell_size_m() const;

  std::span<const AgentSize> agents() const;
  /// The agent baked with exactly this size.
  std::optional<Agent> agent_of(const AgentSize& size) const;
  /// The area of each floor that is connected on foot, largest first. An island's number is its index here.
  std::span<const float> island_areas_m2(Agent agent) const;
  /// A copy of the navmesh, for drawing and analysis.
  std::vector<FloorPolygon> floor(Agent agent) const;
  /// Every link that the agent can take, found or written, with both ends on its navmesh. Each
  /// direction is listed apart.
  std::vector<Link> links(Agent agent) const;

  /// For `sim/world` only.
  const Geometry& geometry() const { return *geometry_; }
  Level(std::shared_ptr<const Geometry> geometry, Markers markers);

 private:
  std::shared_ptr<const Geometry> geometry_;
  Markers markers_;
  std::uint64_t hash_;
};

// Names that release 0.1.0 used.
constexpr auto most_agent_sizes = max_agent_sizes;
constexpr auto most_triangles = max_triangles;
constexpr auto most_cover = max_cover;

}  // namespace packraid::world
