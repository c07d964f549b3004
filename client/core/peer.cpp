#include "client/core/peer.hpp"

#include "client/core/session_client.hpp"
#include "sim/core/fail.hpp"
#include "wire/frames/party_text.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::client {
namespace {

constexpr Millis max_ack_delay{200};

}  // namespace

Peer::Peer(std::shared_ptr<Channel> channel, JoinOptions options)
    : channel_(std::move(channel)), options_(std::move(options)), lost_at_(channel_->now()) {
  if (options_.player_key.empty()) options_.player_key = new_secret();
  // The server could not even parse a name that is not UTF-8, and so could not say what is wrong.
  if (const Status name = wire::check_player_name(options_.name); !name) {
    finish({name.error().reason, name.error().message});
  } else {
    open_stream();
  }
}

void Peer::open_stream() {
  v1::ClientMessage message;
  v1::Join& join = *message.mutable_join();
  join.set_ticket(options_.ticket);
  join.set_protocol_version(wire::protocol_version);
  join.set_content_hash(options_.content_hash);
  join.set_player_key(options_.player_key);
  if (options_.seat) join.set_seat(options_.seat->value);
  join.set_last_tick(snapshot_.tick.count());
  join.set_dense_frames(true);
  join.set_player_id(options_.player_id);
  join.set_name(options_.name);
  join.set_loadout_id(options_.loadout_id);

  call_ = channel_->open(wire::session_method("Play"), std::nullopt);
  call_->send(message.SerializeAsString());
  heard_at_ = channel_->now();
  snapshot_.entities.clear();  // The first frame of a stream starts from nothing.
  predictor_ = {};
  outgoing_.Clear();
  last_sequence_ = 0;
}

std::vector<Update> Peer::poll() {
  std::vector<Update> updates;
  if (state_ == PeerState::ended) return updates;
  if (!call_) channel_->now() >= next_attempt_ ? open_stream() : channel_->keep_connecting();

  while (call_) {
    const std::optional<std::string> bytes = call_->receive();
    if (!bytes) break;
    heard_at_ = channel_->now();
    if (const Status taken = take_message(*bytes, updates); !taken) lose_stream(taken.error());
  }
  if (!updates.empty()) view_ = wire::view_of(snapshot_);
  if (!call_) return updates;

  if (const std::optional<Status> status = call_->ended()) {
    lose_stream(status->ok() ? fail("MALFORMED_REPLY", "the stream ended with no farewell")
                             : status->error());
  } else if (channel_->now() - heard_at_ > options_.most_silence) {
    lose_stream(fail("UNREACHABLE", "the server has been silent for {} ms", options_.most_silence.count()));
  } else if (snapshot_.tick > acknowledged_ && channel_->now() - sent_at_ >= max_ack_delay) {
    flush();
  }
  return updates;
}

Status Peer::take_message(const std::string& bytes, std::vector<Update>& updates) {
  Result<v1::ServerMessage> message = parse_reply<v1::ServerMessage>(bytes);
  if (!message) return message.error();
  if (message->has_welcome()) welcome_ = message->welcome();
  if (message->has_farewell()) finish({message->farewell().reason(), message->farewell().message()});
  if (!message->has_frame()) return {};

  if (Status unpacked = wire::unpack_cues(*message->mutable_frame()); !unpacked) return unpacked;
  Result<Update> update = take_frame(message->frame());
  if (!update) return update.error();
  updates.push_back(*std::move(update));
  updates.back().bytes = bytes.size();
  if (state_ == PeerState::playing) return {};
  if (state_ == PeerState::rejoining) ++rejoins_;
  state_ = PeerState::playing;
  ending_.reset();
  backoff_.reset();
  flush();  // The server holds a seat only for a player who has acknowledged a frame.
  return {};
}

Result<Update> Peer::take_frame(const v1::Frame& frame) {
  Result<std::vector<wire::EntityRow>> entities = predictor_.apply(snapshot_.entities, frame);
  if (!entities) return entities.error();
  snapshot_.entities = *std::move(entities);
  snapshot_.tick = Ticks(frame.tick());
  if (frame.has_run()) {
    const v1::RunState& run = frame.run();
    if (std::exchange(snapshot_.epoch, run.epoch()) != run.epoch()) {
      outgoing_.Clear();
      last_sequence_ = 0;
    }
    snapshot_.phase = wire::read_phase(run);
    snapshot_.stage = run.stage();
    owner_ = Seat{static_cast<std::uint8_t>(run.owner())};
    results_ = wire::read_results(run);
    named_results_ = run.results();
    notice_ = run.notice();
  }
  Update update{.snapshot = snapshot_,
                .last_input = frame.last_input(),
                .answers = {frame.answers().begin(), frame.answers().end()},
                .received_at = heard_at_,
                .cues_through = snapshot_.tick};
  for (const v1::Cue& sent : frame.cues()) {
    if (const std::optional<session::Cue> cue = wire::read_cue(sent, snapshot_.tick))
      update.cues.push_back(*cue);
  }
  take_party_news(frame, update);
  return update;
}

void Peer::take_party_news(const v1::Frame& frame, Update& update) {
  if (frame.has_party()) party_ = frame.party();
  for (const v1::PartyMessage& message : frame.messages()) {
    if (message.number() <= last_message_) continue;
    last_message_ = message.number();
    update.messages.push_back(message);
  }
  for (v1::Answer& answer : std::exchange(own_answers_, {})) update.answers.push_back(std::move(answer));
}

wire::Lane Peer::lane() const { return wire::Lane::stream; }

void Peer::lose_stream(const Error& error) {
  call_.reset();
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
  call_.reset();
  state_ = PeerState::ended;
  ending_ = std::move(ending);
}

std::uint32_t Peer::queue(session::Input input) {
  if (state_ != PeerState::playing) return 0;
  if (outgoing_.inputs_size() == wire::max_inputs_in_a_message) flush();
  input.sequence = ++last_sequence_;
  wire::write_input(input, *outgoing_.add_inputs());
  return input.sequence;
}

void Peer::flush() {
  if (state_ != PeerState::playing) return;
  outgoing_.set_epoch(snapshot_.epoch);
  outgoing_.set_ack_tick(snapshot_.tick.count());
  call_->send(outgoing_.SerializeAsString());
  outgoing_.Clear();
  acknowledged_ = snapshot_.tick;
  sent_at_ = channel_->now();
}

std::uint32_t Peer::send(const session::Input& input) {
  const std::uint32_t sequence = queue(input);
  flush();
  return sequence;
}

std::uint32_t Peer::command(v1::SessionCommand::Kind kind) {
  if (state_ != PeerState::playing) return 0;
  outgoing_.mutable_command()->set_number(++last_command_);
  outgoing_.mutable_command()->set_kind(kind);
  flush();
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
    v1::Answer& answer = own_answers_.emplace_back();
    answer.set_command(++last_command_);
    answer.set_reason(fit.error().reason);
    answer.set_message(fit.error().message);
    return last_command_;
  }
  outgoing_.mutable_command()->set_text(std::move(text));
  if (position) wire::write_vector(*position, *outgoing_.mutable_command()->mutable_position());
  return command(kind);
}

std::uint32_t Peer::kick(Seat seat) {
  if (state_ != PeerState::playing) return 0;
  outgoing_.mutable_command()->set_seat(seat.value);
  return command(v1::SessionCommand::KICK);
}

void Peer::leave() {
  leaving_ = true;
  if (command(v1::SessionCommand::LEAVE) == 0 && state_ != PeerState::ended) {
    finish({"LEFT", "you left while not connected"});
  }
}

}  // namespace packraid::client
