#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "sim/core/result.hpp"

namespace packraid::services {

/// The names that a Fleet must declare. docs/agones.md explains each.
namespace fleet_names {
inline constexpr const char* counter = "sessions";
inline constexpr const char* accepting_label = "packraid/accepting";
inline constexpr const char* grpc_port = "grpc";
inline constexpr const char* web_port = "web";
inline constexpr const char* datagram_port = "datagram";
}  // namespace fleet_names

struct AgonesCounter {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
};

/// A host's own GameServer, as Kubernetes has it.
struct GameServer {
  enum class State : std::uint8_t { starting, ready, allocated, being_deleted, other };

  std::string name;
  State state = State::starting;
  std::string address;  ///< Its node's. Empty until it has been scheduled.
  std::map<std::string, int> ports;
  std::optional<AgonesCounter> counter;
  std::optional<bool> accepting;  ///< False once its Fleet wants it gone. Empty if it has no such label.
  std::string last_allocated;     ///< Changes with every allocation.
};

/// Fails with BAD_SETTINGS if its Fleet does not declare what every host needs.
Status check_declarations(const GameServer& game_server);
/// The same for one of the ports that a host may do without.
Status check_port(const GameServer& game_server, const char* name);

/// Fails with BAD_SETTINGS unless it gives a DNS name once {ip} and {gameserver} are filled in.
Status check_host_name_pattern(const std::string& pattern);

/// HOST:PORT at which players reach one of its ports. With no pattern, the host is its node's address.
std::string public_address(const GameServer& game_server, const std::string& port_name,
                           const std::string& host_name_pattern);

/// With brackets around an IPv6 address.
std::string host_and_port(const std::string& host, int port);

}  // namespace packraid::services
