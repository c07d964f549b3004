#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "services/transport/connections/connection_limits.hpp"

namespace packraid::services {

/// An accepted socket that a transport owns, and may close at any time without saying so. Its descriptor may
/// then come to stand for something else, so each use checks the inode.
class TcpConnection final : public ClientConnection {
 public:
  TcpConnection(int descriptor, const sockaddr_storage& peer);

  /// The client's IP address, as IPv4 if it is one.
  const std::string& host() const { return host_; }
  int port() const { return port_; }
  /// The host; for IPv6, its first 64 bits, since one subscriber has all the rest.
  const std::string& network() const override { return network_; }

  /// A call on it was let in on a token.
  void note_token() { has_shown_token_ = true; }
  bool has_shown_token() const { return has_shown_token_; }

  /// Has the kernel drop what arrives, which the client then sends again. False if it would not.
  bool pause();
  void resume();

  /// It does nothing while the process is out of descriptors, so the listener repeats it.
  void cut_off() override;
  bool was_cut_off() const { return was_cut_off_; }
  bool is_open() const override { return is_this_socket(descriptor_); }
  /// Since it opened. Once it has closed, empty or the last count.
  std::optional<std::int64_t> bytes_received() const;

 private:
  bool is_this_socket(int descriptor) const;
  /// Calls `use` with a descriptor that cannot change meanwhile. False if there is none, or `use` fails.
  bool with_socket(int (*use)(int descriptor)) const;

  const int descriptor_;
  const std::optional<ino_t> inode_;
  std::string host_;
  std::string network_;
  int port_ = 0;
  std::atomic<bool> has_shown_token_ = false;
  std::atomic<bool> was_cut_off_ = false;
  mutable std::atomic<std::int64_t> last_received_ = -1;
};

}  // namespace packraid::services
