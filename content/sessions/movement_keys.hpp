#pragma once

#include "content/files/toml.hpp"
#include "content/sessions/fields.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// Reads the table `movement` of `root`, if there is one.
void read_movement(const Table& root, session::Rules& rules);
/// Warns of values in that table that do not suit the player. They are no errors, since a setup that only
/// resizes the player must go on loading.
void warn_of_unusable_moves(const Table& root, const session::PlayerRules& player);

/// Reads the keys of an enemy type that say where it can go. None is required.
void read_traversal(const Fields& in, pack::Traversal& traversal);

}  // namespace packraid::content
