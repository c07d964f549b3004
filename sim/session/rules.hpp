#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"
#include "sim/pack/rules.hpp"
#include "sim/session/declarations.hpp"
#include "sim/squad/rules.hpp"

// All tuning of a session, in metres and metres a second. The values are in content.
namespace packraid::session {

/// How players move as in a shooter. Content need set none of these. A speed or height of 0 turns a move off.
struct MovementRules {
  float gravity = 20;
  float max_fall_speed = 30;
  float step_height = 0.5F;
  float max_slope_degrees = 46;
  float jump_height = 0.9F;
  float sprint_speed = 7.5F;
  float sprint_noise = 1.5F;  ///< Times `step_noise`. A dash is as loud.
  float crouch_height = 1.1F;
  float crouch_eye_height = 0.9F;
  float crouch_speed = 2.5F;
  float crouch_noise = 0.25F;  ///< Times `step_noise`.
  float climb_speed = 3;
  float dash_speed = 15;
  Ticks dash_time{6};
  Ticks dash_cooldown = std::chrono::seconds(1);
  int stamina = 100;
  int sprint_cost = 20;  ///< For each second.
  int jump_cost = 0;
  int dash_cost = 30;
  int stamina_recovery = 25;  ///< In each second.
  Ticks stamina_delay = std::chrono::seconds(1);
};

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
  /// Without it, players keep to the navmesh.
  std::optional<MovementRules> movement;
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
  std::string id;  ///< Only a game's own rules read it.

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

class GameRulesFactory;

struct Rules {
  int seats{};
  PlayerRules player;
  CoverRules cover;
  std::vector<Weapon> weapons;  ///< At least one.
  std::vector<pack::EnemyType> enemies;
  pack::Tactics tactics;
  squad::Settings squads;
  Declarations declared;
  std::shared_ptr<const GameRulesFactory> game_rules;  ///< Null for a game with no rules of its own.
};

}  // namespace packraid::session
