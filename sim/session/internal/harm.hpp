#pragma once

#include <optional>

#include "sim/session/internal/state.hpp"

// Damage to players and enemies, from whatever source. All of it passes through the game's own rules.
namespace packraid::session {

/// What an enemy's hit does to this party. It is rounded down, so the attacks that a returning player takes
/// as one hit do no less than they would have one by one.
int enemy_damage(const SessionState& state, int amount);

/// Shield first, then health. With none left, the player is down. Returns what it lost of both.
int hurt_player(SessionState& state, Player& player, const Hit& hit, pack::AttackKind attack);
/// The same for an enemy's own attack.
void hurt_player(SessionState& state, Player& player, const pack::Event& hit);

/// Empty if the game's rules have turned the hit away, or the enemy is gone.
std::optional<pack::Wound> hurt_enemy(SessionState& state, const Hit& hit, Vec3 position);

/// `helper` may be null.
void revive_player(SessionState& state, Player& fallen, int health, Player* helper);

}  // namespace packraid::session
