#include <arpa/inet.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "client/core/session_client.hpp"
#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "netsim/link/child.hpp"
#include "netsim/link/packet_link.hpp"
#include "netsim/link/proxy_link.hpp"
#include "netsim/test_host/proxied_channel.hpp"
#include "netsim/test_host/test_host.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/recording.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;

/// How often the bots look at their connections.
constexpr Micros polling_interval = 4ms;
constexpr Micros max_time_to_start_or_stop = 120s;
constexpr client::RetryPolicy status_policy{10s, 10s};
constexpr std::size_t max_log_bytes = std::size_t{16} << 20U;

bool is_free(const std::string& host, int port) {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!probe) return false;
  const int yes = 1;
  setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &yes,
             sizeof yes);  // Connections that are closing do not count.
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
  inet_pton(AF_INET, host.c_str(), &address.sin_addr);
  return bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

/// Blanks each PACKRAID_ variable, which is meant for a deployed server and not for a cohort's own host.
std::vector<std::string> without_settings() {
  std::vector<std::string> blanks;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("PACKRAID_")) blanks.emplace_back(text.substr(0, text.find('=') + 1));
  }
  return blanks;
}

class SocketTestHost final : public TestHost {
 public:
  explicit SocketTestHost(SocketTestHostSettings settings)
      : settings_(std::move(settings)), host_name_(settings_.packet ? near_address : "127.0.0.1") {}

  Status open(const LinkSettings& link) {
    lane_ = link.lane;
    if (settings_.packet) link_ = TRY(start_packet_link(link));
    TRY(start_host());
    if (settings_.packet) return {};
    std::unique_ptr<ProxyLink> proxy = TRY(ProxyLink::start(link, "127.0.0.1:0", host_address()));
    proxy_ = proxy.get();
    link_ = std::move(proxy);
    return {};
  }

  Link& link() override { return *link_; }
  wire::Lane lane() const override { return lane_; }
  std::shared_ptr<client::Channel> connect(int peer) override {
    if (proxy_ != nullptr) return connect_through(*proxy_, peer, host_address(), settings_.connection);
    return client::connect(fmt::format("{}:{}", far_address(peer), port_), settings_.connection);
  }
  std::shared_ptr<client::Channel> connect_directly() override {
    return client::connect(host_address(), settings_.connection);
  }
  Micros now() const override { return steady_now(); }
  bool owns_host() const override { return settings_.server.empty(); }

  void kill_host() override {
    note_skipped_ticks();
    host_.reset();
  }

  Status pass_time() override {
    const Micros due = now() + polling_interval;
    std::this_thread::sleep_for(polling_interval);
    if (link_) longest_stall_ = std::max(longest_stall_, now() - due);
    if (!host_ || !host_->status()) return {};
    const std::string said = log();
    return fail("HOST_DIED", "the host exited with status {}; its last words were {}", *host_->status(),
                in_quotes(said.substr(said.size() - std::min<std::size_t>(said.size(), 400)), 400));
  }

  Status start_host() override {
    if (host_ || !owns_host()) return {};
    ++starts_;
    host_ = TRY(Child::start(
        {.command = serve_command(), .environment = without_settings(), .output_file = log_file()}));
    constexpr std::string_view greeting = "listening on ";
    for (const Micros deadline = now() + max_time_to_start_or_stop; now() < deadline;) {
      TRY(pass_time());
      const std::string said = log();
      const std::size_t at = said.find(fmt::format("{}{}:", greeting, host_name_));
      if (at == std::string::npos || said.find('\n', at) == std::string::npos) continue;
      port_ = std::stoi(said.substr(at + greeting.size() + host_name_.size() + 1));
      return {};
    }
    return fail("HOST_SILENT", "the host did not start to listen");
  }

  std::vector<std::string> close() override {
    if (!host_) return {};
    note_skipped_ticks();
    host_->signal(SIGTERM);
    for (const Micros deadline = now() + max_time_to_start_or_stop; !host_->status() && now() < deadline;) {
      std::this_thread::sleep_for(polling_interval);
    }
    std::vector<std::string> left;
    if (!host_->status()) left.emplace_back("the host's process, which ignored SIGTERM");
    if (host_->status().value_or(0) != 0)
      left.push_back(fmt::format("exit status {} from the host", *host_->status()));
    if (!is_free(host_name_, port_)) left.push_back(fmt::format("the port {}, still in use", host_address()));
    host_.reset();
    return left;
  }

  std::string starvation() const override {
    if (const Measured link = link_->measured(); link.starved()) {
      return fmt::format("the link's timers ran {:.0f} ms late at p95 and {:.0f} ms at worst",
                         link.timer_late_p95_ms, link.timer_late_max_ms);
    }
    if (to_millis(longest_stall_) > max_stall_ms)
      return fmt::format("the bots stood still for {:.0f} ms", to_millis(longest_stall_));
    return skipped_ticks_ > 0 ? fmt::format("the host gave up {} ticks", skipped_ticks_) : "";
  }

  Result<std::string> recording(const std::string& session_id) const override {
    return content::read_file(settings_.scratch / "recordings" / (session_id + ".recording"),
                              wire::max_recording_bytes);
  }

 private:
  void note_skipped_ticks() {
    if (!host_ || host_->status() || settings_.only == "raid") return;
    const Result<v1::HostStatus> status =
        client::SessionClient(connect_directly(), status_policy).host_status().wait();
    if (status) skipped_ticks_ += status->skipped_ticks();
  }

  std::string host_address() const {
    return owns_host() ? fmt::format("{}:{}", host_name_, port_) : settings_.server;
  }
  std::filesystem::path log_file() const { return settings_.scratch / fmt::format("host-{}.log", starts_); }

  std::string log() const {
    const Result<std::string> text = content::read_file(log_file(), max_log_bytes);
    return text ? *text : "";
  }

  std::vector<std::string> serve_command() const {
    std::vector<std::string> command{settings_.program,
                                     "serve",
                                     "--dev",
                                     "--admin",
                                     "off",
                                     "--web",
                                     "off",
                                     "--stop-grace",
                                     "0",
                                     "--listen",
                                     host_address(),
                                     "--content",
                                     settings_.content,
                                     "--data",
                                     settings_.scratch / "data",
                                     "--record",
                                     settings_.scratch / "recordings",
                                     "--time-scale",
                                     fmt::format("{}", raid_time_scale)};
    if (!settings_.only.empty()) command.insert(command.end(), {"--only", settings_.only});
    if (lane_ == wire::Lane::datagram && settings_.only != "raid")
      command.insert(command.end(), {"--datagram", host_name_ + ":0"});
    return command;
  }

  SocketTestHostSettings settings_;
  std::string host_name_;
  int port_ = 0;
  int starts_ = 0;
  Micros longest_stall_{};
  std::uint64_t skipped_ticks_ = 0;
  std::unique_ptr<Link> link_;
  ProxyLink* proxy_ = nullptr;  ///< The link, if it is that one.
  wire::Lane lane_ = wire::Lane::stream;
  std::unique_ptr<Child> host_;
};

}  // namespace

Result<std::unique_ptr<TestHost>> open_socket_test_host(const LinkSettings& link,
                                                        const SocketTestHostSettings& settings) {
  auto test_host = std::make_unique<SocketTestHost>(settings);
  TRY(test_host->open(link));
  return std::unique_ptr<TestHost>(std::move(test_host));
}

}  // namespace packraid::netsim
