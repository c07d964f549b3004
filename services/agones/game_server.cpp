#include "services/agones/game_server.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

std::string fill_host_name(std::string pattern, const GameServer& game_server) {
  std::string ip = game_server.address;
  std::ranges::replace_if(ip, [](char c) { return c == '.' || c == ':'; }, '-');
  boost::replace_all(pattern, "{ip}", ip);
  boost::replace_all(pattern, "{gameserver}", game_server.name);
  return pattern;
}

Status undeclared(const GameServer& game_server, const char* what, const char* name) {
  return fail("BAD_SETTINGS", "the GameServer {} has no {} {}; declare it in the Fleet's template",
              in_quotes(game_server.name), what, in_quotes(name));
}

}  // namespace

Status check_declarations(const GameServer& game_server) {
  if (!game_server.counter) return undeclared(game_server, "counter", fleet_names::counter);
  if (!game_server.accepting) return undeclared(game_server, "label", fleet_names::accepting_label);
  return check_port(game_server, fleet_names::grpc_port);
}

Status check_port(const GameServer& game_server, const char* name) {
  return game_server.ports.contains(name) ? Status() : undeclared(game_server, "port", name);
}

Status check_host_name_pattern(const std::string& pattern) {
  const std::string example = lower_case(fill_host_name(pattern, {.name = "a", .address = "a"}));
  if (example.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string::npos) return {};
  return fail(
      "BAD_SETTINGS",
      "agones-host-name {} is not a DNS name, with no port, in which {{ip}} and {{gameserver}} may stand",
      in_quotes(pattern));
}

std::string public_address(const GameServer& game_server, const std::string& port_name,
                           const std::string& host_name_pattern) {
  return host_and_port(
      host_name_pattern.empty() ? game_server.address : fill_host_name(host_name_pattern, game_server),
      game_server.ports.at(port_name));
}

std::string host_and_port(const std::string& host, int port) {
  if (host.find(':') == std::string::npos) return fmt::format("{}:{}", host, port);
  return fmt::format("[{}]:{}", host, port);
}

}  // namespace packraid::services
