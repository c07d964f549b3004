#include "services/session/session_control.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/session/party_text.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

Status check_field(std::string_view field, const Status& checked) {
  if (checked) return {};
  return fail("BAD_REQUEST", "{}: {}", field, checked.error().message);
}

Status check_farewell(const std::string& message) {
  return message.empty() ? Status() : check_field("message", check_message_text(message));
}

bool has_too_few_guests(const Room& room) {
  const std::vector<v1::Guest>& guests = room.roster().settings().guests;
  const auto is_left = [&](const v1::Guest& guest) { return room.is_guest(guest.player_id()); };
  return !room.closed() && !guests.empty() && room.session().phase() == session::Phase::waiting &&
         std::ranges::count_if(guests, is_left) < room.session().plan().start_players;
}

/// Returns whether the player had a seat.
Result<bool> kick_from(Room& room, const v1::KickPlayerRequest& request) {
  if (request.has_player_id()) {
    TRY(check_field("player_id", check_player_id(request.player_id())));
    return room.kick(request.player_id(), request.message());
  }
  if (!request.has_seat()) return fail("BAD_REQUEST", "give the player_id or the seat of the player to kick");
  const int seats = room.session().rules().seats;
  if (std::cmp_greater_equal(request.seat(), seats))
    return fail("BAD_SEAT", "there is no seat {}: they are 0 to {}", request.seat(), seats - 1);
  return room.kick(Seat{static_cast<std::uint8_t>(request.seat())}, request.message());
}

}  // namespace

Result<v1::KickPlayerReply> SessionControl::kick(const v1::KickPlayerRequest& request, Micros now) {
  return replies_.once<v1::KickPlayerReply>(request, now, [&] { return kick_now(request); });
}

Result<v1::EndSessionReply> SessionControl::end(const v1::EndSessionRequest& request, Micros now) {
  return replies_.once<v1::EndSessionReply>(request, now, [&] { return end_now(request); });
}

Result<v1::KickPlayerReply> SessionControl::kick_now(const v1::KickPlayerRequest& request) {
  TRY(check_farewell(request.message()));
  Room& room = TRY(rooms_.find_by_id(request.session_id()))->room->room();
  v1::KickPlayerReply reply;
  reply.set_had_seat(TRY(kick_from(room, request)));
  reply.set_too_few_guests(has_too_few_guests(room));
  const std::string who = request.has_player_id() ? "player " + in_quotes(request.player_id())
                                                  : fmt::format("the player in seat {}", request.seat());
  spdlog::info("request {} kicked {} from session {}", in_quotes(request.request_id()), who, room.id());
  return reply;
}

Result<v1::EndSessionReply> SessionControl::end_now(const v1::EndSessionRequest& request) {
  TRY(check_farewell(request.message()));
  const std::string farewell =
      request.message().empty() ? "the backend ended the session" : request.message();
  Room& room = TRY(rooms_.find_by_id(request.session_id()))->room->room();
  if (!encounters_.interrupt(room, farewell)) room.close("SESSION_ENDED", farewell);
  spdlog::info("request {} ended session {}", in_quotes(request.request_id()), room.id());
  return v1::EndSessionReply();
}

}  // namespace packraid::services
