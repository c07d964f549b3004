#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/pack/rules.hpp"
#include "sim/squad/rules.hpp"

// All tuning of a session, in metres and metres a second. The values are in content.
namespace packraid::session {

struct PlayerRules {
  float radius{};
  float height{};
  float eye_height{};  ///< Shots start here, and enemies look for this point.
  float speed{};
  int shield{};
  int health{};
  Ticks shield_delay{};  ///< Without damage, before the shield recharges.
  int shield_per_second{};
  float interact_reach{};
  Ticks revive_time{};
  int revive_health{};
  float step_noise{};  ///< How far walking is heard.
  Ticks step_credit{};
  Ticks rewind{};
  /// For which a player who comes back to a fight cannot act. Content need not set it.
  Ticks rejoin_delay = std::chrono::seconds(2);
};

/// Hits at once, along the aim.
struct Weapon {
  std::string name;
  int damage{};  ///< Of each pellet.
  int pellets{};
  float spread_degrees{};
  float range{};
  Ticks cooldown{};
  Ticks stun{};
  float noise{};  ///< How far a shot is heard.
};

/// What one player fights with. It changes nothing that a client predicts.
struct Loadout {
  std::uint32_t weapons = UINT32_MAX;  ///< Bit N stands for the weapon in slot N.
  int health_percent = 100;
  int shield_percent = 100;
  int damage_percent = 100;

  friend bool operator==(const Loadout&, const Loadout&) = default;
};

/// The cover that players place.
struct CoverRules {
  float width{};
  float height{};
  float thickness{};
  float distance{};  ///< In front of the player.
  int per_player{};
  Ticks cooldown{};
};

struct Rules {
  int seats{};
  PlayerRules player;
  CoverRules cover;
  std::vector<Weapon> weapons;  ///< At least one.
  std::vector<pack::EnemyType> enemies;
  pack::Tactics tactics;
  squad::Settings squads;
};

}  // namespace packraid::session
