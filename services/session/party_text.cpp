#include "services/session/party_text.hpp"

#include "services/common/id_limit.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/raid/raccoon.hpp"

namespace packraid::services {

Status check_player_id(std::string_view id) {
  if (raid::is_name(id, max_id_bytes)) return {};
  return fail("BAD_ID", "player_id is {}; it must have 1 to {} bytes and no control characters",
              in_quotes(id), max_id_bytes);
}

}  // namespace packraid::services
