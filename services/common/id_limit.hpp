#pragma once

#include <cstddef>

namespace packraid::services {

/// The longest id that a client may make up: a `request_id`, a `hideout_id`, a `player_key` or a token's
/// subject. It is one limit because a player's subject is the id of its hideout.
constexpr std::size_t max_id_bytes = 128;

}  // namespace packraid::services
