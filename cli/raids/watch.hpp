#pragma once

#include "cli/command.hpp"

namespace packraid::cli {

/// Adds `watch` to the `raid` command.
void add_raid_watch(const Command& raid);

}  // namespace packraid::cli
