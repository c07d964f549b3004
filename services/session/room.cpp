#include "services/session/room.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/common/id_limit.hpp"
#include "services/common/metrics.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

using Call = v1::RecordedCall;
using Command = v1::SessionCommand;

constexpr std::size_t max_waiting_answers = 16;
constexpr int ticks_between_paused_frames = 6;

void send_farewell(Stream& stream, const std::string& reason, const std::string& words) {
  v1::ServerMessage message;
  message.mutable_farewell()->set_reason(reason);
  message.mutable_farewell()->set_message(words);
  stream.reply(message.SerializeAsString());
}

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

Error session_fault() { return fail("SESSION_FAULT", "a fault in the server has ended this session"); }

}  // namespace

Error report_session_fault(const std::string& session_id, Ticks tick, std::string_view what) {
  spdlog::error("session {} is ended by a fault at tick {}: {}", session_id, tick.count(), what);
  metrics().session_faults.Increment();
  return session_fault();
}

Room::Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules)
    : id_(header.session_id()),
      content_hash_(header.content_hash()),
      rules_(std::move(rules)),
      session_(std::move(session), header, std::move(sink)),
      outcome_(rules_.purpose == Purpose::encounter) {}

template <class Work>
void Room::contain_faults(Work work) {
  if (closed_) return;
  try {
    work();
  } catch (const std::exception& thrown) {
    close_for_fault(thrown.what());
  }
}

void Room::close_for_fault(const std::string& what) {
  Error why = report_session_fault(id_, session_->now(), what);
  if (outcome_.withheld()) {
    why.reason = "OUTCOME_UNKNOWN";
    why.message += "; the raid will show whether the fight counted";
  }
  closed_ = faulted_ = true;
  session_.end_by_fault(what);
  for (const Peer& peer : std::exchange(peers_, {})) {
    if (peer.feed) send_farewell(peer.feed->stream(), why.reason, why.message);
  }
}

Status Room::join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream) {
  Status joined = session_fault();
  contain_faults([&] { joined = admit(join, player, stream); });
  return joined;
}

Status Room::admit(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream) {
  TRY(check_client(join, content_hash_));
  release_lapsed_seats();
  const PlayerIdentity identity{player, player.empty() ? join.player_key() : ""};
  auto peer = std::ranges::find(peers_, identity, &Peer::identity);
  const bool rejoining = peer != peers_.end();
  const Seat seat = rejoining ? peer->seat : TRY(free_seat(join));
  const ParticipantId participant = TRY(seat_player(identity, seat));
  if (!rejoining) peer = peers_.insert(peers_.end(), {identity, seat});
  if (peer->feed) {
    peer->feed->stream().finish(fail("SUPERSEDED", "this player joined on another stream"));
  }

  const Ticks now = session_->now();
  const bool missed_cues = join.last_tick() > 0 && std::cmp_less(join.last_tick(), now.count());
  peer->feed.emplace(stream, join.dense_frames(), now, missed_cues ? Ticks(join.last_tick()) : now);
  v1::ServerMessage message;
  *message.mutable_welcome() = wire::welcome_to(*session_, seat);
  message.mutable_welcome()->set_session_id(id_);
  message.mutable_welcome()->set_participant(participant.value);
  stream->send(message.SerializeAsString());
  return {};
}

Result<ParticipantId> Room::seat_player(const PlayerIdentity& identity, Seat seat) {
  const auto known = participants_.find(identity);
  const ParticipantId participant =
      known != participants_.end() ? known->second : ParticipantId{last_participant_.value + 1};
  TRY(session_.join(seat, participant));
  if (known == participants_.end()) {
    if (participants_.size() >= session::max_participants)
      std::erase_if(participants_, [this](const auto& entry) { return !session_->remembers(entry.second); });
    participants_.emplace(identity, participant);
    last_participant_ = participant;
  }
  return participant;
}

Result<Seat> Room::free_seat(const v1::Join& join) const {
  const int seats = session_->rules().seats;
  if (join.has_seat() && std::cmp_greater_equal(join.seat(), seats)) {
    return fail("BAD_SEAT", "there is no seat {}: they are 0 to {}", join.seat(), seats - 1);
  }
  for (int number = 0; number < seats; ++number) {
    const Seat seat{static_cast<std::uint8_t>(number)};
    if (session_->player(seat) == nullptr && (!join.has_seat() || join.seat() == seat.value)) return seat;
  }
  if (join.has_seat()) return fail("SEAT_TAKEN", "seat {} is taken", join.seat());
  return fail("SESSION_FULL", "all {} seats are taken", seats);
}

Room::Peer* Room::peer_on(const Stream& stream) {
  const auto found = std::ranges::find_if(
      peers_, [&](const Peer& peer) { return peer.feed && &peer.feed->stream() == &stream; });
  return found == peers_.end() ? nullptr : &*found;
}

Seat Room::owner() const {
  const auto named = std::ranges::find(peers_, PlayerIdentity{rules_.owning_player, ""}, &Peer::identity);
  if (named != peers_.end()) return named->seat;
  return peers_.empty() ? Seat{} : peers_.front().seat;
}

void Room::receive(const Stream& stream, const v1::ClientMessage& message) {
  contain_faults([&] {
    if (Peer* peer = peer_on(stream)) take_message(*peer, message);
  });
}

void Room::take_message(Peer& peer, const v1::ClientMessage& message) {
  peer.arrived |= peer.feed->acknowledge(message.ack_tick());
  visited_ = true;
  queue_inputs(peer, message);
  if (!message.has_command()) return;

  if (message.command().kind() == Command::LEAVE) {
    send_farewell(peer.feed->stream(), "LEFT", "you left the session");
    peer.arrived = false;
    disconnect(peer);
    release_lapsed_seats();
  } else if (peer.feed->waiting_answers() >= max_waiting_answers) {
    drop_peer(peer, fail("TOO_MANY_MESSAGES", "over {} commands between two frames", max_waiting_answers));
  } else {
    peer.feed->answer(message.command().number(), run_owner_command(peer, message));
  }
}

