#include "services/transport/datagram/internal/udp_socket.hpp"

#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "services/common/address.hpp"
#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "sim/core/try.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::services {

union SocketAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

/// What a message's header points to.
struct MessageParts {
  SocketAddress address;
  iovec bytes;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control;
};

namespace {

/// What a datagram counts for against a socket's buffer with most network cards, however short it is.
constexpr int kernel_bytes_per_datagram = 2304;

IpBytes ip_bytes(const in_addr& v4) {
  IpBytes ip = mapped_ipv4_prefix;
  std::memcpy(&ip[ipv4_offset], &v4, sizeof v4);
  return ip;
}

IpBytes ip_bytes(const in6_addr& v6) { return std::bit_cast<IpBytes>(v6); }

in_addr ipv4_in(const IpBytes& ip) {
  in_addr v4{};
  std::memcpy(&v4, &ip[ipv4_offset], sizeof v4);
  return v4;
}

template <class Info>
Info control_data(const cmsghdr& control) {
  Info info{};
  std::memcpy(&info, CMSG_DATA(&control), sizeof info);
  return info;
}

template <class Info>
void set_control(msghdr& header, MessageParts& parts, int level, int type, const Info& info) {
  parts.control = {};
  header.msg_control = parts.control.data();
  header.msg_controllen = CMSG_SPACE(sizeof info);
  auto* control = reinterpret_cast<cmsghdr*>(parts.control.data());
  control->cmsg_len = CMSG_LEN(sizeof info);
  control->cmsg_level = level;
  control->cmsg_type = type;
  std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

UdpPath path_of(const msghdr& header, const SocketAddress& from) {
  const cmsghdr* control = CMSG_FIRSTHDR(&header);
  if (from.any.sa_family == AF_INET) {
    return {{ip_bytes(from.v4.sin_addr), 0, ntohs(from.v4.sin_port)},
            control != nullptr ? ip_bytes(control_data<in_pktinfo>(*control).ipi_addr) : IpBytes()};
  }
  return {{ip_bytes(from.v6.sin6_addr), from.v6.sin6_scope_id, ntohs(from.v6.sin6_port)},
          control != nullptr ? ip_bytes(control_data<in6_pktinfo>(*control).ipi6_addr) : IpBytes()};
}

/// A client, and any NAT before it, takes answers only from the address that it dialled.
msghdr header_for(const Datagram& datagram, MessageParts& parts, bool is_ipv6, bool names_source) {
  const auto& [client, dialled] = datagram.path;
  parts.bytes = {const_cast<char*>(datagram.bytes.data()), datagram.bytes.size()};
  msghdr header{.msg_name = &parts.address, .msg_iov = &parts.bytes, .msg_iovlen = 1};
  if (is_ipv6) {
    parts.address.v6 = {AF_INET6, htons(client.port), 0, std::bit_cast<in6_addr>(client.ip), client.scope};
    header.msg_namelen = sizeof(sockaddr_in6);
    if (names_source)
      set_control(header, parts, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{std::bit_cast<in6_addr>(dialled)});
  } else {
    parts.address.v4 = {AF_INET, htons(client.port), ipv4_in(client.ip)};
    header.msg_namelen = sizeof(sockaddr_in);
    if (names_source) set_control(header, parts, IPPROTO_IP, IP_PKTINFO, in_pktinfo{0, ipv4_in(dialled)});
  }
  return header;
}

bool set_udp_option(int descriptor, int level, int name, int value) {
  return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
}

/// Null with errno set, if it cannot.
std::unique_ptr<UdpSocket> bind_udp(const addrinfo& address, bool is_wildcard, int buffer_bytes) {
  const int descriptor = socket(address.ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return nullptr;
  const bool is_ipv6 = address.ai_family == AF_INET6;
  auto bound = std::make_unique<UdpSocket>(descriptor, is_ipv6, is_wildcard);
  set_udp_option(descriptor, SOL_SOCKET, SO_RCVBUF, buffer_bytes);
  set_udp_option(descriptor, SOL_SOCKET, SO_SNDBUF, buffer_bytes);
  if (is_ipv6) set_udp_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  const bool is_ready =
      !is_wildcard || (is_ipv6 ? set_udp_option(descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1)
                               : set_udp_option(descriptor, IPPROTO_IP, IP_PKTINFO, 1));
  if (is_ready && bind(descriptor, address.ai_addr, address.ai_addrlen) == 0) return bound;
  const int cause = errno;
  bound.reset();
  errno = cause;
  return nullptr;
}

Result<std::unique_ptr<UdpSocket>> bind_udp_host(const HostAndPort& wanted, bool is_wildcard,
                                                 int buffer_bytes) {
  const addrinfo hints{.ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  const int failed = getaddrinfo(wanted.host.c_str(), std::to_string(wanted.port).c_str(), &hints, &first);
  if (failed != 0) return fail("CANNOT_LISTEN", "{}", gai_strerror(failed));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  int cause = 0;
  for (const addrinfo* address = first; address != nullptr && cause != EADDRINUSE;
       address = address->ai_next) {
    if (std::unique_ptr<UdpSocket> bound = bind_udp(*address, is_wildcard, buffer_bytes)) return bound;
    cause = errno;
  }
  return fail("CANNOT_LISTEN", "{}", std::strerror(cause));
}

}  // namespace

struct UdpSocket::Reader::Buffers {
  std::array<mmsghdr, batch_size> headers{};
  std::array<MessageParts, batch_size> parts{};
  std::array<std::array<char, wire::max_received_datagram_bytes>, batch_size> bytes{};
  std::array<Datagram, batch_size> datagrams;

  void prepare(std::size_t i) {
    parts[i].bytes = {bytes[i].data(), bytes[i].size()};
    headers[i].msg_hdr = {.msg_name = &parts[i].address,
                          .msg_namelen = sizeof(SocketAddress),
                          .msg_iov = &parts[i].bytes,
                          .msg_iovlen = 1,
                          .msg_control = parts[i].control.data(),
                          .msg_controllen = parts[i].control.size()};
  }
};

UdpSocket::Reader::Reader() : buffers_(std::make_unique<Buffers>()) {
  for (std::size_t i = 0; i < batch_size; ++i) buffers_->prepare(i);
}

UdpSocket::Reader::~Reader() = default;

std::span<const Datagram> UdpSocket::Reader::read(const UdpSocket& socket) {
  Buffers& all = *buffers_;
  const int count = recvmmsg(socket.descriptor_, all.headers.data(), batch_size, 0, nullptr);
  if (count <= 0) return {};
  std::size_t total_bytes = 0;
  for (int i = 0; i < count; ++i) {
    const auto& [header, size] = all.headers[i];
    all.datagrams[i] = {path_of(header, all.parts[i].address),
                        {all.bytes[i].data(), (header.msg_flags & MSG_TRUNC) != 0 ? 0 : size}};
    total_bytes += size;
    all.prepare(i);
  }
  datagram_metrics().datagrams_in.Increment(count);
  datagram_metrics().bytes_in.Increment(total_bytes);
  return std::span(all.datagrams).first(count);
}

Result<std::unique_ptr<UdpSocket>> UdpSocket::bind(const std::string& address, int buffer_bytes) {
  const HostAndPort wanted = TRY(split_address(address));
  const bool is_wildcard = wanted.host == "0.0.0.0" || wanted.host == "::";
  auto bound = bind_udp_host({is_wildcard ? "::" : wanted.host, wanted.port}, is_wildcard, buffer_bytes);
  if (!bound && is_wildcard) bound = bind_udp_host({"0.0.0.0", wanted.port}, true, buffer_bytes);
  if (bound) return bound;
  return reworded(bound.error(), "cannot listen for datagrams on UDP {}: {}", in_quotes(address),
                  bound.error().message);
}

UdpSocket::~UdpSocket() { close(descriptor_); }

std::string UdpSocket::address() const {
  SocketAddress bound{};
  socklen_t size = sizeof bound;
  getsockname(descriptor_, &bound.any, &size);
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(&bound.any, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return is_ipv6_ ? fmt::format("[{}]:{}", host.data(), ntohs(bound.v6.sin6_port))
                  : fmt::format("{}:{}", host.data(), ntohs(bound.v4.sin_port));
}

std::size_t UdpSocket::send(const DatagramList& datagrams) const {
  std::array<mmsghdr, batch_size> headers;
  std::array<MessageParts, batch_size> parts;
  std::size_t done = 0;
  while (done < datagrams.size()) {
    const std::size_t count = std::min(batch_size, datagrams.size() - done);
    for (std::size_t i = 0; i < count; ++i)
      headers[i] = {header_for(datagrams[done + i], parts[i], is_ipv6_, is_wildcard_)};
    const int sent = sendmmsg(descriptor_, headers.data(), count, 0);
    if (sent < 0 && errno == EAGAIN) break;
    if (sent <= 0) {  // The first has no route, or a firewall stopped it.
      datagram_metrics().send_failed.Increment();
      ++done;
      continue;
    }
    std::size_t total_bytes = 0;
    for (int i = 0; i < sent; ++i) total_bytes += headers[i].msg_len;
    datagram_metrics().datagrams_out.Increment(sent);
    datagram_metrics().bytes_out.Increment(total_bytes);
    done += sent;
  }
  return done;
}

std::size_t UdpSocket::receive_capacity() const {
  int bytes = 0;
  socklen_t size = sizeof bytes;
  getsockopt(descriptor_, SOL_SOCKET, SO_RCVBUF, &bytes, &size);
  return bytes / kernel_bytes_per_datagram;
}

std::uint32_t UdpSocket::overflow_count() const {
  std::array<std::uint32_t, SK_MEMINFO_VARS> memory{};
  socklen_t size = sizeof memory;
  getsockopt(descriptor_, SOL_SOCKET, SO_MEMINFO, memory.data(), &size);
  return memory[SK_MEMINFO_DROPS];
}

}  // namespace packraid::services
