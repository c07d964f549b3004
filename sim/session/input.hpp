#pragma once

#include <cstdint>

#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"

namespace packraid::session {

/// The bits of `Input::buttons`. Each acts for as long as it is held, at its own rate.
namespace button {
constexpr std::uint8_t fire = 1;
/// Revives, picks up the core, or empties a container or corpse. Each press opens or shuts a door.
constexpr std::uint8_t interact = 2;
constexpr std::uint8_t place_cover = 4;
constexpr std::uint8_t remove_cover = 8;  ///< The nearest piece within reach.
// These four need `PlayerRules::movement`.
constexpr std::uint8_t jump = 16;
constexpr std::uint8_t sprint = 32;
constexpr std::uint8_t crouch = 64;
constexpr std::uint8_t dash = 128;  ///< Along `move`.
}  // namespace button

/// What a player wants for one step, which lasts one tick.
struct Input {
  std::uint32_t sequence = 0;  ///< Rises, from 1 after each join.
  Vec2 move{};                 ///< On the world's axes. Length 1 is full speed, and more gains nothing.
  Vec3 aim{};                  ///< A direction from the eye. Zero keeps the last one.
  std::uint8_t buttons = 0;
  std::uint8_t weapon = 0;  ///< Index among the rules' weapons.
  /// The moment at which the player saw the enemies: this tick and a part of the next. Tick 0 is the present.
  Ticks viewed_tick{};
  float viewed_fraction = 0;
  std::uint32_t game_buttons = 0;  ///< Bit N is the Nth that the game declares.
};

}  // namespace packraid::session
