#pragma once

#include <string_view>

#include "services/common/id_limit.hpp"
#include "wire/frames/party_text.hpp"

namespace packraid::services {

using wire::check_message_text;
using wire::check_player_name;

/// A player's id is that of its hideout, so it has the same rule. Fails with BAD_ID.
inline Status check_player_id(std::string_view id) { return check_id("player_id", id); }

}  // namespace packraid::services
