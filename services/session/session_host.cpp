#include "services/session/session_host.hpp"

#include <atomic>

#include "packraid/v1/console.pb.h"
#include "services/common/datagram_port.hpp"
#include "services/common/metrics.hpp"
#include "services/session/fleet_member.hpp"
#include "services/session/loadout_lookups.hpp"
#include "services/session/mission_list.hpp"
#include "services/session/play_stream.hpp"
#include "services/session/session_control.hpp"
#include "services/session/session_queries.hpp"
#include "services/session/session_starter.hpp"
#include "services/session/stage_calls.hpp"
#include "services/session/status_calls.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

using LongTicks = std::chrono::duration<std::int64_t, Ticks::period>;

constexpr LongTicks max_catch_up{15};

/// On a simulated clock all work is free, so that nothing depends on the machine.
HostSettings with_cpu_clock(HostSettings settings) {
  if (!settings.cpu_time) settings.cpu_time = thread_cpu_time;
  if (!settings.real_time) settings.cpu_time = [] { return Micros(); };
  return settings;
}

class Host final : public SessionHost {
 public:
  Host(SharedLibrary library, HostSettings settings)
      : settings_(with_cpu_clock(std::move(settings))), content_(std::move(library), settings_, inbox_) {
    if (settings_.fleet)
      fleet_.emplace(settings_, inbox_, rooms_, starter_, encounters_, [this] { return host_status(); });
  }

  void add_routes(Router& router) override {
    router.unary<v1::ListMissionsRequest, v1::ListMissionsReply>(
        wire::session_method("ListMissions"), std::bind_front(&Host::answer_list_missions, this));
    router.unary<v1::CreateSessionRequest, v1::CreateSessionReply>(
        wire::session_method("CreateSession"),
        [this](const Caller& caller, const auto& request, const auto& respond) {
          if (const Status allowed = check_direct_start(caller); !allowed) return respond(allowed.error());
          starter_.create_session(caller, request, respond);
        });
    router.unary<v1::PlayEncounterRequest, v1::CreateSessionReply>(
        wire::session_method("PlayEncounter"),
        [this](const Caller& caller, const auto& request, const auto& respond) {
          if (const Status allowed = check_direct_start(caller); !allowed) return respond(allowed.error());
          starter_.play_encounter(caller, request, respond);
        });
    router.bidirectional(wire::session_method("Play"), [this](const Caller& caller,
                                                              std::shared_ptr<Stream> stream) {
      return Router::Opened(listen_to_player(std::move(stream), caller.player(), inbox_, rooms_, streams_));
    });
    answer_at_next_tick<v1::GetHostStatusRequest, v1::HostStatus>(
        router, "GetHostStatus", [this](auto& /*request*/, auto& /*caller*/) { return host_status(); });
    status_calls_.add_routes(router);
    add_stage_routes(router, settings_, inbox_, rooms_);
    add_query_routes(router);
    add_control_route(router, "KickPlayer", &SessionControl::kick);
    add_control_route(router, "EndSession", &SessionControl::end);
  }

  void add_fleet_routes(Router& router) override { fleet_->add_routes(router); }

  SharedLibrary library() const override { return content_.library(); }
  void replace_library(SharedLibrary library) override { content_.replace(std::move(library)); }

  void inspect(std::function<void(std::span<const LiveSession>)> look) override {
    status_calls_.inspect_all(std::move(look));
  }

  void inspect_one(const std::string& ticket, Detail detail, SessionLook look) override {
    status_calls_.inspect_one(ticket, detail, std::move(look));
  }

  void order_enemy(const v1::OrderEnemyRequest& request, Responder<v1::OrderEnemyReply> respond) override {
    inbox_.post([this, request, respond] {
      rooms_.act_on(rooms_.find(request.ticket()),
                    [this, request, respond] { respond(give_order(request)); });
    });
  }

  void drain() override { starter_.drain(); }

  HostTally tally() const override {
    const std::lock_guard lock(tally_mutex_);
    return tally_;
  }

  Micros advance(Micros now) override {
    if (!started_) started_ = now;
    const auto due = std::chrono::floor<LongTicks>(now - *started_);
    if (due - next_tick_ > max_catch_up) {
      skipped_ += due - next_tick_;
      metrics().skipped_ticks.Increment((due - next_tick_).count());
      next_tick_ = due;
    }
    while (next_tick_ <= due) tick();
    return next_due();
  }

 private:
  /// Only a replica can hold a player to its limit in the whole fleet.
  Status check_direct_start(const Caller& caller) const {
    if (caller.role != Role::player || !fleet_ || !fleet_->has_met_a_replica()) return {};
    return fail("WRONG_ROLE", "this host is part of a fleet, so a player starts sessions at a replica");
  }

  Micros next_due() const { return *started_ + std::chrono::ceil<Micros>(next_tick_); }

  /// Since the first tick, as of the one that is running.
  Micros uptime() const { return std::chrono::floor<Micros>(next_tick_); }

  void tick() {
    const Micros began = settings_.real_time ? settings_.real_time() : Micros();
    if (settings_.datagrams) settings_.datagrams->receive();
    rooms_.begin_tick();
    inbox_.run(settings_.cpu_time);
    loadouts_.tick();
    rooms_.tick();
    loadouts_.send();
    encounters_.tick();
    run_reports_.tick();
    if (fleet_) fleet_->tick(uptime());
    ++next_tick_;
    if (settings_.real_time) {
      const Micros ended = settings_.real_time();
      rooms_.tick_took(ended - began);
      metrics().tick_seconds.Observe(to_seconds(ended - began));
      if (ended > next_due()) metrics().tick_overruns.Increment();
    }
    update_tally();
    rooms_.end_tick();
  }

