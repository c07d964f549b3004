#pragma once

#include "content/files/toml.hpp"
#include "sim/session/rules.hpp"

// Each reads its tables from a file's root. With `required`, every key without a default must be there.
namespace packraid::content {

/// `[player]`, `[cover]` and `[weapons.NAME]`.
void read_players(const Table& root, bool required, session::Rules& rules);

/// `[enemies.NAME]`. A new type needs all its keys, or a base.
void read_enemies(const Table& root, session::Rules& rules);

/// `[tactics]` and `[squads]`.
void read_tactics(const Table& root, bool required, session::Rules& rules);

}  // namespace packraid::content
