#include "sim/session/internal/game/own_movement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/movement_keys.hpp"

namespace packraid::session {
namespace {

constexpr double max_notice_s = 2;

void assign_number(float& number, double value) { number = static_cast<float>(value); }
void assign_number(int& number, double value) { number = static_cast<int>(std::lround(value)); }
void assign_number(Ticks& number, double seconds) { number = from_seconds<Ticks>(seconds); }

Status change_number(PlayerRules& rules, const MovementNumber& number) {
  if (number.key == "speed") {
    TRY(check_between(number.key, number.value, 0, max_player_speed));
    assign_number(rules.speed, number.value);
    return {};
  }
  const auto* key = std::ranges::find(movement_keys, number.key, &MovementKey::name);
  if (key == movement_keys.end()) {
    std::vector<std::string> names{"speed"};
    for (const MovementKey& known : movement_keys) {
      if (!known.fixed) names.emplace_back(known.name);
    }
    return fail("BAD_ARGUMENT", "movement has no number {}{}", in_quotes(number.key),
                suggest(number.key, names));
  }
  if (key->fixed)
    return fail("BAD_ARGUMENT", "{} is the same for every player: set it in [movement]", key->name);
  TRY(check_between(key->name, number.value, key->low, key->high));
  std::visit([&](auto member) { assign_number(*rules.movement.*member, number.value); }, key->member);
  return {};
}

void change_movement(SessionState& state, Player& player, const MovementChange& change) {
  OwnMovement own = player.own_movement.value_or(OwnMovement{*state.controller});
  std::optional<MovementChange>& queued = state.avatar(player).game.queued_movement;
  queued.reset();
  if (change.notice == Ticks{}) {
    own = {change.rules};
  } else if (own.next) {
    if (change.rules != *own.next) queued = change;  // The client may have predicted with that one already.
  } else if (change.rules != own.rules) {
    const std::uint64_t from = std::uint64_t{player.last_input} + change.notice.count() + 1;
    own = {own.rules, change.rules, static_cast<std::uint32_t>(std::min<std::uint64_t>(from, UINT32_MAX))};
  }
  player.own_movement = own == OwnMovement{*state.controller} ? std::nullopt : std::optional(own);
}

}  // namespace

void advance_own_movement(SessionState& state, Player& player) {
  const std::optional<OwnMovement>& own = player.own_movement;
  if (!own || !own->next || player.last_input < own->next_from) return;
  const std::optional<MovementChange> queued = state.avatar(player).game.queued_movement;
  change_movement(state, player, {*own->next});
  if (queued) change_movement(state, player, *queued);
}

void settle_own_movement(SessionState& state, Player& player) {
  if (!player.own_movement || !player.own_movement->next) return;
  const std::optional<MovementChange>& queued = state.avatar(player).game.queued_movement;
  change_movement(state, player, {queued ? queued->rules : *player.own_movement->next});
}

Status GameControls::set_movement(EntityId player, std::span<const MovementNumber> numbers, Ticks notice) {
  if (!state_.controller)
    return fail("BAD_ARGUMENT", "movement can change only in a mission that has [movement]");
  TRY(check_between("the notice", to_seconds(notice), 0, max_notice_s));
  PlayerRules changed = rules().player;
  for (const MovementNumber& number : numbers) TRY(change_number(changed, number));
  change_movement(state_, *TRY(existing_player(state_, player)), {*controller_rules(changed), notice});
  return {};
}

}  // namespace packraid::session
