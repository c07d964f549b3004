#include "services/placement/placement_service.hpp"

#include <atomic>

#include "persistence/postgres/directory.hpp"
#include "services/placement/host_lookup.hpp"
#include "services/placement/known_hosts.hpp"
#include "services/placement/memory_directory.hpp"
#include "services/placement/relayed_offer.hpp"
#include "services/placement/relayed_stream.hpp"
#include "services/placement/report_reading.hpp"
#include "services/placement/session_commands.hpp"
#include "services/placement/session_lists.hpp"
#include "services/placement/session_placer.hpp"
#include "services/placement/session_search.hpp"
#include "services/session/guess_limit.hpp"
#include "services/session/play_stream.hpp"
#include "services/session/request_errors.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::services {
namespace {

using HostFound = HostCalls::Done<persistence::DirectoryHost>;

constexpr persistence::DirectoryRules directory_rules{.host_lost_after = host_lost_after,
                                                      .kept_for = claims_kept_for,
                                                      .claim_counts_for = std::chrono::seconds(10),
                                                      .guess_interval = GuessLimit::interval,
                                                      .max_guesses_at_once = GuessLimit::max_at_once};
/// A channel calls nothing back, so open calls are looked at this often.
constexpr Millis host_call_poll_interval{3};
constexpr Millis max_idle_wait{1000};
constexpr Millis placement_stuck_after{10'000};
/// By then every host has reported to a directory that started empty.
constexpr Millis max_wait_for_reports{3000};
constexpr std::size_t max_replay_part_bytes = std::size_t{255} * 1024;

std::string console_call(const std::string& name) { return "/packraid.v1.ConsoleService/" + name; }

class RunningPlacement final : public PlacementService {
 public:
  RunningPlacement(PlacementSettings settings, ConnectToHost connect,
                   const std::optional<persistence::postgres::Address>& postgres)
      : settings_(std::move(settings)), calls_(std::move(connect)), directory_(open_directory(postgres)) {
    if (settings_.allocator && postgres) ready_ = true;
    jobs_->post([this] { become_ready(); }, max_wait_for_reports);
    jobs_->post([this] { watch_hosts(); });
    every(Millis(1000), [this] { list_.probe_all(); });
    every(Millis(10'000), [this] {
      calls_.forget_unused();
      directory_->forget_old();
    });
    if (!settings_.allocator) {
      lookups_ = look_up_hosts(settings_.hosts, [this](std::vector<HostAddress> addresses) {
        jobs_->post([this, addresses = std::move(addresses)] { list_.replace(addresses); });
      });
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  void add_routes(Router& router) override {
    router.unary<v1::ReportHostRequest, v1::ReportHostReply>(
        report_host_method,
        [this](const Caller&, const auto& request, const auto& respond) { take_report(request, respond); });
    add_starting_routes(router);
    add_session_routes(router);
    add_whole_fleet_routes(router);
  }

  void add_console_routes(Router& router) override {
    serve_with(router, console_call("ListSessions"), list_for_console_on_fleet);
    serve_by_ticket<v1::GetStageRequest, v1::StageLayout>(router, console_call("GetStage"));
    serve_by_ticket<v1::AddBotsRequest, v1::AddBotsReply>(router, console_call("AddBots"));
    serve_by_ticket<v1::RemoveBotsRequest, v1::RemoveBotsReply>(router, console_call("RemoveBots"));
    serve_by_ticket<v1::OrderEnemyRequest, v1::OrderEnemyReply>(router, console_call("OrderEnemy"));
    serve_stream(router, console_call("WatchSession"), max_play_message_bytes,
                 [this](const std::string& first, const HostFound& found) {
                   const auto request = parse_request<v1::WatchSessionRequest>(first);
                   request ? find_host(fleet_, search_by_ticket(request->ticket()), found)
                           : found(request.error());
                 });
    serve_by_any_host<v1::ListRecordingsRequest, v1::ListRecordingsReply>(router,
                                                                          console_call("ListRecordings"));
    serve_stream(router, console_call("Replay"), max_replay_part_bytes,
                 [this](const std::string& /*first*/, const HostFound& found) {
                   known_.all().empty() ? found(known_.why_none()) : found(known_.all().front());
                 });
  }

  bool alive() const override { return JobQueue::Clock::now() - last_turn_.load() < placement_stuck_after; }

 private:
  std::unique_ptr<persistence::SessionDirectory> open_directory(
      const std::optional<persistence::postgres::Address>& postgres) {
    if (postgres) {
      return persistence::postgres::open_directory(*postgres, directory_rules,
                                                   [this](auto job) { jobs_->post(std::move(job)); });
    }
    return memory_directory(directory_rules, [] {
      return std::chrono::floor<Micros>(JobQueue::Clock::now().time_since_epoch());
    });
  }

  void run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { jobs_->post([] {}); });
    while (!stop.stop_requested()) {
      last_turn_ = JobQueue::Clock::now();
      jobs_->run(calls_.poll() ? host_call_poll_interval : max_idle_wait);
    }
  }

  void every(Millis interval, const std::function<void()>& job) {
    jobs_->post(
        [=, this] {
          job();
          every(interval, job);
        },
        interval);
  }

  void watch_hosts() {
    known_.refresh();
    if (!ready_) list_.probe_newcomers();
    if (!ready_ && list_.are_all_in(std::bind_front(&KnownHosts::has, &known_))) become_ready();
    jobs_->post([this] { watch_hosts(); }, Millis(ready_ ? 500 : 50));
  }

  /// Until its hosts are known, a replica would refuse sessions for lack of room, and miss those that exist.
  void when_ready(std::function<void()> job) { ready_ ? job() : void(held_.push_back(std::move(job))); }

  void become_ready() {
    ready_ = true;
    for (const auto& job : std::exchange(held_, {})) job();
  }

  void take_report(const v1::ReportHostRequest& request, const Responder<v1::ReportHostReply>& respond) {
    Result<persistence::HostReport> report = read_report(request);
    if (!report) return respond(report.error());
    jobs_->post([this, respond, report = *std::move(report)]() mutable {
      const bool is_new = report.from_scratch;
      directory_->report(std::move(report), [this, respond, is_new](const Result<bool>& taken) {
        if (!taken) return respond(taken.error());
        if (is_new) known_.refresh();
        v1::ReportHostReply reply;
        reply.set_taken(*taken);
        respond(reply);
      });
    });
  }

  template <class Request, class Reply>
  void serve(Router& router, const std::string& method,
             std::function<void(const Caller&, const Request&, const Responder<Reply>&)> handle) {
    router.unary<Request, Reply>(method, [this, handle](const Caller& caller, Request request, auto respond) {
      jobs_->post([this, job = std::function<void()>(std::bind_front(handle, caller, std::move(request),
                                                                     respond))] { when_ready(job); });
    });
  }

  template <class Request, class Reply>
  void serve_with(Router& router, const std::string& method,
                  void (*handle)(Fleet&, const Caller&, const Request&, const Responder<Reply>&)) {
    serve<Request, Reply>(router, method, std::bind_front(handle, std::ref(fleet_)));
  }

  template <class Request, class Reply>
  void serve_by_ticket(Router& router, const std::string& method) {
    serve<Request, Reply>(router, method, [this, method](auto& caller, auto& request, auto& respond) {
      relay_to_session(fleet_, search_by_ticket(request.ticket()), method, caller, request, respond);
    });
  }

  template <class Request, class Reply>
  void serve_by_any_host(Router& router, const std::string& method) {
    serve<Request, Reply>(router, method, [this, method](auto& caller, auto& request, auto& respond) {
      known_.ask_any(method, caller, request, respond);
    });
  }

  void serve_stream(Router& router, const std::string& method, std::size_t max_message_bytes,
                    const decltype(StreamRoute::find_host)& find,
                    const decltype(StreamRoute::adapt_reply)& adapt_reply = {}) {
    const auto find_when_ready = [this, find](const std::string& first, const HostFound& found) {
      when_ready(std::bind_front(find, first, found));
    };
    const StreamRoute& route = stream_routes_.emplace_back(
        StreamRoute{method, max_message_bytes, find_when_ready, no_session_with_ticket(), adapt_reply});
    router.bidirectional(method, [this, &route](const Caller& caller, std::shared_ptr<Stream> stream) {
      return Router::Opened(relay_stream(fleet_, route, caller, std::move(stream)));
    });
  }

  void add_starting_routes(Router& router) {
    const auto place = [this](auto part) {
      return [this, part](const Caller& caller, const auto& request, const auto& respond) {
        v1::PlaceSessionRequest placed;
        *placed.mutable_caller() = to_relayed(caller);
        *(placed.*part)() = request;
        placer_.place(std::move(placed), caller.player(), request.request_id(), respond);
      };
    };
    serve<v1::CreateSessionRequest, v1::CreateSessionReply>(
        router, wire::session_method("CreateSession"),
        place(&v1::PlaceSessionRequest::mutable_create_session));
    serve<v1::PlayEncounterRequest, v1::CreateSessionReply>(
        router, wire::session_method("PlayEncounter"),
        place(&v1::PlaceSessionRequest::mutable_play_encounter));
  }

  void add_session_routes(Router& router) {
    serve_by_ticket<v1::GetSessionStatusRequest, v1::SessionStatus>(router,
                                                                    wire::session_method("GetSessionStatus"));
    serve_by_ticket<v1::GetStageInfoRequest, v1::StageInfo>(router, wire::session_method("GetStageInfo"));
    serve_by_ticket<v1::GetCollisionMeshRequest, v1::CollisionMeshPart>(
        router, wire::session_method("GetCollisionMesh"));
    const std::string inspect = wire::session_method("InspectSession");
    serve<v1::InspectSessionRequest, v1::InspectSessionReply>(
        router, inspect, [this, inspect](auto& caller, auto& request, auto& respond) {
          relay_to_session(fleet_, search_by_id(request.session_id()), inspect, caller, request, respond);
        });
    serve_with(router, wire::session_method("FindSessionByCode"), find_by_code);
    serve_with(router, wire::session_method("KickPlayer"), kick_on_fleet);
    serve_with(router, wire::session_method("EndSession"), end_on_fleet);
    const auto find_by_join = [this](const std::string& first, const HostFound& found) {
      v1::ClientMessage message;
      const Status read = read_play_message(first, true, message);
      read ? find_host(fleet_, search_by_ticket(message.join().ticket()), found) : found(read.error());
    };
    serve_stream(router, wire::session_method("Play"), max_play_message_bytes, find_by_join,
                 correct_datagram_offer);
  }

  void add_whole_fleet_routes(Router& router) {
    serve_with(router, wire::session_method("ListLiveSessions"), list_live_on_fleet);
    serve_with(router, wire::session_method("ListPlayerSessions"), list_for_player_on_fleet);
    serve_by_any_host<v1::ListMissionsRequest, v1::ListMissionsReply>(router,
                                                                      wire::session_method("ListMissions"));
    serve<v1::GetHostStatusRequest, v1::HostStatus>(
        router, wire::session_method("GetHostStatus"),
        [this](auto& /*caller*/, auto& /*request*/, auto& respond) { respond(known_.status()); });
    serve<v1::ReloadContentRequest, v1::ReloadContentReply>(
        router, wire::session_method("ReloadSessionContent"),
        [this](auto& caller, auto& /*request*/, auto& respond) { known_.reload_content(caller, respond); });
  }

  // Each member uses only those above it, and they stop from the bottom up.
  const PlacementSettings settings_;
  const std::shared_ptr<JobQueue> jobs_ = std::make_shared<JobQueue>();
  std::list<StreamRoute> stream_routes_;
  HostCalls calls_;
  const std::unique_ptr<persistence::SessionDirectory> directory_;
  Fleet fleet_{jobs_, calls_, *directory_};
  HostList list_{calls_};
  KnownHosts known_{fleet_};
  SessionPlacer placer_{fleet_, settings_, list_};
  bool ready_ = false;
  std::vector<std::function<void()>> held_;
  std::atomic<JobQueue::Clock::time_point> last_turn_ = JobQueue::Clock::now();
  std::jthread lookups_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<PlacementService> PlacementService::start(
    PlacementSettings settings, ConnectToHost connect,
    const std::optional<persistence::postgres::Address>& postgres) {
  return std::make_unique<RunningPlacement>(std::move(settings), std::move(connect), postgres);
}

}  // namespace packraid::services
