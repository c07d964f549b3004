#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::services {

enum class Role : std::uint8_t {
  player,
  backend,
  service,
  server_operator,
  unchecked,  ///< On a server that asks for no tokens, and in the calls that need none.
};

/// Who is calling. The transport fills in the first two members, and the gate the rest.
struct Caller {
  std::string address;  ///< Of the host, with no port.
  std::string authorization;
  Role role = Role::unchecked;
  std::string subject;  ///< A player's is the id of its hideout.

  /// The subject of a player; empty for the roles that act for anyone.
  std::string player() const { return role == Role::player ? subject : std::string(); }
};

}  // namespace packraid::services
