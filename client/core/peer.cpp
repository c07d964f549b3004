#include "client/core/peer.hpp"

#include "client/core/internal/cue_order.hpp"
#include "client/core/internal/peer_connection.hpp"
#include "client/core/session_client.hpp"
#include "sim/core/fail.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/party_text.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::client {
namespace {

constexpr Millis max_ack_delay{200};

}  // namespace

Peer::Peer(std::shared_ptr<Channel> channel, JoinOptions options)
    : channel_(std::move(channel)),
      options_(std::move(options)),
      lost_at_(channel_->now()),
      cues_(std::make_unique<CueOrder>()) {
  if (options_.player_key.empty()) options_.player_key = new_secret();
  // The server could not even parse a name that is not UTF-8, and so could not say what is wrong.
  if (const Status name = wire::check_player_name(options_.name); !name) {
    finish({name.error().reason, name.error().message});
  } else {
    open_stream();
  }
}

Peer::Peer(Peer&& other) noexcept = default;
Peer& Peer::operator=(Peer&& other) noexcept = default;
Peer::~Peer() = default;

void Peer::open_stream() {
  v1::ClientMessage message;
  v1::Join& join = *message.mutable_join();
  join.set_ticket(options_.ticket);
  join.set_protocol_version(wire::protocol_version);
  join.set_content_hash(options_.content_hash);
  join.set_player_key(options_.player_key);
  if (options_.seat) join.set_seat(options_.seat->value);
  join.set_last_tick(cues_->complete_through().count());
  join.set_dense_frames(true);
  join.set_player_id(options_.player_id);
  join.set_name(options_.name);
  join.set_loadout_id(options_.loadout_id);
  join.set_datagrams(options_.datagrams && channel_->carries_datagrams());

  connection_ = std::make_unique<Connection>(channel_);
  connection_->call->send(message.SerializeAsString());
  heard_at_ = channel_->now();
}

std::vector<Update> Peer::poll() {
  std::vector<Update> updates;
  if (state_ != PeerState::ended) poll_connection(updates);
  // No later frame will bring them, so the last one is repeated.
  if (state_ == PeerState::ended && has_overtaken_news_)
    updates.push_back(make_update(wire::Lane::datagram, last_input_, 0));
  return updates;
}

void Peer::poll_connection(std::vector<Update>& updates) {
  if (!connection_) channel_->now() >= next_attempt_ ? open_stream() : channel_->keep_connecting();

  // Datagrams first: the stream may end with a frame that is later than all of them.
  if (connection_) read_datagrams(updates);
  read_stream(updates);
  if (!updates.empty()) {
    view_ = wire::view_of(snapshot_);
    wire::show_own_motion(view_, seat(), own_motion_, own_movement_);
  }
  if (!connection_) return;

  const Micros now = channel_->now();
  if (const std::optional<Status> status = connection_->call->ended()) {
    lose_stream(status->ok() ? fail("MALFORMED_REPLY", "the stream ended with no farewell")
                             : status->error());
  } else if (now - heard_at_ > options_.most_silence) {
    lose_stream(fail("UNREACHABLE", "the server has been silent for {} ms", options_.most_silence.count()));
  } else if (state_ == PeerState::playing) {
    send_what_is_due(now);
  }
}

void Peer::read_stream(std::vector<Update>& updates) {
  while (connection_) {
    const std::optional<std::string> bytes = connection_->call->receive();
    if (!bytes) break;
    heard_at_ = channel_->now();
    if (const Status taken = take_message(*bytes, updates); !taken) lose_stream(taken.error());
  }
}

void Peer::send_what_is_due(Micros now) {
  Connection& to = *connection_;
  if (to.lane.is_send_due(now)) to.lane.send(to.run.epoch(), cues_->last_number(), to.inputs, now);
  v1::ClientMessage message;
  message.set_new_datagram_offer(to.lane.wants_new_offer(now));
  const bool owes_acknowledgement = to.tick > to.acknowledged && now - to.sent_at >= max_ack_delay;
  const bool may_have_lost_inputs = to.inputs.relies_on_datagrams() && !to.lane.is_proven(now);
  if (message.new_datagram_offer() || owes_acknowledgement || may_have_lost_inputs) send_on_stream(message);
}

Status Peer::take_message(const std::string& bytes, std::vector<Update>& updates) {
  Result<v1::ServerMessage> message = parse_reply<v1::ServerMessage>(bytes);
  if (!message) return message.error();
  if (message->has_welcome()) {
    welcome_ = message->welcome();
    declarations_ = wire::read_declarations(welcome_.game());
  }
  if (message->welcome().has_datagram_offer()) connection_->lane.open(welcome_.datagram_offer());
  if (message->has_datagram_offer()) connection_->lane.open(message->datagram_offer());
  if (message->has_farewell()) finish({message->farewell().reason(), message->farewell().message()});
  if (!message->has_frame()) return {};

  if (Status taken = take_stream_frame(*message->mutable_frame(), bytes.size(), updates); !taken)
    return taken;
  if (state_ != PeerState::playing) begin_playing();
  return {};
}

