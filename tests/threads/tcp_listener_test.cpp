#include "services/transport/connections/tcp_listener.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <deque>

namespace packraid::services {
namespace {

/// Whether something, or the end, can be read before `wait_ms` is over.
bool becomes_readable(int descriptor, int wait_ms = 60'000) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return poll(&watched, 1, wait_ms) == 1;
}

/// A listener on loopback, with the test as its transport.
class ListeningPort {
 public:
  struct Link {
    int client;
    int server;
    std::shared_ptr<TcpConnection> connection;
  };

  explicit ListeningPort(ConnectionLimits& limits) : listener_(limits) {
    listener_.start([this](int descriptor, std::shared_ptr<TcpConnection> connection) {
      const std::lock_guard lock(mutex_);
      accepted_.push_back({.server = descriptor, .connection = std::move(connection)});
      changed_.notify_one();
    });
  }

  const TcpListener& listener() const { return listener_; }
  /// Before a descriptor is closed: TSan takes the listener's look at a closed one for a race.
  void stop() { listener_.stop(); }

  /// The caller closes both ends.
  Link dial() {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0) throw std::runtime_error("no socket");
    EXPECT_EQ(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !accepted_.empty(); });
    Link link = accepted_.front();
    accepted_.pop_front();
    link.client = client;
    return link;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Link> accepted_;
  TcpListener listener_;
  const int port_ = *listener_.bind("127.0.0.1", 0);
};

void close_both_ends(const ListeningPort::Link& link) {
  close(link.client);
  close(link.server);
}

TEST(TcpListener, TwoPortsMakeWayForEachOtherWhileTheirConnectionsAreLookedUp) {
  ConnectionLimits limits({.max_connections = 8});
  std::array ports{ListeningPort(limits), ListeningPort(limits)};
  const ListeningPort::Link player = ports[0].dial();
  ASSERT_TRUE(limits.begin_call(*player.connection).ok());

  std::array<std::vector<ListeningPort::Link>, 2> links;
  const auto crowd = [&](int port) {
    for (int i = 0; i < 15; ++i) {
      links[port].push_back(ports[port].dial());
      for (const auto& connection : ports[1 - port].listener().connections())
        EXPECT_EQ(ports[1 - port].listener().find(connection->host(), connection->port()), connection);
    }
  };
  {
    const std::array crowds{std::jthread(crowd, 0), std::jthread(crowd, 1)};
  }

  int cut_off = 0;
  for (const auto& of_port : links) {
    for (const ListeningPort::Link& link : of_port)
      cut_off += link.connection->was_cut_off() && becomes_readable(link.client) ? 1 : 0;
  }
  EXPECT_EQ(cut_off, 30 - 7);
  EXPECT_FALSE(becomes_readable(player.client, 0));
  for (ListeningPort& port : ports) port.stop();
  for (const auto& of_port : links) std::ranges::for_each(of_port, close_both_ends);
  close_both_ends(player);
}

TEST(TcpListener, CuttingOffAClosedConnectionSparesTheNextOwnerOfItsDescriptor) {
  ConnectionLimits limits;
  ListeningPort port(limits);
  const ListeningPort::Link gone = port.dial();
  const ListeningPort::Link next = port.dial();
  port.stop();
  ASSERT_EQ(dup2(next.server, gone.server), gone.server);

  EXPECT_FALSE(gone.connection->pause());
  gone.connection->cut_off();
  EXPECT_FALSE(becomes_readable(next.server, 0));
  next.connection->cut_off();
  EXPECT_TRUE(becomes_readable(next.server, 0));
  close_both_ends(gone);
  close_both_ends(next);
}

TEST(TcpListener, WhatIsSentToAPausedConnectionArrivesOnceItIsResumed) {
  ConnectionLimits limits;
  ListeningPort port(limits);
  const ListeningPort::Link link = port.dial();
  ASSERT_TRUE(link.connection->pause());
  ASSERT_EQ(write(link.client, "x", 1), 1);
  EXPECT_FALSE(becomes_readable(link.server, 20));
  link.connection->resume();
  EXPECT_TRUE(becomes_readable(link.server));
  EXPECT_EQ(link.connection->bytes_received(), 1);
  port.stop();
  close_both_ends(link);
}

TEST(TcpListener, AConnectionThatIsCutOffWhileDescriptorsRunOutEndsOnceThereAreSome) {
  ConnectionLimits limits;
  ListeningPort port(limits);
  const ListeningPort::Link link = port.dial();
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{.rlim_cur = 3, .rlim_max = usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
  link.connection->cut_off();
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_TRUE(becomes_readable(link.client));
  port.stop();
  close_both_ends(link);
}

}  // namespace
}  // namespace packraid::services
