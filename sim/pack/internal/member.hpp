#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/pack/internal/contact.hpp"
#include "sim/pack/rules.hpp"
#include "sim/pack/views.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::pack {

/// An enemy type, with what follows from it on one level.
struct BakedType : EnemyType {
  BakedType(EnemyType type, std::size_t type_index, world::Agent baked_as);

  std::uint16_t index;
  world::Agent agent;
  float min_view_cosine;
  Vec2 turn_per_tick;  ///< See `turned`.
};

/// What a destination is for.
enum class Purpose : std::uint8_t {
  script,
  retreat,
  direct,
  flank,
  post,
  advance,
  pursue,
  patrol,
  vantage,   ///< A place from which its attack gets through.
  hide,      ///< A place that a perched target cannot see.
  give_way,  ///< Out of the place of one whose turn it is.
};

struct Destination {
  Vec3 point{};
  Layer layer{};
  Purpose purpose{};
};

/// How a route stands. Doubt means that cover has changed, or that the member is getting nowhere: the route
/// serves until a search replaces it.
enum class RouteState : std::uint8_t {
  none,
  unreachable,  ///< The last search found no path.
  following,
  following_in_doubt,
  finished,  ///< The member has come as near to its end as it will.
  finished_in_doubt,
};

/// A complete path, and how far along it the member is.
struct Route {
  world::Path path;
  std::size_t next = 0;   ///< The corner ahead.
  Vec3 ahead{};           ///< That corner again, so that a step need not fetch the path from memory.
  float beyond_next = 0;  ///< The length of the path after that corner.
  RouteState state = RouteState::none;
  Purpose purpose{};
  Vec3 asked{};                         ///< The destination that was last searched for.
  std::optional<world::NavPoint> goal;  ///< That, on the floor.
  Ticks search_after{};

  bool unreachable() const { return state == RouteState::unreachable; }
  bool under_way() const { return state == RouteState::following || state == RouteState::following_in_doubt; }
  bool finished() const { return state == RouteState::finished || state == RouteState::finished_in_doubt; }
  bool has_path() const { return under_way() || finished(); }
  bool in_doubt() const {
    return state == RouteState::following_in_doubt || state == RouteState::finished_in_doubt;
  }

  /// The first link that it has yet to take, or null.
  const world::Crossing* next_link() const {
    for (const world::Crossing& link : path.crossings) {
      if (link.corner >= next) return &link;
    }
    return nullptr;
  }
  /// From a corner to the next. Seen from above, unless it is a link.
  float stretch_after(std::size_t corner) const;

  /// Of a route that is under way.
  void finish() { state = in_doubt() ? RouteState::finished_in_doubt : RouteState::finished; }
};

/// A member's passage along a link.
struct Transit {
  world::LinkKind kind{};
  world::Agent agent = 0;  ///< Whose link it is. The member's type may change on the way.
  Vec3 from{};
  Vec3 to{};
  Vec3 offset{};  ///< From `from` to where the member stood.
  float speed = 0;
  float covered = 0;
  Vec3 position{};
};

struct FlankSlot {
  Vec3 point{};
  Vec3 around{};  ///< Where the target was when the slot was chosen.
  Vec2 offset{};  ///< From there. Kept apart, since a tiny one is lost when added to a position.
};

/// What a count of failed flank candidates holds for. The target's position is not part of it.
struct FlankCase {
  EntityId life;
  std::optional<Seat> target;
  std::uint16_t type = 0;
  world::AreaMask areas = 0;
  Knowledge knowledge{};

  friend bool operator==(const FlankCase&, const FlankCase&) = default;
};

struct Flank {
  std::optional<FlankSlot> slot;
  bool done = false;  ///< It has come round, and now goes straight in or holds its post.
  int failures = 0;
  FlankCase counted_for;
};

/// An attack that is under way.
struct ActiveAttack {
  Action step = Action::windup;
  AttackKind kind{};
  Seat victim;
  Ticks due{};   ///< When the windup ends, the next shot leaves or the lunge is spent.
  int left = 1;  ///< Strikes or shots.
  Vec2 heading{};
};

struct ActiveScript {
  std::optional<Vec3> walk_to;
  Ticks until{};
};

/// How a member is getting past others.
struct AvoidanceState {
  /// Six equal bodies fit round one; eight leaves room for smaller ones.
  static constexpr std::size_t max_neighbours = 8;

