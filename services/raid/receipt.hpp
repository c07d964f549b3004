#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/raid/cursor.hpp"
#include "services/raid/run.hpp"
#include "sim/raid/offers.hpp"
#include "sim/raid/raid.hpp"

namespace packraid::services {

/// Enough to work out from a raid what it was like at an earlier time. See `raid::as_it_was`.
struct RaidMoment {
  raid::RaidId raid;
  raid::Phase phase = raid::Phase::complete;
  Millis at{};
};

/// What a change did, in the game's own terms. Its reply is made from this, the first time and at each retry.
struct Receipt {
  Cursor cursor;
  std::vector<raid::Raccoon> raccoons;
  raid::Loot moved;
  raid::LootStore store;
  std::int64_t capacity = 0;
  std::optional<raid::Raid> raid;
  /// Set if the change left the raid as it was. This is then stored in the raid's place, so that asking again
  /// and again costs a few bytes each time.
  std::optional<RaidMoment> unchanged;
  std::optional<raid::Purchase> purchase;
  // Of a run's report. That has no request id, so these are never stored.
  int stages_paid = 0;
  RunOutcome run_outcome = RunOutcome::under_way;
};

/// What a request asked for and how it ended, kept so that a retry gets the same answer.
struct StoredRequest {
  std::string digest;
  Result<Receipt> outcome;
};

/// Of a request's arguments. They are not kept themselves, or one player's refused requests could fill the
/// disk.
std::string digest_of(std::string_view arguments);

}  // namespace packraid::services
