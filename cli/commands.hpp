#pragma once

#include "cli/command.hpp"

namespace packraid::cli {

/// Where `serve` listens and the client commands call, unless told otherwise.
constexpr const char* default_address = "127.0.0.1:7400";
constexpr const char* default_data_folder = "packraid-data";

// Running the services
void add_demo(const Command& program);
void add_serve(const Command& program);
void add_health(const Command& program);
void add_token(const Command& program);
void add_keys(const Command& program);
void add_ledger(const Command& program);

// Raids
void add_hideout(const Command& program);
void add_raid(const Command& program);
void add_explain(const Command& program);
void add_balance(const Command& program);
void add_check(const Command& program);

// Co-op sessions
void add_session(const Command& program);

// Content and levels
void add_level_commands(const Command& program);
void add_script(const Command& program);

// Testing over a lossy link
void add_cohort(const Command& program);
void add_netsim(const Command& program);
void add_lag(const Command& program);
void add_replay(const Command& program);

// Sizing a host
void add_load(const Command& program);

}  // namespace packraid::cli
