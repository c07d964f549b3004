#include "netsim/load/tcp_meter.hpp"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <filesystem>
#include <string>

#include "sim/core/fail.hpp"

namespace packraid::netsim {
namespace {

template <class Value>
bool read_option(int socket, int level, int name, Value& value) {
  socklen_t size = sizeof value;
  return getsockopt(socket, level, name, &value, &size) == 0;
}

}  // namespace

Result<TcpBytes> TcpMeter::read() {
  std::error_code error;
  const std::filesystem::directory_iterator descriptors("/proc/self/fd", error);
  if (error) return fail("NO_PROC", "counting TCP's bytes needs /proc/self/fd: {}", error.message());
  std::map<std::uint64_t, TcpBytes> open;
  for (const auto& entry : descriptors) {
    const int socket = std::stoi(entry.path().filename());
    tcp_info info{};
    std::uint64_t cookie = 0;
    if (!read_option(socket, IPPROTO_TCP, TCP_INFO, info) ||
        !read_option(socket, SOL_SOCKET, SO_COOKIE, cookie))
      continue;
    const TcpBytes now{info.tcpi_bytes_received, info.tcpi_bytes_acked};
    if (!open.emplace(cookie, now).second) continue;
    const TcpBytes before = open_[cookie];
    total_.down += now.down - before.down;
    total_.up += now.up - before.up;
  }
  open_ = std::move(open);
  return total_;
}

}  // namespace packraid::netsim
