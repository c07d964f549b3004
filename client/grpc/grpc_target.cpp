#include "client/grpc/grpc_target.hpp"

#include <algorithm>
#include <charconv>

namespace packraid::client {
namespace {

constexpr std::uint16_t grpc_default_port = 443;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr == &text[i + 2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

std::optional<GrpcTarget> split_target(std::string_view text) {
  std::string_view host = text;
  std::string_view port;
  if (const std::size_t bracket = text.find(']');
      text.starts_with('[') && bracket != std::string_view::npos) {
    host = text.substr(1, bracket - 1);
    port = text.substr(std::min(bracket + 2, text.size()));
  } else if (std::ranges::count(text, ':') == 1) {
    host = text.substr(0, text.find(':'));
    port = text.substr(host.size() + 1);
  }
  if (host.empty() || host.find('/') != std::string_view::npos) return std::nullopt;
  GrpcTarget target{std::string(host), grpc_default_port};
  if (port.empty()) return target;
  const auto [end, failed] = std::from_chars(port.data(), port.data() + port.size(), target.port);
  if (failed != std::errc() || end != port.data() + port.size()) return std::nullopt;
  return target;
}

}  // namespace

std::optional<GrpcTarget> parse_grpc_target(std::string_view address) {
  const std::string_view scheme = address.substr(0, address.find(':'));
  if (scheme == address) return split_target(address);
  if (scheme == "unix" || scheme == "unix-abstract" || scheme == "vsock") return std::nullopt;
  if (scheme != "dns" && scheme != "ipv4" && scheme != "ipv6") return split_target(address);
  std::string_view rest = address.substr(scheme.size() + 1);
  rest.remove_prefix(rest.rfind('/') + 1);  // The DNS server to ask, if any, is before it.
  return split_target(percent_decoded(rest.substr(0, rest.find(','))));
}

}  // namespace packraid::client
