#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "services/raid/records.hpp"

namespace packraid::services {

/// A raid as its latest readable event holds it.
struct LoggedRaid {
  raid::Raid raid;
  std::int64_t event = 0;
};

/// What the log still tells of one hideout.
struct LogReplay {
  /// Only if the log has the hideout's creation, and every event of it since can be read.
  std::optional<raid::Hideout> hideout;
  std::map<raid::RaidId, LoggedRaid> raids;  ///< Those that were asked for.
  std::map<raid::RaccoonId, raid::Raccoon> departed;
};

LogReplay replay_log(persistence::Tables& tables, const std::string& hideout_id,
                     const std::set<raid::RaidId>& wanted_raids);

/// A run as its result holds it or, if the log has none, as far as its rewards tell.
struct LoggedRun {
  RunState run;
  std::int64_t completed_event = 0;
};

/// Reads the whole log. A run that it says nothing of is left out.
std::map<RecordKey, LoggedRun> replay_runs(persistence::Tables& tables, const std::set<RecordKey>& wanted);

}  // namespace packraid::services