void Peer::begin_playing() {
  if (state_ == PeerState::rejoining) ++rejoins_;
  state_ = PeerState::playing;
  ending_.reset();
  backoff_.reset();
  send_on_stream({});  // The server holds a seat only for a player who has acknowledged a frame.
}

wire::Lane Peer::lane() const {
  return connection_ && connection_->lane.is_proven(channel_->now()) ? wire::Lane::datagram
                                                                     : wire::Lane::stream;
}

void Peer::lose_stream(const Error& error) {
  connection_.reset();
  const Micros now = channel_->now();
  if (state_ == PeerState::playing) {
    state_ = PeerState::rejoining;
    lost_at_ = now;
  }
  ending_ = StreamEnd{has_reason(error, "UNREACHABLE") ? "HOST_LOST" : error.reason, error.message};
  next_attempt_ = backoff_.next_attempt(now);
  if (leaving_ || !is_transient(error) || now - lost_at_ >= options_.rejoin_for) finish(*ending_);
}

void Peer::finish(StreamEnd ending) {
  connection_.reset();
  state_ = PeerState::ended;
  ending_ = std::move(ending);
}

std::uint32_t Peer::queue(session::Input input) {
  if (state_ != PeerState::playing) return 0;
  if (connection_->inputs.unsent() == wire::max_inputs_in_a_message) flush();
  return connection_->inputs.add(input);
}

void Peer::flush() {
  if (state_ != PeerState::playing) return;
  Connection& to = *connection_;
  const Micros now = channel_->now();
  const bool all_went = to.lane.send(to.run.epoch(), cues_->last_number(), to.inputs, now);
  if (!all_went || !to.lane.is_proven(now)) send_on_stream({});
}

/// With the acknowledgement, and after every input that the server may lack.
void Peer::send_on_stream(const v1::ClientMessage& message) {
  Connection& to = *connection_;
  for (bool is_last = false; !is_last;) {
    v1::ClientMessage part;
    to.inputs.write(part);
    is_last = !to.inputs.owes_stream();
    if (is_last) part.MergeFrom(message);
    part.set_epoch(to.run.epoch());
    part.set_ack_tick(to.tick.count());
    to.call->send(part.SerializeAsString());
  }
  to.acknowledged = to.tick;
  to.sent_at = channel_->now();
}

std::uint32_t Peer::send(const session::Input& input) {
  const std::uint32_t sequence = queue(input);
  flush();
  return sequence;
}

std::uint32_t Peer::command(v1::SessionCommand::Kind kind, v1::SessionCommand details) {
  if (state_ != PeerState::playing) return 0;
  details.set_number(++last_command_);
  details.set_kind(kind);
  v1::ClientMessage message;
  *message.mutable_command() = std::move(details);
  send_on_stream(message);
  return last_command_;
}

std::uint32_t Peer::set_ready(bool ready) {
  return command(ready ? v1::SessionCommand::READY : v1::SessionCommand::UNREADY);
}

std::uint32_t Peer::say(std::string text) {
  return send_to_party(v1::SessionCommand::CHAT, std::move(text), std::nullopt);
}

std::uint32_t Peer::ping(Vec3 position, std::string text) {
  return send_to_party(v1::SessionCommand::PING, std::move(text), position);
}

std::uint32_t Peer::send_to_party(v1::SessionCommand::Kind kind, std::string text,
                                  std::optional<Vec3> position) {
  if (state_ != PeerState::playing) return 0;
  // A huge text, or one that is not UTF-8, would cost the player its stream.
  if (const Status fit = wire::check_message_text(text); !fit) {
    v1::Answer& answer = answers_.emplace_back();
    answer.set_command(++last_command_);
    answer.set_reason(fit.error().reason);
    answer.set_message(fit.error().message);
    return last_command_;
  }
  v1::SessionCommand details;
  details.set_text(std::move(text));
  if (position) wire::write_vector(*position, *details.mutable_position());
  return command(kind, std::move(details));
}

std::uint32_t Peer::kick(Seat seat) {
  v1::SessionCommand details;
  details.set_seat(seat.value);
  return command(v1::SessionCommand::KICK, std::move(details));
}

void Peer::leave() {
  leaving_ = true;
  if (command(v1::SessionCommand::LEAVE) == 0 && state_ != PeerState::ended) {
    finish({"LEFT", "you left while not connected"});
  }
}

}  // namespace packraid::client