Status Room::check_epoch(const v1::ClientMessage& message) const {
  if (message.epoch() == session_->epoch()) return {};
  return fail("STALE_EPOCH", "the message is for epoch {} and the session is in epoch {}", message.epoch(),
              session_->epoch());
}

void Room::queue_inputs(Peer& peer, const v1::ClientMessage& message) {
  if (message.inputs().empty()) return;
  if (const Status epoch = check_epoch(message); !epoch) return peer.feed->answer(0, epoch);
  if (is_paused()) return peer.feed->drop_input(message.inputs().rbegin()->sequence(), ledger_unreachable());
  for (const v1::PlayerInput& input : message.inputs()) {
    if (const Status queued = session_.submit(peer.seat, input); !queued) peer.feed->answer(0, queued);
  }
}

Status Room::run_owner_command(const Peer& peer, const v1::ClientMessage& message) {
  const Command::Kind kind = message.command().kind();
  if (kind != Command::RESET && kind != Command::END) {
    return fail("BAD_REQUEST", "command kind {} is not known", static_cast<int>(kind));
  }
  if (peer.seat != owner()) {
    return fail("NOT_OWNER", "only the owner, in seat {}, may {} the session", owner().value,
                kind == Command::RESET ? "reset" : "end");
  }
  TRY(check_epoch(message));
  if (kind == Command::END) {
    end_run("SESSION_ENDED", "the owner ended the session");
    return {};
  }
  if (rules_.purpose == Purpose::encounter) {
    return fail("NO_SECOND_TRY", "an encounter is played once and cannot be reset");
  }
  return session_.call(Call::RESET);
}

Status Room::order_enemy(const v1::EnemyOrder& order) {
  Status given = session_fault();
  contain_faults([&] { given = session_.order(order); });
  return given;
}

void Room::close(std::string reason, std::string message) {
  contain_faults([&] { end_run(std::move(reason), std::move(message)); });
}

void Room::cancel(std::string reason, std::string message) {
  outcome_.cancel();
  farewell_.reset();
  close(std::move(reason), std::move(message));
}

void Room::end_run(std::string reason, std::string message) {
  if (farewell_) return;
  farewell_.emplace().set_reason(std::move(reason));
  farewell_->set_message(std::move(message));
  std::ignore = session_.call(Call::END);  // It cannot fail.
}

void Room::stream_closed(const Stream& stream) {
  contain_faults([&] {
    if (Peer* peer = peer_on(stream)) disconnect(*peer);
  });
}

void Room::drop_peer(Peer& peer, Error why) {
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
  contain_faults([this] {
    if (is_paused()) return repeat_frames();
    if (const Status sound = play_tick(); !sound) close_for_fault(sound.error().message);
  });
}

Status Room::play_tick() {
  const Ticks now = session_->now();
  for (Peer& peer : peers_) {
    if (!peer.feed) continue;
    if (const Status pace = peer.feed->check_keeping_up(now, frames_.cues()); !pace)
      drop_peer(peer, pace.error());
  }
  release_lapsed_seats();
  if (!peers_.empty()) last_occupied_ = now;
  const bool settled = !outcome_.undecided() && !outcome_.pending();
  closed_ = (farewell_ && settled) || now - last_occupied_ >= rules_.empty_expiry;

  session_.tick(closed_);
  TRY(session_->check_invariants());
  const std::span<const session::Cue> cues = outcome_.follow(*session_);
  frames_.take_tick(*session_, shown_run(), cues);
  for (Peer& peer : peers_) {
    if (!peer.feed) continue;
    if (closed_ || peer.feed->frame_due(session_->now())) send_frame(peer);
    if (closed_ && farewell_) send_farewell(peer.feed->stream(), farewell_->reason(), farewell_->message());
  }
  return {};
}

/// A client takes silence for a lost connection, so a paused game sends its last tick again.
void Room::repeat_frames() {
  if (paused_ticks_++ % ticks_between_paused_frames != 0) return;
  frames_.take_tick(*session_, shown_run(), {});
  for (Peer& peer : peers_) {
    if (peer.feed) send_frame(peer);
  }
}

void Room::send_frame(Peer& peer) { peer.feed->send_frame(frames_, session_->player(peer.seat)->last_input); }

ShownRun Room::shown_run() const {
  const Notice unless_paused = outcome_pending() ? Notice::outcome_pending : Notice::none;
  return {outcome_.shown_phase(), owner(), is_paused() ? Notice::ledger_unreachable : unless_paused};
}

bool Room::has_seated(const std::string& player) const {
  return std::ranges::count(peers_, PlayerIdentity{player, ""}, &Peer::identity) > 0;
}

bool Room::in_play() const {
  return !session_->results() &&
         std::ranges::any_of(peers_, [](const Peer& peer) { return peer.feed.has_value(); });
}

bool Room::is_needed() const {
  if (!shown_run().is_over()) return !visited_ || !peers_.empty();
  return std::ranges::any_of(peers_,
                             [](const Peer& peer) { return peer.feed && !peer.feed->has_shown_the_end(); });
}

Result<v1::SessionStatus> Room::status() {
  Result<v1::SessionStatus> result = session_fault();
  contain_faults([&] {
    v1::SessionStatus status = wire::status_of(*session_, owner());
    status.set_session_id(id_);
    if (!outcome_.shown_as_it_is()) *status.mutable_run() = run_state_of(*session_, shown_run());
    result = std::move(status);
  });
  return result;
}

}  // namespace packraid::services
