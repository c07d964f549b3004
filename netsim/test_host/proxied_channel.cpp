#include "netsim/test_host/proxied_channel.hpp"

#include "packraid/v1/session.pb.h"
#include "services/common/address.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

class ProxiedChannel final : public client::Channel {
 public:
  ProxiedChannel(ProxyLink& proxy, int peer, std::string server, const client::ChannelSettings& settings)
      : proxy_(proxy),
        peer_(peer),
        server_(std::move(server)),
        channel_(client::connect(proxy.address(peer), settings)) {}

  std::unique_ptr<client::Call> open(const std::string& method, std::optional<Millis> timeout) override {
    return channel_->open(method, timeout);
  }
  std::unique_ptr<client::Call> ask(const std::string& method, const std::string& request,
                                    Millis timeout) override {
    return channel_->ask(method, request, timeout);
  }
  void wait(Micros timeout) override { channel_->wait(timeout); }
  void keep_connecting() override { channel_->keep_connecting(); }
  Micros now() const override { return channel_->now(); }
  bool carries_datagrams() const override { return channel_->carries_datagrams(); }

  std::unique_ptr<client::DatagramSocket> open_datagrams(const v1::DatagramOffer& offer) override {
    const Result<v1::DatagramOffer> relayed = relay(offer);
    return relayed ? channel_->open_datagrams(*relayed) : nullptr;
  }

 private:
  Result<v1::DatagramOffer> relay(v1::DatagramOffer offer) {
    services::HostAndPort to = TRY(services::split_address(server_));
    if (!offer.host().empty()) to.host = offer.host();
    if (!offer.same_port_as_grpc()) to.port = offer.port();
    TRY(proxy_.relay_datagrams(peer_, fmt::format("[{}]:{}", to.host, to.port)));

    const services::HostAndPort front = TRY(services::split_address(proxy_.address(peer_)));
    offer.set_host(front.host);
    offer.set_port(front.port);
    offer.set_same_port_as_grpc(false);
    return offer;
  }

  ProxyLink& proxy_;
  int peer_;
  std::string server_;
  std::shared_ptr<client::Channel> channel_;
};

}  // namespace

std::shared_ptr<client::Channel> connect_through(ProxyLink& proxy, int peer, const std::string& server,
                                                 const client::ChannelSettings& settings) {
  return std::make_shared<ProxiedChannel>(proxy, peer, server, settings);
}

}  // namespace packraid::netsim
