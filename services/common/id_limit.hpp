#pragma once

#include <cstddef>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::services {

/// The longest id that a client may make up: a `request_id`, a `hideout_id`, a `player_key` or a token's
/// subject. It is one limit because a player's subject is the id of its hideout.
constexpr std::size_t max_id_bytes = 128;

/// Refuses an id that a client made up, such as a `hideout_id`, if it is empty, too long or not printable.
/// Fails with BAD_ID.
Status check_id(std::string_view field, std::string_view id);

}  // namespace packraid::services
