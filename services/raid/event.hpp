#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "packraid/v1/raid.pb.h"
#include "services/raid/run.hpp"
#include "sim/raid/offers.hpp"
#include "sim/raid/raid.hpp"

namespace packraid::services {

/// The numbers are stored, so a new kind takes a new one. They stay below 64, for `ChangedHideouts`.
enum class EventKind : std::uint8_t {
  hideout_created = 10,
  roster_changed = 11,
  loot_claimed = 12,
  loot_taken = 13,
  raid_dispatched = 14,
  phase_changed = 15,
  encounter_pending = 16,
  backup_sent = 17,
  backup_arrived = 18,
  encounter_resolved = 19,
  backup_returned = 20,
  raid_completed = 21,
  encounter_live = 22,
  window_resumed = 23,
  loot_granted = 24,
  offer_purchased = 25,
  stage_rewarded = 26,
  session_completed = 27,
};

/// An entry of the log, in the game's own terms.
struct LoggedEvent {
  EventKind kind = EventKind::hideout_created;
  Millis at{};
  std::vector<raid::Raccoon> raccoons;  ///< For a change to the roster.
  raid::Loot loot;                      ///< What was claimed, taken, granted or paid.
  /// Just after the event, with its rolls, so that a repair can rebuild it from the log.
  std::optional<raid::Raid> raid;
  int wave = 0;
  raid::Loot overflow;  ///< The part of `loot` that did not fit in the store.
  /// Its price and raccoons are also in the events before it, and count there.
  std::optional<raid::Purchase> purchase;
  std::optional<RewardedStage> rewarded;
  std::optional<RunState> run;  ///< With its result.
};

/// For a step that `raid` has just taken.
LoggedEvent event_of(raid::Raid raid, const raid::Transition& step);

/// The run that a reward or a result is of.
std::optional<RunId> run_of(const LoggedEvent& event);

/// As clients see it, without its hideout and cursor.
v1::RaidEvent to_message(const LoggedEvent& event);
v1::RunResult to_message(const RunState& run);

}  // namespace packraid::services
