#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "services/raid/audit.hpp"
#include "sim/raid/loot.hpp"

namespace packraid::services {

/// What was done about one damaged record.
struct RepairAction {
  enum class Kind : std::uint8_t {
    rebuilt,      ///< From the log, as it was.
    ended_early,  ///< A raid was completed at once, with its loot and no more losses; or a run, as lost.
    lost,         ///< Nothing could stand in for it.
  };

  persistence::RecordKey key;
  Kind kind = Kind::lost;
  std::vector<raid::Raccoon> freed;
  raid::Loot loot;  ///< Made claimable.
};

struct RepairReport {
  std::vector<RepairAction> actions;
  LedgerSummary after;  ///< Its faults are those that only a restore can mend.
};

/// Deals with every fault that an audit finds, as far as it can. Each record that it replaces is archived
/// first. A second run changes nothing.
RepairReport repair_tables(persistence::Tables& tables);

/// The same, in one transaction, for a data folder that no server is using.
Result<RepairReport> repair_ledger(const std::filesystem::path& data);

}  // namespace packraid::services
