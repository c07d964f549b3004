#include "services/server/datagram_address.hpp"

#include "services/common/loopback.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

/// gRPC's addresses may be written as its clients write them.
std::string without_dns_scheme(const std::string& address) {
  constexpr std::string_view scheme = "dns:///";
  return address.starts_with(scheme) ? address.substr(scheme.size()) : address;
}

bool is_host_as_written(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']'))
    return host.size() > 2 && lower_case(host).find_first_not_of("0123456789abcdef:.", 1) == host.size() - 1;
  const bool is_a_port = !host.empty() && host.find_first_not_of("0123456789") == std::string_view::npos;
  return !is_a_port &&
         lower_case(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._") == std::string::npos;
}

}  // namespace

Result<HostAndPort> split_advertised_datagram(const std::string& text) {
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  const std::string host = text.substr(0, colon);
  const Result<HostAndPort> port =
      split_address("host" + (colon == std::string::npos ? ":0" : text.substr(colon)));
  if (is_host_as_written(host) && port && (port->port != 0 || colon == std::string::npos))
    return HostAndPort{host.starts_with('[') ? host.substr(1, host.size() - 2) : host, port->port};
  return fail(
      "BAD_ADDRESS",
      "advertise-datagram {} is not HOST, :PORT or HOST:PORT, such as play.example.com:7400, with an IPv6 "
      "address in brackets and a port from 1 to 65535",
      in_quotes(text));
}

Result<OfferedAddress> offered_address(const PortAddresses& datagram, const PortAddresses& grpc) {
  const HostAndPort advertised = TRY(split_advertised_datagram(datagram.advertised));
  const HostAndPort bound = TRY(split_address(without_dns_scheme(datagram.bound)));
  const std::string grpc_address = without_dns_scheme(grpc.advertised.empty() ? grpc.bound : grpc.advertised);
  const HostAndPort stream = TRY(split_address(grpc_address));

  OfferedAddress offered{advertised.host, advertised.port};
  // Two ports of one number are taken to be forwarded together.
  if (offered.port == 0)
    offered.port = bound.port == TRY(split_address(grpc.bound)).port ? stream.port : bound.port;
  offered.same_port_as_grpc = offered.port == stream.port;
  if (!offered.host.empty()) return offered;
  if (!grpc.advertised.empty()) {
    offered.host = stream.host;
  } else if (is_loopback(grpc_address) && is_loopback(datagram.bound) && stream.host != bound.host) {
    offered.host = bound.host;  // A stream to "localhost" may come by either family, and UDP has only one.
  }
  return offered;
}

Result<std::string> bind_beside_grpc(DtlsPort& port, const std::string& listen,
                                     const std::string& grpc_bound) {
  const std::string address = without_dns_scheme(listen);
  if (TRY(split_address(address)).port == 0) {
    const std::uint16_t grpc_port = TRY(split_address(grpc_bound)).port;
    if (Result<std::string> bound = port.bind(with_port(address, grpc_port))) return bound;
  }
  return port.bind(address);
}

}  // namespace packraid::services
