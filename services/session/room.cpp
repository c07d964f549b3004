#include "services/session/room.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

using Call = v1::RecordedCall;
using Command = v1::SessionCommand;

constexpr std::size_t most_key_bytes = 128;
constexpr std::size_t most_waiting_answers = 16;

void say_farewell(Stream& stream, const std::string& reason, const std::string& words) {
  v1::ServerMessage message;
  message.mutable_farewell()->set_reason(reason);
  message.mutable_farewell()->set_message(words);
  stream.reply(message.SerializeAsString());
}

Status check_client(const v1::Join& join, const std::string& content_hash) {
  if (join.protocol_version() != wire::protocol_version) {
    return fail(Code::failed_precondition, "PROTOCOL_MISMATCH",
                "the client speaks protocol {} and this server {}", join.protocol_version(),
                wire::protocol_version);
  }
  if (join.content_hash() != content_hash) {
    return fail(Code::failed_precondition, "CONTENT_MISMATCH",
                "the client has content {} and this session \"{}\"", in_quotes(join.content_hash()),
                content_hash);
  }
  if (join.player_key().empty() || join.player_key().size() > most_key_bytes) {
    return fail(Code::invalid_argument, "BAD_REQUEST", "player_key must have 1 to {} bytes", most_key_bytes);
  }
  return {};
}

}  // namespace

Room::Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules)
    : id_(header.session_id()),
      content_hash_(header.content_hash()),
      rules_(rules),
      session_(std::move(session), header, std::move(sink)) {}

Status Room::join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream) {
  TRY(check_client(join, content_hash_));
  release_lapsed_seats();
  const Holder holder{player, player.empty() ? join.player_key() : ""};
  auto peer = std::ranges::find(peers_, holder, &Peer::holder);
  const bool rejoining = peer != peers_.end();
  const Seat seat = rejoining ? peer->seat : TRY(free_seat(join));
  TRY(session_.call(Call::JOIN, seat));
  if (!rejoining) peer = peers_.insert(peers_.end(), {holder, seat});
  if (peer->feed) {
    peer->feed->stream().finish(
        Error{Code::already_exists, "SUPERSEDED", "this player joined on another stream"});
  }

  const Ticks now = session_->now();
  const bool missed_cues = join.last_tick() > 0 && std::cmp_less(join.last_tick(), now.count());
  peer->feed.emplace(stream, join.dense_frames(), now, missed_cues ? Ticks(join.last_tick()) : now);
  v1::ServerMessage message;
  *message.mutable_welcome() = wire::welcome_to(*session_, seat);
  message.mutable_welcome()->set_session_id(id_);
  stream->send(message.SerializeAsString());
  return {};
}

Result<Seat> Room::free_seat(const v1::Join& join) const {
  const int seats = session_->rules().seats;
  if (join.has_seat() && std::cmp_greater_equal(join.seat(), seats)) {
    return fail(Code::invalid_argument, "BAD_SEAT", "there is no seat {}: they are 0 to {}", join.seat(),
                seats - 1);
  }
  for (int number = 0; number < seats; ++number) {
    const Seat seat{static_cast<std::uint8_t>(number)};
    if (session_->player(seat) == nullptr && (!join.has_seat() || join.seat() == seat.value)) return seat;
  }
  if (join.has_seat()) return fail(Code::already_exists, "SEAT_TAKEN", "seat {} is taken", join.seat());
  return fail(Code::resource_exhausted, "SESSION_FULL", "all {} seats are taken", seats);
}

Room::Peer* Room::peer_on(const Stream& stream) {
  const auto found = std::ranges::find_if(
      peers_, [&](const Peer& peer) { return peer.feed && &peer.feed->stream() == &stream; });
  return found == peers_.end() ? nullptr : &*found;
}

void Room::receive(const Stream& stream, const v1::ClientMessage& message) {
  Peer* peer = peer_on(stream);
  if (peer == nullptr) return;
  peer->arrived |= peer->feed->acknowledge(message.ack_tick());
  visited_ = true;
  queue_inputs(*peer, message);
  if (!message.has_command()) return;

  if (message.command().kind() == Command::LEAVE) {
    say_farewell(peer->feed->stream(), "LEFT", "you left the session");
    peer->arrived = false;
    disconnect(*peer);
    release_lapsed_seats();
  } else if (peer->feed->waiting_answers() >= most_waiting_answers) {
    cut_off(*peer, fail(Code::resource_exhausted, "TOO_MANY_MESSAGES", "over {} commands between two frames",
                        most_waiting_answers));
  } else {
    peer->feed->answer(message.command().number(), obey_owner(*peer, message));
  }
}

