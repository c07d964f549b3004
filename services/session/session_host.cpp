#include "services/session/session_host.hpp"

#include <spdlog/spdlog.h>

#include <atomic>

#include "packraid/v1/console.pb.h"
#include "services/common/metrics.hpp"
#include "services/session/live_encounters.hpp"
#include "services/session/play_stream.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

using CreateRequest = v1::CreateSessionRequest;
using CreateReply = v1::CreateSessionReply;
using LongTicks = std::chrono::duration<std::int64_t, Ticks::period>;

constexpr LongTicks max_catch_up{15};

class Host final : public SessionHost {
 public:
  Host(std::shared_ptr<content::GameLibrary> library, HostSettings settings,
       std::shared_ptr<const content::Game> own_game)
      : library_(std::move(library)), settings_(std::move(settings)), own_game_(std::move(own_game)) {}

  void add_routes(Router& router) override {
    router.unary<CreateRequest, CreateReply>(wire::session_method("CreateSession"),
                                             std::bind_front(&Host::create_session, this));
    router.unary<v1::PlayEncounterRequest, CreateReply>(wire::session_method("PlayEncounter"),
                                                        std::bind_front(&Host::play_encounter, this));
    router.bidirectional(wire::session_method("Play"), [this](const Caller& caller,
                                                              std::shared_ptr<Stream> stream) {
      return Router::Opened(listen_to_player(std::move(stream), caller.player(), inbox_, rooms_, streams_));
    });
    answer_at_next_tick(router, "GetSessionStatus", &Host::session_status);
    answer_at_next_tick(router, "GetHostStatus", &Host::host_status);
  }

  void inspect(std::function<void(std::span<const LiveSession>)> look) override {
    inbox_.post([this, look = std::move(look)] {
      std::vector<LiveSession> live;
      live.reserve(rooms_.all().size());
      for (const Rooms::Entry& entry : rooms_.all()) {
        if (!entry.room->closed())
          live.push_back({entry.room->id(), entry.reply.ticket(), entry.room->session()});
      }
      try {
        look(live);
      } catch (const std::exception& thrown) {
        spdlog::error("a look at the sessions failed: {}", thrown.what());
      }
    });
  }

  void order_enemy(const v1::OrderEnemyRequest& request, Responder<v1::OrderEnemyReply> respond) override {
    inbox_.post([this, request, respond] { respond(give_order(request)); });
  }

  void drain() override { draining_ = true; }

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
  Micros next_due() const { return *started_ + std::chrono::ceil<Micros>(next_tick_); }

  void tick() {
    const Micros began = settings_.real_time ? settings_.real_time() : Micros();
    inbox_.run();
    rooms_.tick();
    encounters_.tick();
    ++next_tick_;
    if (settings_.real_time) {
      const Micros ended = settings_.real_time();
      rooms_.tick_took(ended - began);
      metrics().tick_seconds.Observe(to_seconds(ended - began));
      if (ended > next_due()) metrics().tick_overruns.Increment();
    }
    HostTally now = rooms_.tally();
    now.drained = draining_ && preparing_ == 0 && encounters_.idle() && !rooms_.any_needed();
    const std::lock_guard lock(tally_mutex_);
    tally_ = now;
  }

  template <class Request, class Reply>
  void answer_at_next_tick(Router& router, std::string_view name,
                           Result<Reply> (Host::*answer)(const Request&, const std::string& player) const) {
    router.unary<Request, Reply>(wire::session_method(name), [=, this](const Caller& caller, Request request,
                                                                       Responder<Reply> respond) {
      inbox_.post([this, answer, respond, asked = std::move(request), player = caller.player()] {
        respond((this->*answer)(asked, player));
      });
    });
  }

  /// Calls `use` at a tick, once the levels of the game are baked.
  void prepare(const std::string& setup, const GameCallback& use) {
    if (setup.empty() && own_game_) return inbox_.post([this, use] { use(own_game_); });
    settings_.in_background(
        [this, setup, use] { inbox_.post([use, game = library_->game(setup)] { use(game); }); });
  }

