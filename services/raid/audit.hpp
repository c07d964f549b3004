#pragma once

#include <cstdint>
#include <filesystem>

#include "sim/core/result.hpp"

namespace packraid::services {

/// What a sound ledger holds.
struct LedgerSummary {
  std::int64_t hideouts = 0;
  std::int64_t active_raids = 0;
  std::int64_t completed_raids = 0;
  std::int64_t last_event = 0;
};

/// Checks a ledger's pages, that every record can be read, that each raccoon is in one place and each raid
/// under way has its deadline, and that the log has no gap. It changes nothing, and may run beside a server.
/// Fails with LEDGER_DAMAGED and the first fault.
Result<LedgerSummary> audit_ledger(const std::filesystem::path& file);

}  // namespace packraid::services
