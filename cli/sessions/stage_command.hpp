#pragma once

#include "cli/command.hpp"

namespace packraid::cli {

/// `packraid session stage`: what a client is served of one stage.
void add_session_stage(const Command& parent);

}  // namespace packraid::cli
