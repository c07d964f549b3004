#include "sim/session/internal/players.hpp"

#include <algorithm>
#include <bit>

#include "sim/session/internal/cover.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/game/own_movement.hpp"
#include "sim/session/internal/interaction.hpp"
#include "sim/session/internal/moving.hpp"
#include "sim/session/internal/shooting.hpp"

namespace packraid::session {
namespace {

void take_aim(Player& player, Vec3 aim) {
  const glm::dvec3 wide = aim;  // The square of a very large or small float is not one.
  if (aim != Vec3{}) player.aim = glm::normalize(wide);
}

/// `due` is the tick that this step stands for, which is in the past while the player catches up.
void apply_input(SessionState& state, Player& player, const Input& input, Ticks due) {
  player.last_input = input.sequence;
  Avatar& avatar = state.avatar(player);
  if (carries(avatar.loadout, input.weapon)) player.weapon = input.weapon;
  take_aim(player, input.aim);
  if (state.results) return;

  // A game's rules may stop the player at any point of its step.
  const auto can_act = [&] { return !player.down && due >= avatar.acts_from; };
  advance_own_movement(state, player);
  move_player(state, player, input, can_act());
  report_buttons(state, player, can_act() ? input.buttons | input.game_buttons << first_game_button : 0);
  if (!can_act() || state.phase != Phase::playing) return;

  const auto holds = [&](std::uint8_t button) { return (input.buttons & button) != 0 && can_act(); };
  if (holds(button::fire) && due >= avatar.weapon_ready && rules_allow_shot(state, player)) {
    avatar.weapon_ready = due + state.rules.weapons[player.weapon].cooldown;
    fire(state, player, input);
  }
  avatar.interacting = avatar.interacting && holds(button::interact);
  if (holds(button::interact)) interact(state, player);
  if (due >= avatar.cover_ready && ((holds(button::remove_cover) && remove_cover(state, player)) ||
                                    (holds(button::place_cover) && place_cover(state, player)))) {
    avatar.cover_ready = due + state.rules.cover.cooldown;
  }
  tell_rules(state);
}

}  // namespace

void apply_inputs(SessionState& state) {
  for (Player& player : state.players) {
    Avatar& avatar = state.avatar(player);
    avatar.credit = std::min(avatar.credit, state.rules.player.step_credit) + Ticks{1};
    auto input = avatar.waiting.begin();
    for (; input != avatar.waiting.end() && avatar.credit > Ticks{}; ++input) {
      --avatar.credit;
      apply_input(state, player, *input, state.now - avatar.credit);
    }
    step_for_silent_player(state, player);
    avatar.waiting.erase(avatar.waiting.begin(), input);
    // A stalled connection is not a reviver who let go.
    if (state.now - avatar.tended_at > state.rules.player.step_credit + Ticks{1}) player.revive_progress = {};
  }
  state.update_targets();
}

void place_at_spawn(const SessionState& state, Player& player, Avatar& avatar) {
  move_to_spawn(state, player, avatar);
  avatar.walked = false;
  player.shield = max_shield(state.rules.player, avatar.loadout);
}

void equip(SessionState& state, Player& player, const Loadout& loadout) {
  state.avatar(player).loadout = loadout;
  player.health = max_health(state.rules.player, loadout);
  player.shield = max_shield(state.rules.player, loadout);
  if (!carries(loadout, player.weapon))
    player.weapon = static_cast<std::uint8_t>(std::countr_zero(loadout.weapons));
}

void recharge_shields(SessionState& state) {
  const PlayerRules& rules = state.rules.player;
  for (Player& player : state.players) {
    Avatar& avatar = state.avatar(player);
    if (!player.connected) continue;
    const int full = max_shield(rules, avatar.loadout);
    if (player.down || player.shield == full || state.now - avatar.hurt_at <= rules.shield_delay) {
      avatar.shield_charge = 0;
      continue;
    }
    avatar.shield_charge += rules.shield_per_second;
    player.shield = std::min(full, player.shield + avatar.shield_charge / ticks_per_second);
    avatar.shield_charge %= ticks_per_second;
  }
}

}  // namespace packraid::session
