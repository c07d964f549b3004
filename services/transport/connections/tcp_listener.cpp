#include "services/transport/connections/tcp_listener.hpp"

#include <linux/tcp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>
#include <set>

#include "services/common/address.hpp"
#include "services/common/logging.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/time.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

constexpr Millis search_for_closed_interval{1000};
constexpr Millis pause_after_failed_accept{100};
constexpr Millis pause_while_backed_up{1};

void set_socket_flag(int descriptor, int level, int name, int value) {
  setsockopt(descriptor, level, name, &value, sizeof value);
}

/// It is at the same place in an IPv6 address.
in_port_t& port_in(sockaddr& address) { return reinterpret_cast<sockaddr_in&>(address).sin_port; }

/// The descriptor, or -1 with errno set. `address` gets the port that was bound.
int listen_on(addrinfo& address) {
  const int descriptor = socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return -1;
  set_socket_flag(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
  set_socket_flag(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);  // Connections inherit it.
  if (address.ai_family == AF_INET6) set_socket_flag(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(descriptor, address.ai_addr, address.ai_addrlen) == 0 && listen(descriptor, INT_MAX) == 0 &&
      getsockname(descriptor, address.ai_addr, &address.ai_addrlen) == 0)
    return descriptor;
  const int cause = errno;
  close(descriptor);
  errno = cause;
  return -1;
}

Error cannot_listen(const char* cause) { return fail("CANNOT_LISTEN", "{}", cause); }

}  // namespace

Result<int> TcpListener::bind(const std::string& host, int port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int failed = getaddrinfo(host.c_str(), nullptr, &hints, &first); failed != 0)
    return cannot_listen(gai_strerror(failed));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);

  int cause = 0;
  std::set<std::string> seen;  // A hosts file may give an address twice.
  for (addrinfo* address = first; address != nullptr && cause != EADDRINUSE; address = address->ai_next) {
    if (!seen.emplace(reinterpret_cast<const char*>(address->ai_addr), address->ai_addrlen).second) continue;
    port_in(*address->ai_addr) = htons(port);
    if (const int descriptor = listen_on(*address); descriptor >= 0) {
      ports_.push_back({.fd = descriptor, .events = POLLIN});
      port = ntohs(port_in(*address->ai_addr));
    } else {
      cause = errno;
    }
  }
  if (!ports_.empty() && cause != EADDRINUSE) return port;
  stop();
  return cannot_listen(std::strerror(cause));
}

Result<std::string> TcpListener::bind_address(const std::string& address) {
  constexpr std::string_view scheme = "dns:///";  // gRPC's own servers take a client's way of writing it.
  const HostAndPort wanted =
      TRY(split_address(address.substr(address.starts_with(scheme) ? scheme.size() : 0)));
  const bool is_wildcard = wanted.host == "0.0.0.0" || wanted.host == "::";
  Result<int> port = bind(is_wildcard ? "::" : wanted.host, wanted.port);
  if (!port && is_wildcard) port = bind("0.0.0.0", wanted.port);
  if (port) return with_port(address, *port);
  return reworded(port.error(), "cannot listen on {}: {}", in_quotes(address), port.error().message);
}

void TcpListener::start(Serve serve) {
  thread_ = std::jthread([this, serve = std::move(serve)](const std::stop_token& stop) { run(stop, serve); });
}

void TcpListener::stop() {
  thread_.request_stop();
  for (const pollfd& port : ports_) shutdown(port.fd, SHUT_RDWR);  // It wakes the thread.
  if (thread_.joinable()) thread_.join();
  for (const pollfd& port : ports_) close(port.fd);
  ports_.clear();
}

std::shared_ptr<TcpConnection> TcpListener::find(const std::string& host, int port) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_peer_.find({host, port});
  return found != by_peer_.end() ? found->second : nullptr;
}

std::vector<std::shared_ptr<TcpConnection>> TcpListener::connections() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<TcpConnection>> all;
  all.reserve(by_peer_.size());
  for (const auto& [peer, connection] : by_peer_) all.push_back(connection);
  return all;
}

void TcpListener::run(const std::stop_token& stop, const Serve& serve) {
  auto next_search = std::chrono::steady_clock::now();
  while (!stop.stop_requested()) {
    if (limits_.is_backed_up()) {
      std::this_thread::sleep_for(pause_while_backed_up);
    } else if (poll(ports_.data(), ports_.size(), search_for_closed_interval.count()) > 0) {
      for (const pollfd& port : ports_) {
        if (port.revents == POLLIN) accept_one(port.fd, serve);
      }
    }
    if (const auto now = std::chrono::steady_clock::now(); now >= next_search) {
      forget_closed();
      next_search = now + search_for_closed_interval;
    }
  }
}

void TcpListener::accept_one(int port_descriptor, const Serve& serve) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  const int descriptor =
      accept4(port_descriptor, reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (descriptor < 0) {
    const int cause = errno;
    if (cause != EMFILE && cause != ENFILE && cause != ENOBUFS && cause != ENOMEM)
      return;  // The client left.
    static OncePerSecond line;
    if (line.is_due()) spdlog::error("cannot accept a connection: {}", std::strerror(cause));
    limits_.note_failed_accept();
    return std::this_thread::sleep_for(pause_after_failed_accept);
  }

  forget(descriptor);
  auto connection = std::make_shared<TcpConnection>(descriptor, peer);
  // One client port can reach two addresses of this machine, and a transport could not tell the two apart.
  if (const auto twin = find(connection->host(), connection->port()); twin && twin->is_open()) {
    close(descriptor);
    return;
  }
  by_descriptor_[descriptor] = connection;
  {
    const std::lock_guard lock(mutex_);
    by_peer_[{connection->host(), connection->port()}] = connection;
  }
  limits_.admit(connection);
  serve(descriptor, std::move(connection));
}

void TcpListener::forget(int descriptor) {
  const auto node = by_descriptor_.extract(descriptor);
  if (!node) return;
  const std::shared_ptr<TcpConnection>& connection = node.mapped();
  limits_.forget(*connection);
  const std::lock_guard lock(mutex_);
  const auto found = by_peer_.find({connection->host(), connection->port()});
  if (found != by_peer_.end() && found->second == connection) by_peer_.erase(found);
}

void TcpListener::forget_closed() {
  std::vector<int> closed;
  for (const auto& [descriptor, connection] : by_descriptor_) {
    if (connection->was_cut_off()) connection->cut_off();
    if (!connection->is_open()) closed.push_back(descriptor);
  }
  for (const int descriptor : closed) forget(descriptor);
}

}  // namespace packraid::services
