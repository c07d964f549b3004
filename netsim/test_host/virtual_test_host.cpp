#include <map>

#include "netsim/test_host/test_host.hpp"
#include "netsim/test_host/virtual_link.hpp"
#include "services/session/session_host.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

/// How often the bots look at their connections. The link and the host keep their own exact times.
constexpr Micros virtual_step{5000};

class VirtualTestHost final : public TestHost {
 public:
  VirtualTestHost(const LinkSettings& link, std::shared_ptr<content::GameLibrary> library, Records records)
      : library_(std::move(library)), records_(records), lane_(link.lane), link_(VirtualLink::make(link)) {}
  ~VirtualTestHost() override { VirtualTestHost::kill_host(); }

  Link& link() override { return *link_; }
  wire::Lane lane() const override { return lane_; }
  std::shared_ptr<client::Channel> connect(int peer) override { return link_->connect(peer); }
  std::shared_ptr<client::Channel> connect_directly() override { return link_->connect_directly(); }
  Micros now() const override { return link_->now(); }
  bool owns_host() const override { return true; }
  std::string starvation() const override { return {}; }

  Status pass_time() override {
    link_->run_for(virtual_step);
    return {};
  }

  void kill_host() override {
    link_->serve(nullptr, {});
    router_ = {};
    host_.reset();
  }

  Status start_host() override {
    if (host_) return {};
    services::HostSettings settings{.dev = true};
    settings.datagrams = link_->datagram_port();
    if (records_ == Records::yes) {
      settings.record = [this](const std::string& id) {
        return [&recording = recordings_[id]](std::string_view bytes) { recording += bytes; };
      };
    }
    host_ = TRY(services::SessionHost::open(library_, std::move(settings), true));
    host_->add_routes(router_);
    link_->serve(&router_, [this](Micros now) { return host_->advance(now); });
    return {};
  }

  std::vector<std::string> close() override {
    link_->run_for(std::chrono::seconds(2));
    const int open = link_->open_calls();
    kill_host();
    if (open == 0) return {};
    return {fmt::format("{} open calls", open)};
  }

  Result<std::string> recording(const std::string& session_id) const override {
    if (recordings_.contains(session_id)) return recordings_.at(session_id);
    return fail("NO_RECORDING", "the host did not record session {}", session_id);
  }

 private:
  std::shared_ptr<content::GameLibrary> library_;
  Records records_;
  wire::Lane lane_;
  std::map<std::string, std::string> recordings_;
  std::unique_ptr<VirtualLink> link_;
  std::unique_ptr<services::SessionHost> host_;
  services::Router router_;
};

}  // namespace

Result<std::unique_ptr<TestHost>> open_virtual_test_host(const LinkSettings& link,
                                                         std::shared_ptr<content::GameLibrary> library,
                                                         Records records) {
  std::unique_ptr<TestHost> test_host = std::make_unique<VirtualTestHost>(link, std::move(library), records);
  TRY(test_host->start_host());
  return test_host;
}

}  // namespace packraid::netsim
