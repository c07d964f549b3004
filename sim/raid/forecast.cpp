#include "sim/raid/forecast.hpp"

#include <algorithm>
#include <numeric>

#include "sim/core/try.hpp"

namespace packraid::raid {
namespace {

std::vector<RaccoonId> enlist(Hideout& hideout, std::span<const Raccoon> group) {
  std::vector<RaccoonId> ids;
  for (const Raccoon& raccoon : group) {
    ids.push_back({std::ssize(hideout.raccoons) + 1});
    hideout.raccoons.push_back({ids.back(), raccoon.name, raccoon.kind, raccoon.stats});
  }
  return ids;
}

void advance_to(Millis now, Raid& raid, Hideout& hideout) {
  for (auto step = next_step(raid); step && step->at <= now; step = next_step(raid))
    advance(raid, hideout, 0);
}

Status play_encounter(Raid& raid, Hideout& hideout, Script& script) {
  while (!raid.encounter) advance(raid, hideout, 0);
  const Millis opened_at = raid.encounter->opened_at;
  const Millis confirm_after = script.confirm_after.value_or(raid.terms.backup_window);
  std::ranges::stable_sort(script.backup, {}, &PlannedWave::after);
  for (const PlannedWave& wave : script.backup) {
    if (wave.after > confirm_after || wave.after >= raid.terms.backup_window) break;
    advance_to(opened_at + wave.after, raid, hideout);
    TRY(send_backup(raid, hideout, enlist(hideout, wave.raccoons), opened_at + wave.after));
  }
  advance_to(opened_at + confirm_after, raid, hideout);
  TRY(confirm(raid, hideout, opened_at + confirm_after));
  return {};
}

double share(std::span<const double> weights, std::size_t index) {
  return weights[index] / std::accumulate(weights.begin(), weights.end(), 0.0);
}

double mean_loot(const GameRules& game, const Target& target, std::span<const Raccoon> crew) {
  double per_roll = 0;
  for (std::size_t i = 0; i < target.drops.entries.size(); ++i) {
    const Drop& drop = target.drops.entries[i];
    double sum = 0;
    for (int amount = drop.least; amount <= drop.most; ++amount)
      sum += static_cast<double>(hauled(amount, crew, game.loot));
    per_roll += share(target.drops.weights, i) * sum / (drop.most - drop.least + 1);
  }
  return per_roll * roll_count(target, crew, game.loot);
}

void add_outcome(Forecast& forecast, const Raid& raid, double chance) {
  forecast.seconds += chance * to_seconds(raid.completes_at());
  if (!raid.encounter) return;
  const Check& check = raid.encounter->resolution->check;
  if (!check.passed()) forecast.failure_chance += chance;
  if (raid.aborted()) forecast.abort_chance += chance;
  double& lost = raid.encounter->threat.fate == Standing::dead ? forecast.killed : forecast.captured;
  lost += chance * static_cast<double>(check.casualties.size());
}

}  // namespace

Result<Raid> rehearse(const GameRules& game, const Target& target, Script script) {
  Hideout hideout;
  Random unused;
  const Order order{.crew = enlist(hideout, script.crew), .daytime = script.daytime};
  Raid raid = TRY(dispatch(hideout, game, target, order, unused));
  raid.rolls = {script.threat};
  if (script.threat) TRY(play_encounter(raid, hideout, script));
  advance_to(Millis::max(), raid, hideout);
  return raid;
}

Result<Forecast> forecast(const GameRules& game, const Target& target, std::span<const Raccoon> crew,
                          bool daytime, std::span<const Raccoon> backup) {
  Script script{{crew.begin(), crew.end()}, daytime};
  if (!backup.empty()) script.backup.push_back({{}, {backup.begin(), backup.end()}});
  const Raid quiet = TRY(rehearse(game, target, script));
  Forecast expected{quiet.encounter_chance};
  add_outcome(expected, quiet, 1 - expected.encounter_chance);
  for (std::size_t i = 0; i < target.threats.entries.size(); ++i) {
    script.threat = target.threats.entries[i];
    const Raid troubled = TRY(rehearse(game, target, script));
    add_outcome(expected, troubled, expected.encounter_chance * share(target.threats.weights, i));
  }
  expected.loot = (1 - expected.abort_chance) * mean_loot(game, target, crew);
  return expected;
}

}  // namespace packraid::raid
