#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sim/movement/controller.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::netsim {

/// The part of an input that moves a player.
struct Steering {
  Vec2 move{};
  std::uint8_t buttons = 0;

  friend bool operator==(const Steering&, const Steering&) = default;
};

/// The move that goes straight toward a point, and stops `within_m` of it. `buttons` decide its speed.
Vec2 move_toward(const movement::Rules& rules, Vec3 from, Vec3 to, std::uint8_t buttons, float within_m = 0);

/// How far from a ladder's foot a climb begins: a player who walks any nearer takes hold of it.
inline float before_ladder_m(const movement::Rules& rules) {
  return static_cast<float>(2 * rules.radius) / 1000 + 0.3F;
}

/// A short way to a point that a plain walk does not get to. Each is tried out with the controller before it
/// is given out, so it works unless the level changes or the server corrects the player.
class Manoeuvre {
 public:
  // Each is empty if no way that it knows gets there.
  /// `to` is the far end of a link at whose near end the player stands.
  static std::optional<Manoeuvre> across(const world::Terrain& terrain, const movement::Rules& rules,
                                         const movement::State& from, world::LinkKind kind, Vec3 to);
  /// Over, round or under whatever has stopped a walk to `to`.
  static std::optional<Manoeuvre> past_snag(const world::Terrain& terrain, const movement::Rules& rules,
                                            const movement::State& from, Vec3 to);

  /// The next input. Empty once the player has arrived, or should have long since.
  std::optional<Steering> next(const movement::Rules& rules, const movement::State& state);

 private:
  struct Ladder {
    Vec3 foot, top;
  };
  struct Style {
    std::uint8_t held = 0;
    int jump_step = -1;
    float overshoot_m = 0;  ///< It aims this far past its goal until it is off the edge.
    float veer_rad = 0;     ///< It sets off this far to one side.
    std::optional<Ladder> ladder;
  };

  Manoeuvre(Vec3 from, Vec3 to, const Style& style);
  static std::optional<Manoeuvre> first_that_works(const world::Terrain& terrain,
                                                   const movement::Rules& rules, const movement::State& from,
                                                   Vec3 to, std::span<const Style> styles);
  bool has_arrived(const movement::Rules& rules, const movement::State& state) const;
  std::optional<Vec2> move_on_ladder(const movement::Rules& rules, const movement::State& state) const;
  Vec2 move(const movement::Rules& rules, const movement::State& state) const;

  Vec3 from_;
  Vec3 to_;
  Style style_;
  int steps_ = 0;
  int max_steps_;
};

}  // namespace packraid::netsim
