#include "services/server/server.hpp"

#include <spdlog/spdlog.h>

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <future>

#include "client/channel.hpp"
#include "content/sessions/game_library.hpp"
#include "services/common/health.hpp"
#include "services/session/recording_folder.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds stuck_after{5};
constexpr std::chrono::seconds health_interval{1};

/// A thread that runs a job again and again, each time at the absolute time that the job returned.
class Loop {
 public:
  explicit Loop(std::function<Clock::time_point(Clock::time_point)> job) : job_(std::move(job)) {
    asio::post(thread_, [this] { run(); });
  }
  ~Loop() {
    thread_.stop();
    thread_.join();
  }

  bool stuck() const { return Clock::now() - last_run_.load() > stuck_after; }

 private:
  void run() {
    last_run_ = Clock::now();
    timer_.expires_at(job_(last_run_));
    timer_.async_wait([this](const boost::system::error_code&) { run(); });
  }

  std::function<Clock::time_point(Clock::time_point)> job_;
  std::atomic<Clock::time_point> last_run_ = Clock::now();
  asio::thread_pool thread_{1};
  asio::steady_timer timer_{thread_};
};

class RunningServer final : public Server {
 public:
  Status open(const ServerSettings& settings) {
    if (settings.raids) TRY(open_raids(*settings.raids));
    if (settings.sessions) TRY(open_sessions(*settings.sessions));
    health_.add_routes(router_);
    health_loop_.emplace([this](Clock::time_point now) {
      health_.notify_watchers();
      return now + health_interval;
    });
    grpc_ = TRY(GrpcServer::start(router_, settings.grpc));
    bound_.set_value(grpc_->address());
    return {};
  }

  const std::string& address() const override { return grpc_->address(); }
  const Router& router() const override { return router_; }
  bool healthy() const override { return health_.serving("") == true; }
  SessionHost* sessions() const override { return sessions_.get(); }
  std::shared_ptr<content::GameLibrary> games() const override { return games_; }

  void reload_content() override {
    if (!raids_) return spdlog::warn("only raid content can be reloaded, and this server runs no raids");
    const Result<std::vector<std::string>> warnings = raids_->reload_content();
    if (!warnings)
      return spdlog::error("content refused; the old content stays in force:\n{}", warnings.error().message);
    for (const std::string& warning : *warnings) spdlog::warn("{}", warning);
  }

 private:
  Status open_raids(const RaidSettings& settings) {
    raids_ = TRY(RaidService::open(settings));
    raids_->add_routes(router_);
    health_.add_service("packraid.v1.RaidService", [this] { return raids_->healthy(); });
    return {};
  }

  Status open_sessions(SessionSettings settings) {
    if (!settings.recordings.empty()) settings.host.record = TRY(record_in_folder(settings.recordings));
    settings.host.in_background = [this](std::function<void()> job) { asio::post(baker_, std::move(job)); };
    if (raids_ || !settings.raid_server.empty()) {
      settings.host.connect_to_raids = [this, elsewhere = settings.raid_server] {
        return client::connect(elsewhere.empty() ? bound_address_.get() : elsewhere);
      };
    }
    games_ = TRY(content::GameLibrary::open(settings.content));
    for (const content::Problem& warning : games_->warnings()) spdlog::warn("{}", describe(warning));
    sessions_ = TRY(SessionHost::open(games_, settings.host));
    sessions_->add_routes(router_);
    session_loop_.emplace([this](Clock::time_point now) {
      return Clock::time_point(sessions_->advance(std::chrono::floor<Micros>(now.time_since_epoch())));
    });
    health_.add_service("packraid.v1.SessionService", [this] { return !session_loop_->stuck(); });
    return {};
  }

  // Each member uses only those above it, and they stop from the bottom up.
  Router router_;
  Health health_;
  std::promise<std::string> bound_;
  std::future<std::string> bound_address_ = bound_.get_future();
  std::unique_ptr<RaidService> raids_;
  std::shared_ptr<content::GameLibrary> games_;
  std::unique_ptr<SessionHost> sessions_;
  asio::thread_pool baker_{1};
  std::optional<Loop> session_loop_;
  std::optional<Loop> health_loop_;
  std::unique_ptr<GrpcServer> grpc_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::start(const ServerSettings& settings) {
  auto server = std::make_unique<RunningServer>();
  TRY(server->open(settings));
  return {std::move(server)};
}

}  // namespace packraid::services
