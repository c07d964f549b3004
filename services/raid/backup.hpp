#pragma once

#include <filesystem>

#include "services/raid/audit.hpp"

namespace packraid::services {

/// Copies the ledger of a data folder, whose server may be running, to a new file. The file appears only once
/// it is whole, audited and on disk. Damaged records are copied as they are, and the copy lists them as set
/// aside.
Result<LedgerSummary> back_up_ledger(const std::filesystem::path& data, const std::filesystem::path& backup);

/// Fails with LEDGER_LOST where a data folder once had a ledger, rather than let a new game start unnoticed.
Status check_ledger_is_not_lost(const std::filesystem::path& data);

struct Restored {
  LedgerSummary summary;
  std::filesystem::path replaced;  ///< Where the folder's own ledger went. Empty if it had none.
};

/// Makes a backup the ledger of a data folder that no server is using. Cursors given out before are refused
/// afterwards, so clients read their state again. A backup with a fault that it does not list has been
/// damaged since it was made: it is refused, and nothing changes.
Result<Restored> restore_ledger(const std::filesystem::path& backup, const std::filesystem::path& data);

}  // namespace packraid::services
