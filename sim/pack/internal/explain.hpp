#pragma once

#include <cstddef>

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

Enemy view_of(const Roster& roster, std::size_t index, Ticks now);

/// Replaces `out` with the living, in the order of their ids.
void list_enemies(const Roster& roster, Ticks now, std::vector<Enemy>& out);

Explanation explain_member(const Roster& roster, std::size_t index, std::span<const Target> players,
                           Ticks now);

}  // namespace packraid::pack