Status Room::check_epoch(const v1::ClientMessage& message) const {
  if (message.epoch() == session_->epoch()) return {};
  return fail(Code::failed_precondition, "STALE_EPOCH",
              "the message is for epoch {} and the session is in epoch {}", message.epoch(),
              session_->epoch());
}

void Room::queue_inputs(Peer& peer, const v1::ClientMessage& message) {
  if (message.inputs().empty()) return;
  if (const Status epoch = check_epoch(message); !epoch) return peer.feed->answer(0, epoch);
  for (const v1::PlayerInput& input : message.inputs()) {
    if (const Status queued = session_.submit(peer.seat, input); !queued) peer.feed->answer(0, queued);
  }
}

Status Room::obey_owner(const Peer& peer, const v1::ClientMessage& message) {
  const Command::Kind kind = message.command().kind();
  if (kind != Command::RESET && kind != Command::END) {
    return fail(Code::invalid_argument, "BAD_REQUEST", "command kind {} is not known",
                static_cast<int>(kind));
  }
  if (peer.seat != owner()) {
    return fail(Code::permission_denied, "NOT_OWNER", "only the owner, in seat {}, may {} the session",
                owner().value, kind == Command::RESET ? "reset" : "end");
  }
  TRY(check_epoch(message));
  if (kind == Command::END) {
    close("SESSION_ENDED", "the owner ended the session");
    return {};
  }
  if (rules_.purpose == Purpose::encounter) {
    return Error{Code::failed_precondition, "NO_SECOND_TRY",
                 "an encounter is played once and cannot be reset"};
  }
  return session_.call(Call::RESET);
}

void Room::close(std::string reason, std::string message) {
  if (farewell_) return;
  farewell_.emplace().set_reason(std::move(reason));
  farewell_->set_message(std::move(message));
  std::ignore = session_.call(Call::END);  // It cannot fail.
}

void Room::stream_closed(const Stream& stream) {
  if (Peer* peer = peer_on(stream)) disconnect(*peer);
}

void Room::cut_off(Peer& peer, Error why) {
  peer.feed->stream().finish(std::move(why));
  disconnect(peer);
}

void Room::disconnect(Peer& peer) {
  peer.feed.reset();
  peer.held_until = session_->now() + (peer.arrived ? rules_.seat_hold : Ticks{});
  std::ignore = session_.call(Call::DISCONNECT, peer.seat);  // It fails for no seat that was joined.
}

void Room::release_lapsed_seats() {
  const auto lapsed = [this](const Peer& peer) { return !peer.feed && peer.held_until <= session_->now(); };
  for (const Peer& peer : peers_) {
    if (lapsed(peer)) std::ignore = session_.call(Call::LEAVE, peer.seat);
  }
  std::erase_if(peers_, lapsed);
}

void Room::tick() {
  const Ticks now = session_->now();
  for (Peer& peer : peers_) {
    if (!peer.feed) continue;
    if (const Status pace = peer.feed->check_keeping_up(now, frames_.cues()); !pace)
      cut_off(peer, pace.error());
  }
  release_lapsed_seats();
  if (!peers_.empty()) last_occupied_ = now;
  closed_ = farewell_ || now - last_occupied_ >= rules_.empty_expiry;

  session_.tick(closed_);
  send_frames();
}

void Room::send_frames() {
  frames_.take_tick(*session_, owner());
  for (Peer& peer : peers_) {
    if (!peer.feed) continue;
    if (closed_ || peer.feed->frame_due(session_->now()))
      peer.feed->send_frame(frames_, session_->player(peer.seat)->last_input);
    if (farewell_) say_farewell(peer.feed->stream(), farewell_->reason(), farewell_->message());
  }
}

bool Room::has_seated(const std::string& player) const {
  return std::ranges::count(peers_, Holder{player, ""}, &Peer::holder) > 0;
}

bool Room::in_play() const {
  const session::Phase phase = session_->phase();
  return (phase == session::Phase::waiting || phase == session::Phase::playing) &&
         std::ranges::any_of(peers_, [](const Peer& peer) { return peer.feed.has_value(); });
}

v1::SessionStatus Room::status() const {
  v1::SessionStatus status = wire::status_of(*session_, owner());
  status.set_session_id(id_);
  return status;
}

}  // namespace packraid::services
