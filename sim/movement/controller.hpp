#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The controller that moves a player. docs/controller.md specifies it for clients in other languages, and
// tests/movement/vectors-v1.json holds them to it. Lengths are whole millimetres, speeds are millimetres a
// second, and times are steps, of which there are 30 a second.
namespace packraid::movement {

/// Changes only if a step could give another result.
constexpr std::uint32_t controller_version = 1;

struct Point {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  friend bool operator==(const Point&, const Point&) = default;
};

/// Solid from both sides.
using Triangle = std::array<Point, 3>;

/// A piece of cover or a shut door, in the numbers that frames carry.
struct Box {
  Point base_cm;         ///< The middle of its base.
  Point size_cm;         ///< Before it is turned.
  std::int32_t yaw = 0;  ///< 1024 to the turn.
};

struct Ladder {
  Point foot;  ///< Where a climber stands at the bottom. It goes straight up from there.
  Point top;   ///< Where it steps off.
};

/// A speed or height of 0 turns that move off.
struct Rules {
  std::int32_t radius = 0;
  std::int32_t height = 0;
  std::int32_t crouch_height = 0;
  std::int32_t step_height = 0;
  std::int32_t max_slope = 0;  ///< Of a floor: its rise in 1,000 mm.
  std::int32_t gravity = 0;    ///< The speed that a fall gains in one step.
  std::int32_t max_fall_speed = 0;
  std::int32_t walk_speed = 0;
  std::int32_t sprint_speed = 0;
  std::int32_t crouch_speed = 0;
  std::int32_t climb_speed = 0;
  std::int32_t jump_speed = 0;
  std::int32_t dash_speed = 0;
  std::int32_t dash_steps = 0;
  std::int32_t dash_cooldown = 0;  ///< From the end of one dash to the start of the next.
  std::int32_t stamina = 0;
  std::int32_t sprint_cost = 0;  ///< For each step.
  std::int32_t jump_cost = 0;
  std::int32_t dash_cost = 0;
  std::int32_t recovery = 0;        ///< Of stamina, in each step.
  std::int32_t recovery_delay = 0;  ///< After stamina was last asked for.

  friend bool operator==(const Rules&, const Rules&) = default;
};

/// All that one step leaves for the next.
struct State {
  Point position;  ///< Of the feet.
  std::int32_t rise_speed = 0;
  bool airborne = false;
  bool crouched = false;
  bool sprinting = false;  ///< In the last step. Nothing depends on it.
  bool climbing = false;   ///< In the last step, so it still holds the ladder.
  std::int32_t stamina_spent = 0;
  std::int32_t recovery_wait = 0;
  std::int32_t dash_left = 0;
  std::int32_t dash_wait = 0;
  std::int32_t dash_x = 0;  ///< How far each step of the dash goes.
  std::int32_t dash_z = 0;

  friend bool operator==(const State&, const State&) = default;
};

struct Input {
  float move_x = 0;  ///< Finite. Length 1 is full speed, and more gains nothing.
  float move_z = 0;
  bool jump = false;
  bool sprint = false;
  bool crouch = false;
  bool dash = false;
};

/// A level's triangles.
class Mesh {
 public:
  virtual ~Mesh() = default;
  /// Appends every triangle that reaches into the box between two corners. More of them, or another order,
  /// change no result.
  virtual void add_triangles_in(Point min, Point max, std::vector<Triangle>& out) const = 0;
};

struct Surroundings {
  const Mesh& mesh;
  std::span<const Box> boxes;
  std::span<const Ladder> ladders;  ///< In the level's order.
};

/// One input's movement. It is thread-safe and, once warm, allocates nothing.
State step(const Rules& rules, const Surroundings& around, State state, const Input& input);

/// Whether the body touches no wall or ceiling there. A step from such a place ends at another.
bool fits(const Rules& rules, const Surroundings& around, Point position, bool crouched);

/// Whether the box reaches into the body.
bool overlaps(const Rules& rules, const Box& box, Point position, bool crouched);

}  // namespace packraid::movement
