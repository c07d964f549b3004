#pragma once

#include "content/files/toml.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// Warns of each enemy type that cannot hit a player, unless it could not for the same reason under the rules
/// `before` this file. These are no errors: a harmless enemy may be wanted, as a target or in a test.
void warn_of_harmless_enemies(const Table& root, const session::Rules& rules, const session::Rules& before);

}  // namespace packraid::content
