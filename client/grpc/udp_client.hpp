#pragma once

#include <array>
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/grpc/connect.hpp"
#include "client/grpc/grpc_target.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::client {

/// A UDP socket to one server, which never blocks, not even to look up a name. Until the server has been
/// heard, it tries a name's addresses in turn. What cannot be sent is lost.
class UdpClient {
 public:
  /// `counts` may be null.
  UdpClient(const GrpcTarget& server, std::shared_ptr<DatagramBytes> counts);
  UdpClient(const UdpClient&) = delete;
  UdpClient& operator=(const UdpClient&) = delete;
  ~UdpClient();

  /// Takes the lookup's answer, or gives up an address that is silent. Call it until `receive` gives
  /// something.
  void keep_connecting();
  /// Negative while there is no address to send to.
  int descriptor() const { return descriptor_; }
  void send(std::string_view datagram);
  /// Good until the next call.
  std::optional<std::string_view> receive();

 private:
  using Addresses = std::vector<std::string>;  // The bytes of each one's `sockaddr`.

  void connect_to_next();

  const std::shared_ptr<DatagramBytes> counts_;
  std::future<Addresses> lookup_;
  Addresses addresses_;
  std::size_t tries_ = 0;
  std::chrono::steady_clock::time_point next_try_;
  bool has_heard_ = false;
  int descriptor_ = -1;
  std::array<char, wire::max_received_datagram_bytes> buffer_{};
};

}  // namespace packraid::client
