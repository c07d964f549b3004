#pragma once

#include <string>

#include "services/common/caller.hpp"

namespace packraid::services {

/// What a caller's limits are counted under: its token's role and subject or, with no token, its address.
inline std::string account_name(const Caller& caller) {
  return static_cast<char>(caller.role) + (caller.role == Role::unchecked ? caller.address : caller.subject);
}

}  // namespace packraid::services
