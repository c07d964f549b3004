#pragma once

#include "content/files/toml.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// `[buttons.NAME]`, `[kinds.NAME]`, `[fields.NAME]` and `[cues.NAME]`. New names come after those that are
/// declared already, in the order of their lines. The others are changed key by key.
void read_declarations(const Table& root, session::Rules& rules);

}  // namespace packraid::content
