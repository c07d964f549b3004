#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/time.hpp"
#include "sim/raid/loot.hpp"

// What the ledger knows of a co-op run. The comments of raid.proto explain the fields.
namespace packraid::services {

/// In real time: how long a run waits for a session service that has gone silent.
constexpr Millis run_lease{20'000};

struct RunId {
  std::string session_id;
  std::uint32_t epoch = 0;

  friend auto operator<=>(const RunId&, const RunId&) = default;
};

/// The numbers are stored, and are those of the API.
enum class RunOutcome : std::uint8_t { under_way = 0, victory = 1, defeat = 2, abandoned = 3, lost = 4 };

struct RunPlayer {
  std::string id;  ///< Empty for one who cannot be paid.
  std::string name;
  raid::Loot paid;
  int items = 0;
  int kills = 0;
  int damage_dealt = 0;
  int damage_taken = 0;
  int downs = 0;
  int revives = 0;
  bool left = false;
  bool kicked = false;
  bool absent = false;
};

struct RunState {
  RunId id;
  std::string mission_id;
  std::string difficulty;
  std::string raid_id;
  RunOutcome outcome = RunOutcome::under_way;
  int stages_cleared = 0;  ///< Each of them has been paid.
  int stage_count = 0;
  Millis duration{};
  Millis completed_at{};
  std::vector<RunPlayer> players;
  Millis lease_ends_at{};

  bool is_over() const { return outcome != RunOutcome::under_way; }
  /// Null if the run has no such player.
  RunPlayer* find(const std::string& player_id);
};

/// What a reward was paid for, and where it went.
struct RewardedStage {
  RunId run;
  int stage = 0;
  bool held = false;
};

void add_all(raid::Loot& sum, const raid::Loot& more);

}  // namespace packraid::services
