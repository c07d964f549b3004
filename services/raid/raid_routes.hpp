#pragma once

#include "services/common/router.hpp"
#include "services/raid/ledger_thread.hpp"

namespace packraid::services {

/// The path of a call of packraid.v1.RaidService.
std::string raid_route(std::string_view name);

/// Adds every call that goes to the ledger. `thread` must outlive the calls.
void add_ledger_routes(Router& router, LedgerThread& thread);

}  // namespace packraid::services
