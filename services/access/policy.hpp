#pragma once

#include <cstdint>
#include <string>

#include "services/common/router.hpp"

namespace packraid::services {

enum class CallKind : std::uint8_t {
  unary,
  stream,  ///< Ended when its token lapses.
  seat,    ///< Its token is checked as it opens, so that nobody is thrown out of a game.
};

/// Who may make one call, as its option `call_policy` in the proto states.
struct Policy {
  std::string method;  ///< "RaidService/GetRaid"
  unsigned roles = 0;  ///< Bit N stands for Role N. With `unchecked`, no token is asked for.
  CallKind kind = CallKind::unary;
  bool has_owner = false;  ///< A player must name its own hideout. The router checks that as it reads.

  bool admits(Role role) const { return (roles >> static_cast<unsigned>(role) & 1U) != 0; }
};

/// Fails, naming the call, if the option is missing or leaves a doubt.
Result<Policy> declared_policy(const google::protobuf::MethodDescriptor& call);

/// The same for one of a router's calls. It also fails if no proto declares the call, or if its owner field
/// would go unchecked.
Result<Policy> policy_for(const Router& router, const std::string& route);

}  // namespace packraid::services
