#include "sim/session/internal/game/hooks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/fail.hpp"

namespace packraid::session {
namespace {

void keep_first_fault(SessionState& state, const Error& error) {
  if (!state.game->fault)
    state.game->fault = reworded(error, "tick {}: {}", state.now.count(), error.message);
}

/// The rules' answer, or `otherwise` if there are none or they fail.
template <class Answer, class Question>
Answer ask_rules(SessionState& state, Answer otherwise, Question question) {
  if (!are_rules_running(state)) return otherwise;
  GameControls controls(state);
  const Result<Answer> answer = question(*state.game->rules, controls);
  if (answer) return *answer;
  keep_first_fault(state, answer.error());
  return otherwise;
}

}  // namespace

void start_rules(SessionState& state) {
  if (!state.game) return;
  auto rules = state.rules.game_rules->start(state.rules, state.plan, state.random.next());
  if (!rules) return keep_first_fault(state, rules.error());
  state.game->rules = *std::move(rules);
  state.game->rules->begin_tick();
}

void stop_rules(GameState& game) {
  game.earlier_cost = cost_of(game);
  game.rules.reset();
}

RulesCost cost_of(const GameState& game) {
  RulesCost cost = game.rules ? game.rules->cost() : RulesCost{};
  cost.time += game.earlier_cost.time;
  cost.instructions += game.earlier_cost.instructions;
  return cost;
}

void tell_rules(SessionState& state) {
  if (!state.game) return;
  std::vector<GameEvent>& untold = state.game->untold;
  GameControls controls(state);
  for (std::size_t next = 0; next < untold.size() && are_rules_running(state); ++next) {
    const GameEvent event = std::move(untold[next]);  // The list may grow meanwhile.
    if (const Status told = state.game->rules->notify(controls, event); !told)
      keep_first_fault(state, told.error());
  }
  untold.clear();
}

void report_buttons(SessionState& state, const Player& player, std::uint32_t buttons) {
  if (!are_rules_running(state)) return;
  GameAvatar& avatar = state.avatar(player).game;
  if ((buttons & button::interact) == 0) avatar.interaction.reset();
  for (std::uint32_t left = std::exchange(avatar.buttons, buttons) ^ buttons; left != 0; left &= left - 1) {
    const int bit = std::countr_zero(left);
    post_event(state, event::ButtonChanged{entity_of(player.seat), bit, (buttons >> bit & 1U) != 0});
  }
  tell_rules(state);
}

bool rules_allow_shot(SessionState& state, const Player& player) {
  return ask_rules(state, true, [&](GameRules& rules, GameControls& controls) {
    return rules.allows_shot(controls, entity_of(player.seat));
  });
}

bool rules_allow_interaction(SessionState& state, const Player& player, std::optional<EntityId> target) {
  if (!are_rules_running(state)) return true;
  std::optional<InteractionVerdict>& verdict = state.avatar(player).game.interaction;
  if (verdict && (!target || verdict->target == target)) return verdict->allowed;
  const bool allowed = ask_rules(state, true, [&](GameRules& rules, GameControls& controls) {
    return rules.allows_interaction(controls, entity_of(player.seat), target);
  });
  verdict = {target, allowed};
  return allowed;
}

int adjusted_damage(SessionState& state, const Hit& hit) {
  if (!state.game || std::exchange(state.game->tick.adjusting_damage, true)) return hit.amount;
  const int amount = ask_rules(state, hit.amount, [&](GameRules& rules, GameControls& controls) {
    return rules.adjust_damage(controls, hit);
  });
  state.game->tick.adjusting_damage = false;
  return std::max(amount, 0);
}

}  // namespace packraid::session
