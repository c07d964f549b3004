#pragma once

#include "cli/command.hpp"

namespace packraid::cli {

/// Adds `offers` and `buy` to the `hideout` command.
void add_offer_commands(const Command& hideout);

}  // namespace packraid::cli
