#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/movement/controller.hpp"
#include "sim/pack/views.hpp"
#include "sim/session/declarations.hpp"
#include "sim/session/game_views.hpp"
#include "sim/squad/views.hpp"
#include "sim/world/level.hpp"

// What can be read of a session from outside.
namespace packraid::session {

/// What a player has done in this run.
struct Score {
  int rewards = 0;
  int items = 0;
  int kills = 0;
  int damage_dealt = 0;
  int damage_taken = 0;
  int downs = 0;
  int revives = 0;

  friend bool operator==(const Score&, const Score&) = default;
};

/// What anyone can see of how a player moves.
struct Stance {
  bool crouched = false;
  bool airborne = false;
  bool sprinting = false;
  bool dashing = false;
  bool climbing = false;

  friend bool operator==(const Stance&, const Stance&) = default;
};

/// The numbers by which one player moves, where a game's rules have changed them.
struct OwnMovement {
  movement::Rules rules;
  /// What takes their place, from the input of sequence `next_from` on.
  std::optional<movement::Rules> next;
  std::uint32_t next_from = 0;

  const movement::Rules& for_input(std::uint32_t sequence) const {
    return next && sequence >= next_from ? *next : rules;
  }
  friend bool operator==(const OwnMovement&, const OwnMovement&) = default;
};

struct Player {
  Seat seat;
  bool connected = true;
  bool down = false;
  Vec3 position{};  ///< Of the feet.
  Vec3 aim{0, 0, 1};
  int shield = 0;
  int health = 0;
  std::uint8_t weapon = 0;
  Ticks revive_progress{};       ///< Of this player, while down.
  std::uint32_t last_input = 0;  ///< The sequence of the last one applied.
  Score score;
  Stance stance;
  /// In a game with `PlayerRules::movement`. The position and stance follow from it. A client is told only
  /// its own player's.
  std::optional<movement::State> motion;
  /// Empty while it moves by the mission's numbers, and no change is coming. Likewise told only to itself.
  std::optional<OwnMovement> own_movement;
};

struct Cover {
  EntityId id;
  std::optional<Seat> owner;  ///< Empty for the level's own.
  world::Cover box;
};

struct Door {
  EntityId id;
  std::size_t index = 0;  ///< Among the level's doors.
  world::Cover box;
  bool open = false;
  bool locked = false;  ///< Only the game's own rules move it.
};

enum class Phase : std::uint8_t {
  waiting,  ///< For enough players. They can walk; nothing else happens.
  playing,
  victory,
  defeat,
  ended,  ///< By `Session::end`, before either.
};

struct PlayerResult {
  Seat seat;  ///< The last that it had, which another player may have had too.
  Score score;
  ParticipantId participant;
  bool left = false;  ///< It had no seat when the run ended.

  /// Programs unpack a result as `[seat, score]`, whatever else it holds.
  template <std::size_t index>
  const auto& get() const {
    return std::get<index>(std::tie(seat, score));
  }
  template <std::size_t index>
  auto& get() {
    return std::get<index>(std::tie(seat, score));
  }
};

struct Results {
  Phase outcome{};
  int stages_cleared = 0;
  Ticks duration{};
  std::vector<PlayerResult> players;  ///< The seated by seat, then those who left.
};

enum class CueKind : std::uint8_t {
  windup,  ///< An enemy starts `attack` on a player. Amount: ticks until it is let go.
  cancel,  ///< It gives up what was left of `attack`. Amount: the strikes or shots withheld.
  launch,  ///< A bolt or shell leaves it, or its lunge starts.
  strike,  ///< Its melee blow falls. Amount: the damage, or 0 for a miss.
  impact,  ///< Its projectile ends at the position.
  shot,    ///< A player fires, as far as the position. Target: the enemy hit, if any. Amount: the weapon.
  hit,     ///< The target, player or enemy, takes the amount in damage.
  stun,    ///< Amount: ticks.
  down,    ///< The target player.
  revive,  ///< The target player.
  death,   ///< The target enemy.
  loot,    ///< The source takes the amount in items from the target container or corpse.
  cover_placed,   ///< Target: the piece.
  cover_removed,  ///< Target: the piece.
  core,           ///< The source player picks it up.
  reward,         ///< The target player is paid the amount.
  stage,          ///< A stage starts. Amount: its index, from 0.
  victory,
  defeat,
  door_opened,  ///< The source, player or enemy, opens the target door.
  door_shut,
  fell_out,              ///< The target player left the level at the position, and is back at its spawn.
  first_game_cue = 128,  ///< This and those after it are the game's own: see `game_cue`.
};

/// The kind of the cue that a game declares at that index.
constexpr CueKind game_cue(std::size_t index) {
  return static_cast<CueKind>(static_cast<std::size_t>(CueKind::first_game_cue) + index);
}
constexpr std::optional<std::size_t> game_cue_index(CueKind kind) {
  if (kind < CueKind::first_game_cue) return std::nullopt;
  return static_cast<std::size_t>(kind) - static_cast<std::size_t>(CueKind::first_game_cue);
}

/// Something that happened.
struct Cue {
  std::uint32_t number = 0;  ///< From 1 in each epoch, with no gap.
  Ticks tick{};
  CueKind kind{};
  EntityId source;
  EntityId target;
  int amount = 0;
  Vec3 position{};
  pack::AttackKind attack{};  ///< Only of the cues of an enemy's attack, and of the hits that it deals.
};

std::string_view name_of(Phase phase);
/// "game" for any of a game's own.
std::string_view name_of(CueKind kind);
/// With the name that it is declared by, for those.
std::string_view name_of(CueKind kind, const Declarations& declared);

}  // namespace packraid::session

template <>
struct std::tuple_size<packraid::session::PlayerResult> : std::integral_constant<std::size_t, 2> {};
template <std::size_t index>
struct std::tuple_element<index, packraid::session::PlayerResult>
    : std::tuple_element<index, std::tuple<packraid::Seat, packraid::session::Score>> {};