  void create_session(const Caller& caller, const CreateRequest& request, Responder<CreateReply> respond) {
    if (const Status id = check_id_size("request_id", request.request_id()); !id) return respond(id.error());
    if (!settings_.dev && (!request.setup().empty() || request.has_seed())) {
      return respond(fail("DEV_ONLY", "only a server started with --dev accepts a setup or a seed"));
    }
    ++preparing_;  // First, or the ticking thread could find the host drained with this request admitted.
    const bool admitted = !draining_;
    if (!admitted) --preparing_;
    prepare(request.setup(), [this, request, respond, admitted, player = caller.player()](
                                 const Result<std::shared_ptr<const content::Game>>& game) {
      if (admitted) --preparing_;
      if (!game) return respond(game.error());
      std::optional<Result<Rooms::Entry>> opened = rooms_.find_repeated(request, player);
      if (!opened) opened = admitted ? rooms_.open(request, player, **game) : server_draining();
      if (!opened->ok()) return respond(opened->error());
      respond((*opened)->reply);
    });
  }

  /// Before the ticking thread or the ledger hears of it.
  Status check_form(const v1::PlayEncounterRequest& request) const {
    TRY(check_id_size("request_id", request.request_id()));
    TRY(check_id_size("hideout_id", request.hideout_id()));
    TRY(check_id_size("raid_id", request.raid_id()));
    return own_game_ ? check_start_players(request.start_players(), *own_game_) : Status();
  }

  void play_encounter(const Caller& caller, const v1::PlayEncounterRequest& request,
                      Responder<CreateReply> respond) {
    if (const Status form = check_form(request); !form) return respond(form.error());
    inbox_.post([this, request, respond, player = caller.player()] {
      encounters_.play(request, player, draining_, respond);
    });
  }

  Result<v1::OrderEnemyReply> give_order(const v1::OrderEnemyRequest& request) {
    Room& room = *TRY(rooms_.find(request.ticket()))->room;
    TRY(room.order_enemy(request.order()));
    v1::OrderEnemyReply reply;
    reply.set_tick(room.session().now().count() + 1);
    return reply;
  }

  Result<v1::SessionStatus> session_status(const v1::GetSessionStatusRequest& request,
                                           const std::string& player) const {
    const Rooms::Entry& entry = *TRY(rooms_.find(request.ticket()));
    if (player.empty() || player == entry.creator || entry.room->has_seated(player))
      return entry.room->status();
    return fail("NOT_YOURS", "this player did not start the session, and has no seat in it");
  }

  Result<v1::HostStatus> host_status(const v1::GetHostStatusRequest& /*request*/,
                                     const std::string& /*player*/) const {
    v1::HostStatus status;
    status.set_build(wire::build_id());
    status.set_protocol_version(wire::protocol_version);
    if (own_game_) status.set_content_hash(own_game_->content_hash);
    status.set_dev(settings_.dev);
    const HostTally now = rooms_.tally();
    status.set_sessions(now.sessions);
    status.set_seats(now.seats);
    status.set_streams(streams_);
    status.set_skipped_ticks(skipped_.count());
    return status;
  }

  const std::shared_ptr<content::GameLibrary> library_;
  const HostSettings settings_;
  const std::shared_ptr<const content::Game> own_game_;
  std::atomic<int> streams_ = 0;
  std::atomic<bool> draining_ = false;
  std::atomic<int> preparing_ = 0;  ///< Runs that were asked for before the drain, and are not open yet.
  Inbox inbox_;
  mutable std::mutex tally_mutex_;
  HostTally tally_;

  // The ticking thread's alone.
  Rooms rooms_{settings_};
  LiveEncounters encounters_{rooms_, *library_, settings_, std::bind_front(&Host::prepare, this)};
  std::optional<Micros> started_;
  LongTicks next_tick_{};
  LongTicks skipped_{};
};

}  // namespace

Result<std::unique_ptr<SessionHost>> SessionHost::open(std::shared_ptr<content::GameLibrary> library,
                                                       HostSettings settings, bool lazily) {
  std::shared_ptr<const content::Game> own_game = lazily ? nullptr : TRY(library->game());
  return {std::make_unique<Host>(std::move(library), std::move(settings), std::move(own_game))};
}

}  // namespace packraid::services
