#pragma once

#include <array>

#include "services/raid/run.hpp"

// A run as a `v1::RunResult` or a `records::Run`, and back. The two give their fields the same names.
namespace packraid::services {

template <class Message>
void write_run_player(Message& message, const RunPlayer& player) {
  message.set_player_id(player.id);
  message.set_name(player.name);
  for (const auto& [item, amount] : player.paid) {
    auto& stack = *message.add_paid();
    stack.set_item(item);
    stack.set_amount(amount);
  }
  message.set_items(player.items);
  message.set_kills(player.kills);
  message.set_damage_dealt(player.damage_dealt);
  message.set_damage_taken(player.damage_taken);
  message.set_downs(player.downs);
  message.set_revives(player.revives);
  message.set_left(player.left);
  message.set_kicked(player.kicked);
  message.set_absent(player.absent);
}

template <class Message>
RunPlayer read_run_player(const Message& message) {
  RunPlayer player{.id = message.player_id(),
                   .name = message.name(),
                   .items = message.items(),
                   .kills = message.kills(),
                   .damage_dealt = message.damage_dealt(),
                   .damage_taken = message.damage_taken(),
                   .downs = message.downs(),
                   .revives = message.revives(),
                   .left = message.left(),
                   .kicked = message.kicked(),
                   .absent = message.absent()};
  for (const auto& stack : message.paid()) player.paid[stack.item()] = stack.amount();
  return player;
}

/// All but the lease.
template <class Message>
void write_run(Message& message, const RunState& run) {
  message.set_session_id(run.id.session_id);
  message.set_epoch(run.id.epoch);
  message.set_mission_id(run.mission_id);
  message.set_difficulty(run.difficulty);
  message.set_raid_id(run.raid_id);
  message.set_outcome(static_cast<decltype(message.outcome())>(run.outcome));
  message.set_stages_cleared(run.stages_cleared);
  message.set_stage_count(run.stage_count);
  message.set_duration_ms(run.duration.count());
  message.set_completed_at_ms(run.completed_at.count());
  for (const RunPlayer& player : run.players) write_run_player(*message.add_players(), player);
}

/// All but the lease. An outcome that is out of range throws.
template <class Message>
RunState read_run(const Message& message) {
  using enum RunOutcome;
  constexpr std::array outcomes{under_way, victory, defeat, abandoned, lost};
  RunState run{.id = {message.session_id(), message.epoch()},
               .mission_id = message.mission_id(),
               .difficulty = message.difficulty(),
               .raid_id = message.raid_id(),
               .outcome = outcomes.at(message.outcome()),
               .stages_cleared = message.stages_cleared(),
               .stage_count = message.stage_count(),
               .duration = Millis(message.duration_ms()),
               .completed_at = Millis(message.completed_at_ms())};
  for (const auto& player : message.players()) run.players.push_back(read_run_player(player));
  return run;
}

}  // namespace packraid::services
