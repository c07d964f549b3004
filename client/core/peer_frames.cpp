#include "client/core/internal/cue_order.hpp"
#include "client/core/internal/peer_connection.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::client {

Status Peer::take_stream_frame(v1::Frame& frame, std::size_t bytes, std::vector<Update>& updates) {
  Connection& from = *connection_;
  if (Status unpacked = wire::unpack_cues(frame); !unpacked) return unpacked;
  Result<std::vector<wire::EntityRow>> entities = from.predictor.apply(from.entities, frame);
  if (!entities) return entities.error();
  Result<wire::FieldList> fields = wire::apply_field_delta(from.fields, *entities, frame);
  if (!fields) return fields.error();
  from.entities = *std::move(entities);
  from.fields = *std::move(fields);
  from.tick = Ticks(frame.tick());

  const bool begins_epoch = frame.has_run() && frame.run().epoch() != from.run.epoch();
  if (begins_epoch) from.inputs = {};
  if (frame.has_run()) {
    from.run = frame.run();
    goals_ = wire::read_goals(from.run);  // Even if the lane has overtaken this frame, since it has none.
  }
  if (frame.has_own_motion()) from.own_motion = wire::read_motion(frame.own_motion());
  if (frame.has_own_movement()) from.own_movement = wire::read_own_movement(frame.own_movement());
  from.inputs.confirm(frame.last_input());
  cues_->take(frame, begins_epoch);
  take_party_news(frame);
  owner_ = Seat{static_cast<std::uint8_t>(from.run.owner())};

  // A game that waits for the ledger repeats its last tick, to say so or to say that it has given up.
  const bool stands_still = from.run.has_notice() || from.run.phase() > v1::RunState::PLAYING;
  const bool is_overtaken =
      from.shown_from_lane > Ticks{} &&
      (from.tick < from.shown_from_lane || (from.tick == from.shown_from_lane && !stands_still));
  if (is_overtaken) {
    has_overtaken_news_ = cues_->has_unreleased() || !answers_.empty() || !messages_.empty();
    return {};
  }
  snapshot_.tick = from.tick;
  snapshot_.entities = from.entities;
  snapshot_.fields = from.fields;
  own_motion_ = from.own_motion;
  own_movement_ = from.own_movement;
  deferred_.clear();
  show_run(from.run);
  updates.push_back(make_update(wire::Lane::stream, frame.last_input(), bytes));
  return {};
}

void Peer::take_party_news(const v1::Frame& frame) {
  if (frame.has_party()) party_ = frame.party();
  for (const v1::PartyMessage& message : frame.messages()) {
    if (message.number() <= last_message_) continue;
    last_message_ = message.number();
    messages_.push_back(message);
  }
  answers_.insert(answers_.end(), frame.answers().begin(), frame.answers().end());
}

void Peer::show_run(const v1::RunState& run) {
  snapshot_.epoch = run.epoch();
  snapshot_.phase = wire::read_phase(run);
  snapshot_.stage = run.stage();
  results_ = wire::read_results(run);
  named_results_ = run.results();
  notice_ = run.notice();
}

void Peer::read_datagrams(std::vector<Update>& updates) {
  Connection& from = *connection_;
  const Micros now = channel_->now();
  while (const std::optional<wire::DatagramFrame> frame = from.lane.receive(now)) {
    const wire::DatagramHeader& header = frame->header;
    if (header.epoch != from.run.epoch()) continue;  // Only the stream begins an epoch.
    heard_at_ = now;
    from.inputs.confirm(header.last_received_input);
    if (!header.proven || header.tick <= snapshot_.tick) continue;

    wire::show_frame(from.lane.world(), snapshot_, deferred_);
    snapshot_.phase = header.playing ? session::Phase::playing : session::Phase::waiting;
    snapshot_.stage = header.stage;
    own_motion_ = header.own_motion;
    own_movement_ = header.own_movement;
    notice_.Clear();
    from.shown_from_lane = header.tick;
    cues_->take(*frame);
    updates.push_back(make_update(wire::Lane::datagram, header.last_input, frame->bytes));
  }
}

Update Peer::make_update(wire::Lane lane, std::uint32_t last_input, std::size_t bytes) {
  last_input_ = last_input;
  has_overtaken_news_ = false;
  return {.snapshot = snapshot_,
          .last_input = last_input,
          .cues = cues_->release(),
          .answers = std::exchange(answers_, {}),
          .bytes = bytes,
          .received_at = heard_at_,
          .messages = std::exchange(messages_, {}),
          .lane = lane,
          .deferred = deferred_,
          .cues_through = cues_->complete_through(),
          .own_motion = own_motion_,
          .own_movement = own_movement_};
}

}  // namespace packraid::client
