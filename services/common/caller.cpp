#include "services/common/caller.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

Status check_owner(const Caller& caller, std::string_view hideout_id) {
  if (caller.role != Role::player || caller.subject == hideout_id) return {};
  return fail("NOT_YOURS", "this player's token is for hideout {}, and not for {}", in_quotes(caller.subject),
              hideout_id.empty() ? "all hideouts" : in_quotes(hideout_id));
}

}  // namespace packraid::services
