#pragma once

#include <netinet/in.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace packraid::testing {

/// A UDP socket on IPv4's loopback, which never blocks.
class LoopbackSocket {
 public:
  struct Arrival {
    std::string bytes;
    std::uint16_t from_port;
  };

  explicit LoopbackSocket(const char* ip = "127.0.0.1");
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;
  ~LoopbackSocket();

  std::uint16_t port() const { return port_; }
  /// To 127.0.0.1.
  void send(std::string_view datagram, std::uint16_t to_port) const;
  std::optional<Arrival> receive() const;

 private:
  int descriptor_;
  std::uint16_t port_;
};

/// Stands between one client and a server, as a NAT does. It has no thread: call `pump`.
class UdpRelay {
 public:
  /// Whether to pass a datagram on.
  using Filter = std::function<bool(const std::string&)>;

  explicit UdpRelay(std::uint16_t server_port) : server_port_(server_port) {}

  std::uint16_t port() const { return front_.port(); }
  void pump();
  /// The server sees the client at another port from now on. Without this it sees all its sockets at one.
  void change_source_port() { back_.emplace(); }
  /// As if the other end had sent it.
  void inject_up(std::string_view datagram) const { back_->send(datagram, server_port_); }
  void inject_down(std::string_view datagram) const { front_.send(datagram, client_port_); }

  Filter passes_up;
  Filter passes_down;
  // All that each end has sent.
  std::vector<std::string> sent_up;
  std::vector<std::string> sent_down;

 private:
  const std::uint16_t server_port_;
  std::uint16_t client_port_ = 0;
  LoopbackSocket front_;
  std::optional<LoopbackSocket> back_{std::in_place};
};

}  // namespace packraid::testing
