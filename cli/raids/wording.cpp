#include "cli/raids/wording.hpp"

#include <fmt/format.h>

#include "cli/raids/reward_wording.hpp"
#include "cli/raids/table.hpp"
#include "sim/core/text.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::cli {
namespace {

using wire::from_message;

std::string list_or(const std::vector<std::string>& parts, const char* if_empty) {
  return parts.empty() ? if_empty : fmt::to_string(fmt::join(parts, ", "));
}

std::string wave_text(const raid::Raid& raid, const raid::Wave& wave, Millis now) {
  switch (wave.state) {
    case raid::WaveState::outbound:
      return fmt::format("arrives in {}, {}", clock_text(wave.arrives_at - now),
                         wave.arrives_at <= raid.encounter->closes_at ? "in time" : "TOO LATE");
    case raid::WaveState::on_site:
      return "on site";
    case raid::WaveState::homebound:
      return "home in " + clock_text(wave.home_at - now);
    case raid::WaveState::done:
      break;
  }
  return wave.arrives_at <= raid.encounter->resolution->at ? "got there" : "turned back";
}

/// "Killed: Ash, Bin", of an encounter that was failed.
std::string victims_text(const raid::Raid& raid) {
  std::vector<raid::Raccoon> victims;
  for (const raid::RaccoonId id : raid.encounter->resolution->check.casualties) {
    if (const raid::Raccoon* victim = raid.member(id)) victims.push_back(*victim);
  }
  return (raid.encounter->threat.fate == raid::Standing::dead ? "Killed: " : "Captured: ") +
         names_of(victims);
}

/// How the encounter went, to follow a raid's status. Empty if none has been resolved.
std::string outcome_text(const raid::Raid& raid) {
  if (!raid.encounter || !raid.encounter->resolution) return {};
  if (raid.encounter->resolution->check.passed()) return "; PASSED " + raid.encounter->threat.name;
  return fmt::format("; FAILED {}. {}", raid.encounter->threat.name, victims_text(raid));
}

std::string haul_text(const raid::Raid& raid) {
  if (raid.aborted()) return "aborted, with no loot";
  std::string text = "home with " + loot_text(raid.haul->loot);
  if (raid.haul->ended_by_repair)
    text += " to claim, early, after a repair of the ledger";
  else if (!raid.haul->overflow.empty())
    text += "; the store was full, so claim " + loot_text(raid.haul->overflow);
  if (!raid.haul->rescued.empty()) text += "; rescued " + names_of(raid.haul->rescued);
  return text;
}

std::string alert_text(const raid::Raid& raid) {
  const raid::Threat& threat = raid.encounter->threat;
  return fmt::format("ALERT! {} at {} threatens {}. It takes {}; they have {} and {}. Send backup within {}",
                     threat.name, raid.destination.name, names_of(raid.crew), demand_text(threat),
                     sum_of(threat.stats[0], raid.crew), sum_of(threat.stats[1], raid.crew),
                     clock_text(raid.encounter->closes_at - raid.encounter->opened_at));
}

std::string roster_change_text(const v1::RosterChange& change) {
  std::vector<std::string> parts;
  for (const raid::Raccoon& raccoon : from_message(change.raccoons())) {
    parts.push_back(fmt::format("{} ({})", raccoon.name, name_of(raccoon.standing)));
  }
  return "roster changed: " + list_or(parts, "");
}

}  // namespace

std::string plain_text(const std::string& text) {
  const std::string quoted = in_quotes(text, text.size());
  return quoted.size() == text.size() + 2 ? text : quoted;
}

std::string player_text(const std::string& player_id, const std::string& name) {
  if (player_id.empty() || name.empty() || name == player_id)
    return plain_text(name.empty() ? player_id : name);
  return fmt::format("{} ({})", plain_text(name), plain_text(player_id));
}

