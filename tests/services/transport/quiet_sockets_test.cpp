// What spares the gRPC port packets and system calls, on a real TCP connection.

#include <gtest/gtest.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "services/transport/grpc/message_watch.hpp"
#include "services/transport/grpc/window_updates.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

class QuietSocket : public ::testing::Test {
 protected:
  struct RefusedCall final : Stream {
    void send(std::string /*message*/) override {}
    void reply(std::string /*message*/) override {}
    void finish(Status status) override { reason = status.error().reason; }
    std::string reason;
  };

  void SetUp() override {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    ASSERT_TRUE(bind(port, name, size) == 0 && listen(port, 1) == 0 && getsockname(port, name, &size) == 0 &&
                connect(sender, name, size) == 0);
    size = sizeof peer;
    receiver = accept(port, reinterpret_cast<sockaddr*>(&peer), &size);
  }

  void TearDown() override {
    for (const int descriptor : {port, sender, receiver}) close(descriptor);
  }

  static std::string window_update(std::uint32_t increment) {
    return "\0\0\4\x08\0\0\0\0\1\0"s + static_cast<char>(increment >> 16U) +
           static_cast<char>(increment >> 8U) + static_cast<char>(increment);
  }

  static bool can_wait(std::string first, std::string second = "") {
    return is_only_small_window_updates(
        std::array{iovec{first.data(), first.size()}, iovec{second.data(), second.size()}});
  }

  /// Returns how many bytes the kernel has not sent yet.
  int write(std::string bytes) const {
    iovec piece{bytes.data(), bytes.size()};
    const msghdr message{.msg_iov = &piece, .msg_iovlen = 1};
    EXPECT_EQ(sendmsg(sender, &message, 0), std::ssize(bytes));
    int unsent = 0;
    ioctl(sender, SIOCOUTQNSD, &unsent);
    return unsent;
  }

  std::string read(std::size_t size) const {
    std::string bytes(size, '?');
    recv(receiver, bytes.data(), size, MSG_WAITALL);
    return bytes;
  }

  /// Takes in 3 MiB of a message that never ends, and then has the watch look once.
  std::string refusal_after(std::chrono::milliseconds time, std::chrono::milliseconds cpu_time) {
    constexpr std::size_t piece = 16 << 10;
    const MessageWatch::Time start = std::chrono::steady_clock::now();
    const auto call = std::make_shared<RefusedCall>();
    MessageWatch watch(1024);
    watch.add(call, std::make_shared<TcpConnection>(receiver, peer), false, start - 1s);
    watch.check(start, 1s);
    for (std::size_t sent = 0; sent < 3 << 20; sent += piece) {
      write(std::string(piece, 'x'));
      read(piece);
    }
    watch.check(start + time, 1s + cpu_time);
    return call->reason;
  }

  const int port = socket(AF_INET, SOCK_STREAM, 0);
  const int sender = socket(AF_INET, SOCK_STREAM, 0);
  int receiver = -1;
  sockaddr_storage peer{};
};

TEST_F(QuietSocket, OnlySmallWindowUpdatesMayWait) {
  const std::string small = window_update(70);
  EXPECT_TRUE(can_wait(small));
  EXPECT_TRUE(can_wait(small.substr(0, 5), small.substr(5) + small));
  EXPECT_FALSE(can_wait(""));
  EXPECT_FALSE(can_wait(window_update(65'536), small));
  EXPECT_FALSE(can_wait(small, window_update(8192)));
  EXPECT_FALSE(can_wait(small, "\0\0\4\3\0\0\0\0\1\0\0\0\x08"s)) << "RST_STREAM is as long";
  EXPECT_FALSE(can_wait(small + small, "data"));
}

TEST_F(QuietSocket, AWindowUpdateLeavesWithTheNextWrite) {
  bool waited = false;
  for (int attempt = 0; attempt < 20 && !waited; ++attempt) {  // A stalled test would miss the wait.
    waited = write(window_update(70)) > 0;
    write("frame");
    ASSERT_EQ(read(18), window_update(70) + "frame");
  }
  EXPECT_TRUE(waited);
}

TEST_F(QuietSocket, AWindowUpdateThatNothingFollowsStillArrives) {
  write(window_update(70));
  EXPECT_EQ(read(13), window_update(70));
}

TEST_F(QuietSocket, IsLookedAtOnlyAfterEnoughCpuTimeOrAQuarterOfASecond) {
  EXPECT_EQ(refusal_after(20ms, 2ms), "");
  EXPECT_EQ(refusal_after(20ms, 18ms), "MESSAGE_TOO_LARGE");
  EXPECT_EQ(refusal_after(260ms, 2ms), "MESSAGE_TOO_LARGE");
}

}  // namespace
}  // namespace packraid::services
