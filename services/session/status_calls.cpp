#include "services/session/status_calls.hpp"

#include <spdlog/spdlog.h>

#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

void reply_serialized(Stream& stream, Result<std::string> reply) {
  reply ? stream.reply(*std::move(reply)) : stream.finish(reply.error());
}

/// `stranger` is a player who did not start the session, or empty.
Result<std::string> status_reply(const Room& room, LazyStatus& status, const std::string& stranger) {
  if (room.closed()) return no_session_with_ticket();
  if (!stranger.empty() && !room.has_seated(stranger))
    return fail("NOT_YOURS", "this player did not start the session, and has no seat in it");
  return TRY(status.get())->whole();
}

Result<std::string> inspect_reply(const Room& room, LazyStatus& status, v1::LiveSessionInfo info) {
  if (room.closed()) return no_session_with_id(room.id());
  const SerializedStatus& made = *TRY(status.get());
  *info.mutable_run() = made.rest.run();
  *info.mutable_party() = made.rest.party();
  v1::InspectSessionReply reply;
  *reply.mutable_info() = std::move(info);
  std::string bytes = reply.SerializeAsString();
  wire::append_field(bytes, v1::InspectSessionReply::kStatusFieldNumber, made.whole());
  return bytes;
}

void contain_failed_look(const std::function<void()>& look) {
  try {
    look();
  } catch (const std::exception& thrown) {
    spdlog::error("a look at the sessions failed: {}", thrown.what());
  }
}

}  // namespace

/// To the router they are streams, which can take a reply that is serialized already.
template <class Request>
void StatusCalls::add_route(Router& router, std::string_view name) {
  router.server_stream<Request>(wire::session_method(name),
                                [this](const Caller& caller, const auto& request, const auto& stream) {
                                  inbox_.post_routing([=, this] {
                                    if (Status posted = post(request, caller, stream); !posted)
                                      stream->finish(std::move(posted));
                                  });
                                  return Router::Opened(nullptr);
                                });
}

void StatusCalls::add_routes(Router& router) {
  add_route<v1::GetSessionStatusRequest>(router, "GetSessionStatus");
  add_route<v1::InspectSessionRequest>(router, "InspectSession");
}

Status StatusCalls::post(const v1::GetSessionStatusRequest& request, const Caller& caller,
                         std::shared_ptr<Stream> stream) {
  const Rooms::Entry& entry = *TRY(rooms_.find(request.ticket()));
  return entry.room->post_status_job(
      [stream = std::move(stream), stranger = caller.player() == entry.creator ? "" : caller.player()](
          Room& room, LazyStatus& status) {
        reply_serialized(*stream, status_reply(room, status, stranger));
      });
}

Status StatusCalls::post(const v1::InspectSessionRequest& request, const Caller& /*caller*/,
                         std::shared_ptr<Stream> stream) {
  const Rooms::Entry& entry = *TRY(rooms_.find_by_id(request.session_id()));
  return entry.room->post_status_job(
      [stream = std::move(stream), info = entry.fixed_info()](Room& room, LazyStatus& status) {
        reply_serialized(*stream, inspect_reply(room, status, info));
      });
}

void StatusCalls::inspect_all(std::function<void(std::span<const LiveSession>)> look) {
  const auto look_now = [this, look = std::move(look)] {
    std::vector<LiveSession> live;
    live.reserve(rooms_.all().size());
    for (const Rooms::Entry& entry : rooms_.all()) {
      if (!entry.room->closed())
        live.push_back(
            {entry.room->id(), entry.reply.ticket(), entry.room->room().session(), entry.guests_only});
    }
    contain_failed_look([&] { look(live); });
  };
  inbox_.post([this, look_now] { rooms_.when_all_here(look_now); });
}

void StatusCalls::inspect_one(const std::string& ticket, Detail detail, SessionLook look) {
  inbox_.post_routing([this, ticket, detail, look = std::move(look)] {
    if (const Status posted = post_look(ticket, detail, look); !posted) look(posted.error());
  });
}

Status StatusCalls::post_look(const std::string& ticket, Detail detail, const SessionLook& look) {
  const Rooms::Entry& entry = *TRY(rooms_.find(ticket));
  const auto show = [ticket, look, guests_only = entry.guests_only](Room& room,
                                                                    std::string_view status = {}) {
    if (room.closed()) return look(no_session_with_ticket());
    const LiveSession live{room.id(), ticket, room.session(), guests_only, status};
    contain_failed_look([&] { look(&live); });
  };
  if (detail == Detail::session) {
    entry.room->post(show);
    return {};
  }
  return entry.room->post_status_job([show](Room& room, LazyStatus& status) {
    const Result<const SerializedStatus*> made = status.get();  // It fails only for a closed room.
    show(room, made ? std::string_view((*made)->simulation) : std::string_view());
  });
}

}  // namespace packraid::services
