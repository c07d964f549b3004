#include "client/grpc/udp_client.hpp"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

namespace packraid::client {
namespace {

/// Long enough for a first datagram to be repeated once.
constexpr Millis time_for_an_address{700};

std::vector<std::string> look_up(const GrpcTarget& server, int flags) {
  const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  if (getaddrinfo(server.host.c_str(), std::to_string(server.port).c_str(), &hints, &first) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  std::vector<std::string> addresses;
  for (const addrinfo* address = first; address != nullptr; address = address->ai_next)
    addresses.emplace_back(reinterpret_cast<const char*>(address->ai_addr), address->ai_addrlen);
  return addresses;
}

/// A lookup cannot be cancelled, so nobody waits for its thread, which ends with it.
std::future<std::vector<std::string>> look_up_in_background(const GrpcTarget& server) {
  std::packaged_task<std::vector<std::string>()> task([server] { return look_up(server, 0); });
  std::future<std::vector<std::string>> answer = task.get_future();
  try {
    std::thread(std::move(task)).detach();
  } catch (const std::system_error&) {
    return {};
  }
  return answer;
}

}  // namespace

UdpClient::UdpClient(const GrpcTarget& server, std::shared_ptr<DatagramBytes> counts)
    : counts_(std::move(counts)), addresses_(look_up(server, AI_NUMERICHOST)) {
  if (addresses_.empty()) lookup_ = look_up_in_background(server);
  connect_to_next();
}

UdpClient::~UdpClient() {
  if (descriptor_ >= 0) close(descriptor_);
}

void UdpClient::keep_connecting() {
  if (lookup_.valid() && lookup_.wait_for(Millis(0)) == std::future_status::ready) addresses_ = lookup_.get();
  const bool has_another = descriptor_ < 0 || addresses_.size() > 1;
  if (!has_heard_ && has_another && std::chrono::steady_clock::now() >= next_try_) connect_to_next();
}

void UdpClient::connect_to_next() {
  for (std::size_t left = addresses_.size(); left > 0; --left) {
    next_try_ = std::chrono::steady_clock::now() + time_for_an_address;
    const std::string& bytes = addresses_[tries_++ % addresses_.size()];
    sockaddr_storage address{};
    bytes.copy(reinterpret_cast<char*>(&address), sizeof address);
    const int fresh = socket(address.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fresh < 0) continue;
    const bool has_route = ::connect(fresh, reinterpret_cast<const sockaddr*>(&address), bytes.size()) == 0;
    const int unused = has_route ? std::exchange(descriptor_, fresh) : fresh;
    if (unused >= 0) close(unused);
    if (has_route) return;
  }
}

void UdpClient::send(std::string_view datagram) {
  if (descriptor_ < 0) return;
  const ssize_t size = ::send(descriptor_, datagram.data(), datagram.size(), 0);
  if (size > 0 && counts_) counts_->up += static_cast<std::uint64_t>(size);
}

std::optional<std::string_view> UdpClient::receive() {
  if (descriptor_ < 0) return std::nullopt;
  const ssize_t size = recv(descriptor_, buffer_.data(), buffer_.size(), 0);
  if (size < 0) {
    if (errno == ECONNREFUSED) next_try_ = {};
    return std::nullopt;
  }
  has_heard_ = true;
  if (counts_) counts_->down += static_cast<std::uint64_t>(size);
  return std::string_view(buffer_.data(), static_cast<std::size_t>(size));
}

}  // namespace packraid::client
