#pragma once

#include <cstdint>
#include <string_view>

#include "services/common/caller.hpp"

namespace packraid::services {

enum class CallKind : std::uint8_t {
  unary,
  stream,  ///< Ended when its token lapses.
  seat,    ///< Its token is checked as it opens, so that nobody is thrown out of a game.
};

/// Who may make one call. Whose hideout it names is checked as its request is read.
struct Policy {
  std::string_view method;  ///< "RaidService/GetRaid"
  unsigned roles = 0;       ///< Bit N stands for Role N. With `unchecked`, no token is asked for.
  CallKind kind = CallKind::unary;

  bool admits(Role role) const { return (roles >> static_cast<unsigned>(role) & 1U) != 0; }
};

/// For "/packraid.v1.RaidService/GetRaid" or the like. A call that has no policy admits nobody.
Policy policy_for(std::string_view route);

}  // namespace packraid::services
