#include "netsim/link/proxy_link.hpp"

#include <gmock/gmock.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <future>

#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

TEST(SharedProxyLink, IsSwitchedAndMeasuredWhileItCarriesBytes) {
  namespace asio = boost::asio;
  asio::io_context io;
  const asio::ip::address loopback = asio::ip::address_v4::loopback();
  asio::ip::tcp::acceptor server(io, {loopback, 0});
  const netsim::Profile quick{.delay = Millis(1), .jitter = {}, .loss = 0};
  const auto link = must(netsim::ProxyLink::start(
      {quick}, "127.0.0.1:0", "127.0.0.1:" + std::to_string(server.local_endpoint().port())));
  const std::string address = link->address(0);
  asio::ip::tcp::socket sender(io);
  sender.connect({loopback, static_cast<std::uint16_t>(std::stoi(address.substr(address.find(':') + 1)))});

  const std::string sent(100'000, 'x');
  std::string received(sent.size(), '\0');
  auto reading = std::async(std::launch::async, [&] {
    asio::ip::tcp::socket receiver = server.accept();
    asio::read(receiver, asio::buffer(received));
  });
  for (std::size_t done = 0; done < sent.size(); done += 1000) {
    asio::write(sender, asio::buffer(sent.data() + done, 1000));
    link->switch_profile(0, quick);
    EXPECT_EQ(link->measured().lost, 0);
  }
  reading.get();
  EXPECT_EQ(received, sent);
  EXPECT_GE(link->measured().bytes, sent.size());
}

}  // namespace
}  // namespace packraid::testing
