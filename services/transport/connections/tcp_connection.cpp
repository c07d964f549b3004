#include "services/transport/connections/tcp_connection.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/tcp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace packraid::services {
namespace {

std::optional<ino_t> socket_inode(int descriptor) {
  struct stat file{};
  if (fstat(descriptor, &file) != 0 || !S_ISSOCK(file.st_mode)) return std::nullopt;
  return file.st_ino;
}

std::string ip_text(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(family, address, text.data(), text.size());
  return text.data();
}

}  // namespace

TcpConnection::TcpConnection(int descriptor, const sockaddr_storage& peer)
    : descriptor_(descriptor), inode_(socket_inode(descriptor)) {
  if (peer.ss_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(peer);
    port_ = ntohs(v4.sin_port);
    network_ = host_ = ip_text(AF_INET, &v4.sin_addr);
    return;
  }
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(peer);
  port_ = ntohs(v6.sin6_port);
  in6_addr address = v6.sin6_addr;
  if (IN6_IS_ADDR_V4MAPPED(&address)) {
    network_ = host_ = ip_text(AF_INET, &address.s6_addr[12]);
    return;
  }
  host_ = ip_text(AF_INET6, &address);
  std::fill_n(&address.s6_addr[8], 8, 0);
  network_ = ip_text(AF_INET6, &address) + "/64";
}

bool TcpConnection::pause() {
  return with_socket([](int descriptor) {
    sock_filter keep_nothing{.code = BPF_RET | BPF_K};
    const sock_fprog filter{.len = 1, .filter = &keep_nothing};
    return setsockopt(descriptor, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
  });
}

void TcpConnection::resume() {
  const bool resumed = with_socket([](int descriptor) {
    const int unused = 0;
    return setsockopt(descriptor, SOL_SOCKET, SO_DETACH_FILTER, &unused, sizeof unused);
  });
  if (!resumed) cut_off();
}

void TcpConnection::cut_off() {
  was_cut_off_ = true;
  with_socket([](int descriptor) {
    const linger drop_what_is_unsent{.l_onoff = 1, .l_linger = 0};
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &drop_what_is_unsent, sizeof drop_what_is_unsent);
    return shutdown(descriptor, SHUT_RDWR);
  });
}

std::optional<std::int64_t> TcpConnection::bytes_received() const {
  tcp_info counters{};
  socklen_t size = sizeof counters;
  if (getsockopt(descriptor_, IPPROTO_TCP, TCP_INFO, &counters, &size) != 0) return std::nullopt;
  const auto received = static_cast<std::int64_t>(counters.tcpi_bytes_received);
  // A count that has not changed is right whoever has the descriptor, which spares quiet sockets a call.
  if (received != last_received_ && !is_open()) return std::nullopt;
  return last_received_ = received;
}

bool TcpConnection::is_this_socket(int descriptor) const { return socket_inode(descriptor) == inode_; }

bool TcpConnection::with_socket(int (*use)(int descriptor)) const {
  if (!is_open()) return false;  // Closing a copy of some file would release this process's locks on it.
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return false;
  const bool done = is_this_socket(copy) && use(copy) == 0;
  close(copy);
  return done;
}

}  // namespace packraid::services
