#pragma once

#include "content/files/toml.hpp"
#include "content/sessions/fields.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// Reads the table `movement` of `root`, if there is one. The player's size must have been read.
void read_movement(const Table& root, session::Rules& rules);

/// Reads the keys of an enemy type that say where it can go. None is required.
void read_traversal(const Fields& in, pack::Traversal& traversal);

}  // namespace packraid::content
