#pragma once

#include <cstdint>
#include <string>

#include "sim/core/time.hpp"

// The tuning of enemies, in metres and metres a second. The values are in content.
namespace packraid::pack {

enum class Brain : std::uint8_t {
  pack,
  boss,  ///< Pursues its memory and takes no grace.
};

enum class AttackKind : std::uint8_t { strike, lunge, bolt, shell };

struct Attack {
  AttackKind kind{};  ///< Never `lunge`: that is an extra of a type that strikes.
  int damage{};
  float reach{};
  Ticks windup{};
  Ticks cooldown{};  ///< From the start of one windup to the next, and paid at that start.
  int shots{};       ///< Of a burst.
  Ticks shot_gap{};
  float shot_speed{};
  float splash{};  ///< The radius of a shell's blast.
};

struct Lunge {
  float range{};  ///< Zero for none.
  float speed{};
  Ticks windup{};
  Ticks cooldown{};
};

/// Where a type can go besides level floor. A distance or speed of 0 means never.
struct Traversal {
  float step_height = 0.5F;
  float drop{};         ///< How far down it goes off an edge.
  float leap{};         ///< How far, seen from above.
  float leap_height{};  ///< How far up a leap can take it.
  float climb_speed{};  ///< On a ladder.
  bool opens_doors = false;
};

struct EnemyType {
  std::string name;
  Brain brain{};
  int health{};
  float radius{};
  float height{};
  float eye_height{};
  float speed{};
  float turn_degrees_per_second{};
  float sight_range{};
  float field_of_view_degrees{};
  float hearing{};  ///< Scales the distance at which a noise is heard.
  Ticks grace{};
  float stopping_distance{};  ///< From a target that it sees.
  float retreat_distance{};   ///< A ranged type backs away from a target nearer than this.
  int items{};                ///< Carried from the start.
  Attack attack;
  Lunge lunge;
  Traversal traversal;

  bool melee() const { return attack.kind == AttackKind::strike; }
};

struct Tactics {
  Ticks commitment{};
  Ticks memory{};
  float flank_radius{};  ///< Zero means direct.
  float flank_avoid{};
  float slot_spacing{};
  int flank_failures{};
  int queries_per_call{};
  int queries_per_tick{};
  float guidance_cell{};
  Ticks guidance_refresh{};
  Ticks guidance_rotation{};
  Ticks guidance_patience{};
  float formation_spacing{};
  float straggler_distance{};
  float catch_up{};     ///< A straggler's speed, as a multiple of its own.
  float patrol_pace{};  ///< The same on the way to an objective.
  /// Members find a shot at a target that they cannot walk to, or wait for it out of its sight.
  bool answers_perches = false;
  /// A member whose attacks get nowhere tries another way. It is off only to replay the recordings of a
  /// server that had no such rule.
  bool breaks_stalls = true;
};

/// What a pack does when it knows of nobody.
enum class Orders : std::uint8_t {
  hunt,    ///< Follows guidance.
  patrol,  ///< Follows objectives.
  guard,   ///< Stays where it is.
};

}  // namespace packraid::pack