std::string played_text(const std::string& mission_id, const std::string& difficulty,
                        const std::string& raid_id) {
  if (!mission_id.empty()) return plain_text(fmt::format("{} ({})", mission_id, difficulty));
  return raid_id.empty() ? "custom setup" : "encounter of " + plain_text(raid_id);
}

std::string clock_text(Millis span) {
  const std::int64_t seconds =
      std::chrono::ceil<std::chrono::seconds>(std::max(span, Millis::zero())).count();
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string names_of(std::span<const raid::Raccoon> raccoons) {
  std::vector<std::string> names;
  for (const raid::Raccoon& raccoon : raccoons) names.push_back(raccoon.name);
  return list_or(names, "nobody");
}

std::string loot_text(const raid::Loot& loot) {
  std::vector<std::string> stacks;
  for (const auto& [item, amount] : loot) stacks.push_back(fmt::format("{} {}", amount, item));
  return list_or(stacks, "nothing");
}

std::string demand_text(const raid::Threat& threat) {
  return fmt::format("{} or {} {}", name_of(threat.stats[0]), name_of(threat.stats[1]), threat.threshold);
}

std::string roster_table(std::span<const raid::Raccoon> raccoons) {
  std::vector<Row> rows{{"id", "name", "class", "speed", "stealth", "strength", "cunning", "luck", "status"}};
  for (const raid::Raccoon& raccoon : raccoons) {
    Row& row = rows.emplace_back(Row{to_string(raccoon.id), raccoon.name, name_of(raccoon.kind)});
    for (const int value : raccoon.stats.values) row.push_back(std::to_string(value));
    row.push_back(name_of(raccoon.standing) + (raccoon.raid ? " (" + to_string(*raccoon.raid) + ")" : ""));
  }
  return as_table(rows);
}

std::string store_text(const v1::LootStore& store) {
  const raid::Loot stored = from_message(store.stored());
  std::string text =
      fmt::format("Store ({} of {}): {}\n", raid::total(stored), store.capacity(), loot_text(stored));
  if (!store.claimable().empty())
    text += fmt::format("Waiting to be claimed: {}\n", loot_text(from_message(store.claimable())));
  return text;
}

std::string resolution_text(const raid::Raid& raid) {
  const raid::Threat& threat = raid.encounter->threat;
  const raid::Check& check = raid.encounter->resolution->check;
  const std::string sums =
      fmt::format("{} {} and {} {} against {}, with {} on site", name_of(threat.stats[0]), check.sums[0],
                  name_of(threat.stats[1]), check.sums[1], threat.threshold, check.on_site);
  const char* how = raid.encounter->resolution->played_live() ? " in live play" : "";
  if (check.passed()) return fmt::format("PASSED {}{}: {}", threat.name, how, sums);
  return fmt::format("FAILED {}{} ({}): {}. {}{}", threat.name, how, name_of(check.tier), sums,
                     victims_text(raid),
                     raid.aborted() ? ". None of the crew is left, so the raid is aborted" : "");
}

std::string status_text(const v1::Raid& message, Millis now) {
  const raid::Raid raid = from_message(message);
  const std::string home = "home in " + clock_text(Millis(message.completes_at_ms()) - now);
  switch (raid.phase) {
    case raid::Phase::traveling:
      return fmt::format("traveling; arrives in {}, {}", clock_text(raid.arrives_at() - now), home);
    case raid::Phase::looting:
      return fmt::format("looting for another {}; {}", clock_text(Millis(message.leaves_at_ms()) - now),
                         home);
    case raid::Phase::encounter_pending:
      if (raid.encounter->live)
        return fmt::format("ENCOUNTER: {} is being played live", raid.encounter->threat.name);
      return fmt::format("ENCOUNTER: {} ({}); {} left to send backup", raid.encounter->threat.name,
                         demand_text(raid.encounter->threat), clock_text(raid.encounter->closes_at - now));
    case raid::Phase::returning:
      return fmt::format("{}; {}", raid.aborted() ? "aborted" : "returning", home);
    case raid::Phase::complete:
      break;
  }
  return raid.haul ? haul_text(raid) : "in a phase that this release does not know";
}

std::string summary_text(const v1::Raid& message, Millis now) {
  return status_text(message, now) + outcome_text(from_message(message));
}

std::string raid_report(const v1::Raid& message, Millis now) {
  const raid::Raid raid = from_message(message);
  std::string text = fmt::format(
      "{} to {} ({}, {:.0f} m): {}\n  Crew: {}\n  Dispatched by {}, with an encounter chance of {:.0f}%\n",
      message.raid_id(), raid.destination.name, name_of(raid.destination.difficulty),
      raid.destination.distance_m, status_text(message, now), names_of(raid.crew),
      raid.daytime ? "day" : "night", raid.encounter_chance * 100);
  for (const raid::Wave& wave : raid.waves)
    text += fmt::format("  Backup {}: {}\n", names_of(wave.raccoons), wave_text(raid, wave, now));
  if (raid.encounter && raid.encounter->resolution) text += fmt::format("  {}\n", resolution_text(raid));
  return text;
}

std::string event_text(const v1::RaidEvent& event) {
  const raid::Raid raid = from_message(event.raid());
  const Millis now(event.at_ms());
  const auto backup = [&](const v1::WaveChange& change) {
    return "backup " + names_of(raid.waves.at(change.wave()).raccoons);
  };
  switch (event.kind_case()) {
    case v1::RaidEvent::kHideoutCreated:
      return "hideout created, with " + names_of(from_message(event.hideout_created().raccoons()));
    case v1::RaidEvent::kRosterChanged:
      return roster_change_text(event.roster_changed());
    case v1::RaidEvent::kLootClaimed:
      return "claimed " + loot_text(from_message(event.loot_claimed().moved()));
    case v1::RaidEvent::kLootTaken:
      return "took " + loot_text(from_message(event.loot_taken().moved()));
    case v1::RaidEvent::kRaidDispatched:
      return fmt::format("{} set out for {}: {}", names_of(raid.crew), raid.destination.name,
                         status_text(event.raid(), now));
    case v1::RaidEvent::kPhaseChanged:
    case v1::RaidEvent::kRaidCompleted:
    case v1::RaidEvent::kEncounterLive:
    case v1::RaidEvent::kWindowResumed:
      return status_text(event.raid(), now);
    case v1::RaidEvent::kEncounterPending:
      return alert_text(raid);
    case v1::RaidEvent::kBackupSent:
      return fmt::format("{} set out: {}", backup(event.backup_sent()),
                         wave_text(raid, raid.waves.back(), now));
    case v1::RaidEvent::kBackupArrived:
      return backup(event.backup_arrived()) + " arrived";
    case v1::RaidEvent::kEncounterResolved:
      return resolution_text(raid);
    case v1::RaidEvent::kBackupReturned:
      return backup(event.backup_returned()) + " came home";
    case v1::RaidEvent::kLootGranted:
      return grant_text(event.loot_granted());
    case v1::RaidEvent::kOfferPurchased:
      return "bought " + purchase_text(event.offer_purchased());
    case v1::RaidEvent::kStageRewarded:
      return stage_reward_text(event.stage_rewarded());
    case v1::RaidEvent::kSessionCompleted:
      return run_result_text(event.session_completed());
    case v1::RaidEvent::KIND_NOT_SET:
      break;
  }
  return "an event that this release does not know";
}

std::string reload_text(const v1::ReloadContentReply& reply) {
  std::string text;
  for (const std::string& warning : reply.warnings()) text += warning + '\n';
  std::vector<std::string> counts;
  if (reply.target_count() > 0) counts.push_back(fmt::format("{} targets", reply.target_count()));
  if (const int missions = reply.mission_count(); missions > 0)
    counts.push_back(fmt::format("{} mission{}", missions, missions == 1 ? "" : "s"));
  return fmt::format("{}Reloaded: {}.\n", text, list_or(counts, "0 targets"));
}

}  // namespace packraid::cli