  std::array<std::uint16_t, max_neighbours> neighbours{};  ///< Nearest first, as of the last decision.
  std::uint8_t neighbour_count = 0;
  float side = 0;  ///< Which way it goes round: 1, -1, or 0 with nobody in the way.
  Ticks side_until{};
  // Since progress was last judged:
  int steps = 0;
  float wanted = 0;
  Vec2 covered{};
  float gained = 0;  ///< Along the route.
  int circling = 0;  ///< Judgements in a row at which it moved but got no nearer.
  Ticks squeeze_until{};
  Ticks wait_until{};
};

/// A member's place in the formation around one point.
struct FormationPlace {
  Vec3 anchor{};
  int role = 0;
  std::optional<Vec3> point;  ///< Empty if there is no floor there that it could reach.
  bool falls_short = false;   ///< The point is only the nearest that it can get.
};

/// How long a member has tried in vain to hurt a target that stays in one place.
struct StallEvidence {
  std::optional<Target> target;  ///< As its pack last saw or heard it.
  Vec3 anchor{};                 ///< Where the target was when the counts began.
  Ticks stuck{};
  Ticks fruitless{};
  int blocked_shots = 0;
  bool lost_track = false;  ///< The pack has forgotten the target since.
  int perch_checks = 0;     ///< In a row, that found no way to the target.
  float checked_height = 0;
};

/// What a member does instead of its usual approach, since that gets nowhere.
struct Remedy {
  std::optional<Destination> place;
  std::optional<Purpose> seeking;  ///< The kind of place that it searches for,
  Ticks seek_at{};                 ///< from when. One that gives way does so until then.
  bool perched = false;       ///< It cannot walk to the target, so the remedy outlasts the target's moves.
  bool shut_out = false;      ///< That is for a door or cover, and not for want of floor.
  bool has_attacked = false;  ///< From its place, which it must therefore give up to one who has not.
  Ticks hidden_at{};
  int searches = 0;
  int failed_searches = 0;
  // Of the latest search:
  Vec3 sought_for{};
  std::uint32_t cover_revision = 0;
  int candidate = 0;
  int failed_paths = 0;
  bool met_others = false;  ///< A place would have served, but was taken.
};

struct Member {
  EntityId id;  ///< New for each life.
  const BakedType* type = nullptr;
  std::uint16_t pack = 0;
  bool alive = false;
  bool enabled = true;
  int health = 0;
  int items = 0;
  int role = 0;
  world::AreaMask areas = world::all_areas;
  world::NavPoint at;  ///< On a link, where it will land, so that it plans from there.
  std::optional<Transit> transit;
  Vec2 facing{0, 1};
  Vec2 last_step{};

  Intent intent{};
  Knowledge knowledge{};
  Ticks grace_until{};
  Ticks stunned_until{};
  std::optional<ActiveScript> script;

  // What the layers of the cascade ask for. Only `choose_destinations` turns these into a destination.
  std::optional<Vec3> retreat;
  Flank flank;
  bool posted = false;  ///< A ranged member is in range and stays where it is.
  std::optional<FormationPlace> formation_place;
  std::optional<Vec3> rally;      ///< From the squad.
  std::optional<Vec3> objective;  ///< Its own place at the squad's objective.

  std::optional<Destination> destination;
  Route route;
  Halt halt = Halt::no_destination;
  AvoidanceState avoidance;
  std::optional<Ticks> door_opens_at;
  Ticks landed_until{};  ///< Until then it steps off any player that it came down on.

  std::optional<ActiveAttack> active_attack;
  Ticks attack_ready{};
  Ticks lunge_ready{};

  Sight sight;
  StallEvidence stall;
  std::optional<Remedy> remedy;

  Vec3 position() const { return transit ? transit->position : at.position; }
  Vec3 eye() const { return raised(position(), type->eye_height); }
  Viewpoint viewpoint() const { return {eye(), facing, type->sight_range, type->min_view_cosine}; }
  bool active() const { return alive && enabled; }
  bool stunned(Ticks now) const { return now < stunned_until; }
  bool bound_for(Purpose purpose) const { return destination && destination->purpose == purpose; }
  /// Whether its remedy is a place of that kind. A script or grace may keep it from being bound for it.
  bool goes_to(Purpose purpose) const { return remedy && remedy->place && remedy->place->purpose == purpose; }

  /// Forgets the path and whatever was learnt in searching for it.
  void drop_route();
  /// Forgets the route, and every plan of the fight that it came from.
  void drop_combat_plans();
};

}  // namespace packraid::pack
