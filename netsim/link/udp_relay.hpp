#pragma once

#include <array>
#include <boost/asio/ip/udp.hpp>
#include <map>
#include <memory>

#include "netsim/link/path.hpp"

namespace packraid::netsim {

/// The UDP half of the proxy link, for one peer. Like a router, it gives each client a port of its own
/// towards the server. Use it on the thread that runs its socket.
class UdpRelay {
 public:
  using Socket = boost::asio::ip::udp::socket;
  using Endpoint = boost::asio::ip::udp::endpoint;

  /// `front` is bound to where clients send. `path` and `meter` must outlive the relay.
  UdpRelay(Socket front, Path& path, Meter& meter);
  UdpRelay(const UdpRelay&) = delete;
  UdpRelay& operator=(const UdpRelay&) = delete;

  /// Where the datagrams of new clients go. Call it before the socket runs.
  void set_server(const Endpoint& server) { server_ = server; }

 private:
  class Conversation;

  void listen();
  /// Null if no socket can be had for it.
  Conversation* conversation_with(const Endpoint& client, Micros now);
  void forget_idle_clients(Micros now);

  Socket front_;
  Endpoint server_;
  Path& path_;
  Meter& meter_;
  std::map<Endpoint, std::shared_ptr<Conversation>> conversations_;
  std::array<char, 65'536> buffer_{};
};

}  // namespace packraid::netsim
