#include <algorithm>
#include <atomic>

#include "console/server/bots.hpp"
#include "console/server/observer.hpp"
#include "console/server/routes.hpp"
#include "console/server/scenery.hpp"
#include "services/common/id_limit.hpp"
#include "services/session/session_host.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/session.hpp"

namespace packraid::console {
namespace {

using services::Caller;
using services::Detail;
using services::LiveSession;
using services::Responder;
using services::SessionHost;
using Sessions = std::span<const LiveSession>;
using Found = Result<const LiveSession*>;

constexpr Ticks observation_gap{2};

v1::ListSessionsReply list_sessions(Sessions sessions, const Bots& bots) {
  v1::ListSessionsReply reply;
  for (const LiveSession& live : sessions) {
    v1::ListSessionsReply::Entry& entry = *reply.add_sessions();
    entry.set_session_id(live.id);
    entry.set_ticket(live.ticket);
    entry.set_phase(static_cast<v1::RunState::Phase>(live.session.phase()));
    entry.set_level(live.session.plan().stages[live.session.stage()].level_name);
    entry.set_players(live.session.players().size());
    entry.set_enemies(live.session.enemies().size());
    entry.set_bots(bots.count(live.ticket));
  }
  return reply;
}

Status describe_stage(const Found& found, const v1::GetStageRequest& request, const Background& background,
                      const Responder<v1::StageLayout>& respond) {
  const session::Session& session = TRY(Found(found))->session;
  const std::vector<session::StagePlan>& stages = session.plan().stages;
  if (request.index() >= stages.size()) {
    return fail("BAD_REQUEST", "there is no stage {}: they are 0 to {}", request.index(), stages.size() - 1);
  }
  background([respond, layout = layout_of(session, request.index()),
              level = stages[request.index()].level]() mutable {
    *layout.mutable_scenery() = scenery_of(*level);
    respond(layout);
  });
  return {};
}

Result<v1::AddBotsReply> add_bots(const Found& found, const v1::AddBotsRequest& request, Bots& bots) {
  const LiveSession& live = *TRY(Found(found));
  const session::Session& session = live.session;
  if (live.guests_only) return fail("NOT_INVITED", "this session has a guest list, which admits no bots");
  if (request.count() == 0) return fail("BAD_REQUEST", "count must be at least 1");
  if (request.request_id().size() > services::max_id_bytes) {
    return fail("BAD_REQUEST", "request_id may have {} bytes", services::max_id_bytes);
  }
  TRY(bots.add({.ticket = request.ticket(),
                .content_hash = request.content_hash(),
                .request_id = request.request_id(),
                .count = request.count(),
                .seated = session.players().size(),
                .rules = session.rules(),
                .plan = session.plan()}));
  return v1::AddBotsReply();
}

/// One WatchSession call. It looks at every tick, so as to miss no cue.
struct Watch : std::enable_shared_from_this<Watch> {
  std::string ticket;
  std::shared_ptr<services::Stream> stream;
  std::atomic<bool> drained = true;
  std::atomic<bool> closed = false;
  // For the thread that has the session.
  Observer observer;
  std::optional<Ticks> observed_at;

  void look_again(SessionHost& host) {
    host.inspect_one(ticket, Detail::session, [self = shared_from_this(), &host](const Found& found) {
      if (!found) return self->stream->finish(self->observed_at ? Status() : found.error());
      self->look((*found)->session, host);
      if (!self->closed) self->look_again(host);
    });
  }

  void look(const session::Session& session, SessionHost& host) {
    observer.listen(session);
    const Ticks next = session.now() + Ticks(1);  // When the status would come.
    if (observed_at && next - *observed_at < observation_gap) return;
    if (!drained.exchange(false)) return;
    host.inspect_one(ticket, Detail::status, std::bind_front(&Watch::observe, shared_from_this()));
  }

  void observe(const Found& found) {
    if (!found) return drained.store(true);
    observed_at = (*found)->session.now();
    stream->send(observer.observe((*found)->session, (*found)->status));
  }
};

class WatchListener final : public services::StreamListener {
 public:
  explicit WatchListener(std::shared_ptr<Watch> watch) : watch_(std::move(watch)) {}

  void on_drained() override { watch_->drained = true; }
  void on_closed() override { watch_->closed = true; }

 private:
  std::shared_ptr<Watch> watch_;
};

}  // namespace

void add_session_routes(services::Router& router, SessionHost& host, const std::weak_ptr<Bots>& bots,
                        const Background& background) {
  router.unary<v1::ListSessionsRequest, v1::ListSessionsReply>(
      console_method("ListSessions"),
      [&host, bots](const Caller&, const auto& /*request*/, const auto& respond) {
        host.inspect([=](Sessions sessions) {
          if (const auto running = bots.lock()) respond(list_sessions(sessions, *running));
        });
      });
  router.unary<v1::GetStageRequest, v1::StageLayout>(
      console_method("GetStage"),
      [&host, background](const Caller&, const auto& request, const auto& respond) {
        host.inspect_one(request.ticket(), Detail::session, [=](const Found& found) {
          if (const Status begun = describe_stage(found, request, background, respond); !begun)
            respond(begun.error());
        });
      });
  router.unary<v1::AddBotsRequest, v1::AddBotsReply>(
      console_method("AddBots"), [&host, bots](const Caller&, const auto& request, const auto& respond) {
        host.inspect_one(request.ticket(), Detail::session, [=](const Found& found) {
          if (const auto running = bots.lock()) respond(add_bots(found, request, *running));
        });
      });
  router.unary<v1::RemoveBotsRequest, v1::RemoveBotsReply>(
      console_method("RemoveBots"), [bots](const Caller&, const auto& request, const auto& respond) {
        if (const auto running = bots.lock()) running->remove(request.ticket());
        respond(v1::RemoveBotsReply());
      });
  router.unary<v1::OrderEnemyRequest, v1::OrderEnemyReply>(
      console_method("OrderEnemy"), [&host](const Caller&, const auto& request, const auto& respond) {
        host.order_enemy(request, respond);
      });
  router.server_stream<v1::WatchSessionRequest>(
      console_method("WatchSession"), [&host](const Caller&, const auto& request, auto stream) {
        const auto watch = std::make_shared<Watch>();
        watch->ticket = request.ticket();
        watch->stream = std::move(stream);
        watch->look_again(host);
        return services::Router::Opened(std::make_unique<WatchListener>(watch));
      });
}

}  // namespace packraid::console
