// gRPC 1.51 answers each message of a stream with a packet that only reopens the flow-control window by that
// message's few bytes, and has no setting against it. Those packets and their acknowledgements are half of a
// game's. So a program that serves gRPC has its own `sendmsg`, which gRPC calls in place of the C library's.
// It asks the kernel to keep such a write for the socket's next packet. The bytes and their order stay the
// same, and if no packet follows, the kernel sends them after about 200 ms. Under TLS nothing matches.

#include "services/transport/grpc/window_updates.hpp"

#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace packraid::services {
namespace {

constexpr std::size_t window_update_bytes = 13;
/// A length of 4, the frame's type, and no flags. The stream's number and the increment follow.
constexpr std::array<std::uint8_t, 5> window_update_start{0, 0, 4, 8, 0};
/// A window is 64 KiB or more.
constexpr std::uint32_t max_small_increment = 4096;

bool is_small_window_update(const std::uint8_t* frame) {
  std::uint32_t increment = 0;
  std::memcpy(&increment, frame + window_update_bytes - sizeof increment, sizeof increment);
  return std::equal(window_update_start.begin(), window_update_start.end(), frame) &&
         ntohl(increment) <= max_small_increment;
}

}  // namespace

bool is_only_small_window_updates(std::span<const iovec> pieces) {
  std::array<std::uint8_t, 2 * window_update_bytes> bytes{};  // The stream's and the connection's.
  std::size_t size = 0;
  for (const iovec& piece : pieces) {
    if (piece.iov_len > bytes.size() - size) return false;
    std::copy_n(static_cast<const std::uint8_t*>(piece.iov_base), piece.iov_len, bytes.data() + size);
    size += piece.iov_len;
  }
  if (size == 0 || size % window_update_bytes != 0) return false;
  return is_small_window_update(bytes.data()) && is_small_window_update(&bytes[size - window_update_bytes]);
}

}  // namespace packraid::services

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" ssize_t sendmsg(int descriptor, const msghdr* message, int flags) {
  static const auto next = reinterpret_cast<decltype(&sendmsg)>(dlsym(RTLD_NEXT, "sendmsg"));
  const bool can_wait = message->msg_name == nullptr && packraid::services::is_only_small_window_updates(
                                                            {message->msg_iov, message->msg_iovlen});
  return next(descriptor, message, can_wait ? flags | MSG_MORE : flags);
}
