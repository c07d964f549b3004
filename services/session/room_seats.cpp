#include "services/common/id_limit.hpp"
#include "services/session/room.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

Status check_client(const v1::Join& join, const std::string& content_hash) {
  if (join.protocol_version() != wire::protocol_version) {
    return fail("PROTOCOL_MISMATCH", "the client speaks protocol {} and this server {}",
                join.protocol_version(), wire::protocol_version);
  }
  if (join.content_hash() != content_hash) {
    return fail("CONTENT_MISMATCH", "the client has content {} and this session \"{}\"",
                in_quotes(join.content_hash()), content_hash);
  }
  if (join.player_key().empty() || join.player_key().size() > max_id_bytes) {
    return fail("BAD_REQUEST", "player_key must have 1 to {} bytes", max_id_bytes);
  }
  return {};
}

Error superseded() { return fail("SUPERSEDED", "this player joined on another stream"); }

}  // namespace

Status Room::take_join(const v1::Join& join, const std::string& player,
                       const std::shared_ptr<Stream>& stream) {
  TRY(check_client(join, content_hash_));
  PlayerIdentity identity = TRY(roster_.identify(join, player));
  return admit({join, std::move(identity), stream});
}

/// A request that waited for the ledger comes through again, since anything may have changed meanwhile.
Status Room::admit(const JoinRequest& request) {
  const PlayerIdentity& identity = request.identity;
  TRY(roster_.check_admits(identity));
  seating_.release_lapsed_seats();
  Roster::Applicant applicant = TRY(roster_.consider(identity, request.join));
  const Seat seat = TRY(seating_.choose_seat(identity, request.join));
  if (!request.unlocked) pending_joins_.refuse(identity, superseded());
  if (applicant.needs_unlock) {
    const content::LoadoutOption& loadout = *applicant.participant.loadout;
    if (!request.unlocked) return pending_joins_.add(request, loadout);
    TRY(check_unlocked(request, loadout));
  }
  SeatedPlayer* player = TRY(seating_.take_seat(identity, std::move(applicant.participant), seat));
  welcome(*player, request);
  return {};
}

void Room::admit_answered_joins() {
  for (const JoinRequest& request : pending_joins_.answered()) {
    // Until it is forgotten, a fault would still end its stream.
    Status admitted = admit(request);
    pending_joins_.forget(*request.stream);
    if (!admitted) request.stream->finish(std::move(admitted));
  }
}

void Room::welcome(SeatedPlayer& player, const JoinRequest& request) {
  if (player.feed) player.feed->stream().finish(superseded());
  const v1::Join& join = request.join;
  const Ticks now = session_->now();
  frames_.take_occupant(player.seat, player.participant, now);
  const bool missed_cues = join.last_tick() > 0 && std::cmp_less(join.last_tick(), now.count());
  player.feed.emplace(request.stream, now,
                      ClientBaseline{.dense = join.dense_frames(),
                                     .cues_through = missed_cues ? Ticks(join.last_tick()) : now,
                                     .messages_through = chat_.last_number()});
  v1::ServerMessage message;
  *message.mutable_welcome() = wire::welcome_to(*session_, player.seat);
  message.mutable_welcome()->set_session_id(id_);
  message.mutable_welcome()->set_participant(player.participant.value);
  if (join.datagrams() && rules_.datagrams)
    player.feed->open_lane(*rules_.datagrams, *message.mutable_welcome()->mutable_datagram_offer());
  request.stream->send(message.SerializeAsString());
}

Result<bool> Room::kick_player(const PlayerIdentity& identity, std::string message) {
  if (message.empty()) message = "you have been put out of the session";
  const SeatedPlayer* seated = seating_.find(identity);
  if (seated == nullptr) TRY(roster_.check_room_to_kick(identity));
  seating_.ban(identity);
  pending_joins_.refuse(identity, fail("KICKED", "{}", message));
  if (seated == nullptr) return false;
  if (seated->feed) send_farewell(seated->feed->stream(), "KICKED", message);
  seating_.remove(*seating_.in(seated->seat));
  return true;
}

Result<bool> Room::kick_seat(std::uint32_t seat, std::string message) {
  for (const SeatedPlayer& player : seating_.players()) {
    if (player.seat.value == seat) return kick_player(PlayerIdentity(player.identity), std::move(message));
  }
  return fail("BAD_SEAT", "nobody has seat {}", seat);
}

void Room::drop(SeatedPlayer& player, Error why) {
  player.feed->stream().finish(std::move(why));
  seating_.disconnect(player);
}

}  // namespace packraid::services