  void update_tally() {
    HostTally now = rooms_.tally();
    const int about_to_open = starter_.preparing() + encounters_.about_to_open();
    now.sessions += about_to_open;
    now.opened += about_to_open;
    // Replicas pass such a host over, and an allocator that saw room on it would offer it again and again.
    if (fleet_ && !fleet_->reaches_directory()) now.capacity = 0;
    const bool nobody_plays = starter_.drained() && encounters_.idle() && !rooms_.any_needed();
    // Or a run that everyone has left would be recorded as lost.
    if (nobody_plays) rooms_.abandon_runs();
    now.drained = nobody_plays && run_reports_.idle();
    const std::lock_guard lock(tally_mutex_);
    tally_ = now;
  }

  template <class Request, class Reply>
  void answer_at_next_tick(Router& router, std::string_view name,
                           std::function<Result<Reply>(const Request&, const Caller&)> answer) {
    router.unary<Request, Reply>(wire::session_method(name), [this, answer = std::move(answer)](
                                                                 const Caller& caller, Request request,
                                                                 Responder<Reply> respond) {
      if (const Status space = inbox_.check_space(); !space) return respond(space.error());
      inbox_.post([answer, respond, caller, asked = std::move(request)] { respond(answer(asked, caller)); });
    });
  }

  void add_query_routes(Router& router) {
    answer_at_next_tick<v1::FindSessionByCodeRequest, v1::CreateSessionReply>(
        router, "FindSessionByCode",
        [this](auto& request, auto& caller) { return queries_.find_by_code(request, caller, uptime()); });
    answer_at_next_tick<v1::ListPlayerSessionsRequest, v1::ListPlayerSessionsReply>(
        router, "ListPlayerSessions",
        [this](auto& request, auto& /*caller*/) { return queries_.list_for_player(request); });
    answer_at_next_tick<v1::ListLiveSessionsRequest, v1::ListLiveSessionsReply>(
        router, "ListLiveSessions",
        [this](auto& request, auto& /*caller*/) { return queries_.list_live(request); });
  }

  template <class Request, class Reply>
  void add_control_route(Router& router, std::string_view name,
                         Result<Reply> (SessionControl::*act)(const Request&, Micros)) {
    router.unary<Request, Reply>(
        wire::session_method(name), [this, act](const Caller&, const auto& request, const auto& respond) {
          if (const Status space = inbox_.check_space(); !space) return respond(space.error());
          inbox_.post([=, this] {
            rooms_.act_on(rooms_.find_by_id(request.session_id()),
                          [=, this] { respond((control_.*act)(request, uptime())); });
          });
        });
  }

  void answer_list_missions(const Caller& /*caller*/, const v1::ListMissionsRequest& /*request*/,
                            Responder<v1::ListMissionsReply> respond) const {
    const auto answer = [respond, games = library()] { respond(list_missions(*games)); };
    const bool is_baked = content_.default_game() != nullptr;
    is_baked ? answer() : settings_.in_background(answer);
  }

  Result<v1::OrderEnemyReply> give_order(const v1::OrderEnemyRequest& request) {
    Room& room = TRY(rooms_.find(request.ticket()))->room->room();
    TRY(room.order_enemy(request.order()));
    v1::OrderEnemyReply reply;
    reply.set_tick(room.session().now().count() + 1);
    return reply;
  }

  v1::HostStatus host_status() const {
    v1::HostStatus status;
    status.set_build(wire::build_id());
    status.set_protocol_version(wire::protocol_version);
    if (const auto game = content_.default_game()) status.set_content_hash(game->content_hash);
    status.set_dev(settings_.dev);
    const HostTally now = rooms_.tally();
    status.set_sessions(now.sessions);
    status.set_seats(now.seats);
    status.set_streams(streams_);
    status.set_skipped_ticks(skipped_.count());
    return status;
  }

  const HostSettings settings_;
  std::atomic<int> streams_ = 0;
  Inbox inbox_;
  HostContent content_;
  mutable std::mutex tally_mutex_;
  HostTally tally_;

  // The session loop's alone.
  RaidConnection raids_{settings_.connect_to_raids};
  LoadoutLookups loadouts_{raids_};
  RunReports run_reports_{raids_};
  Rooms rooms_{settings_, loadouts_.unlocked_loadouts(), run_reports_.opener()};
  LiveEncounters encounters_{rooms_, content_, raids_};
  SessionQueries queries_{rooms_};
  StatusCalls status_calls_{inbox_, rooms_};
  SessionControl control_{rooms_, encounters_};
  std::optional<Micros> started_;
  LongTicks next_tick_{};
  LongTicks skipped_{};

  SessionStarter starter_{settings_, content_, inbox_, rooms_, encounters_};
  std::optional<FleetMember> fleet_;
};

}  // namespace

Result<std::unique_ptr<SessionHost>> SessionHost::open(std::shared_ptr<content::GameLibrary> library,
                                                       HostSettings settings, bool lazily) {
  if (!lazily) TRY(bake_for_serving(*library, nullptr));
  return {std::make_unique<Host>(std::move(library), std::move(settings))};
}

}  // namespace packraid::services
