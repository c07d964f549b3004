#include "services/session/frame_writer.hpp"

#include <algorithm>

#include "wire/frames/frame_delta.hpp"
#include "wire/session_messages.hpp"
#include "wire/snapshot.hpp"

namespace packraid::services {

void FrameWriter::take_party(v1::Party party) {
  if (party.SerializeAsString() == party_.SerializeAsString()) return;
  party_ = std::move(party);
  ++party_version_;
}

void FrameWriter::take_tick(const session::Session& session, const ShownRun& run,
                            std::span<const session::Cue> cues) {
  session_ = &session;
  run_ = run;
  run_.goals_revision = session.goals_revision();
  cues_.add(session, cues);
  snapshot_.reset();
}

void FrameWriter::take_occupant(Seat seat, ParticipantId participant, Ticks now) {
  Occupant& occupant = occupants_[seat.value];
  if (occupant.participant != participant) occupant = {participant, now + Ticks{1}};
}

wire::FieldSpan FrameWriter::fields_for(Seat seat, const wire::Snapshot& world) {
  if (world.fields.empty()) return {};
  const bool had_the_seat = world.tick >= occupants_[seat.value].since;
  wire::list_fields_seen(world, session_->rules().declared, had_the_seat ? std::optional(seat) : std::nullopt,
                         seen_fields_);
  return seen_fields_;
}

void FrameWriter::take_snapshot() {
  snapshot_ = last_taken_ = std::make_shared<const wire::Snapshot>(wire::snapshot_of(*session_));
  for (const session::Player& player : session_->players()) {
    motions_[player.seat.value] = player.motion;
    movements_[player.seat.value] = player.own_movement;
  }
}

v1::ServerMessage& FrameWriter::frame_after(ClientBaseline& baseline) {
  if (run_.held_stage) snapshot_ = baseline.latest ? baseline.latest : last_taken_;
  if (!snapshot_) take_snapshot();
  if (after_.snapshot != snapshot_ || baseline != before_ || run_.held_stage) {
    before_ = baseline;
    write();
  }
  baseline = after_;
  return message_;
}

bool FrameWriter::has_run_changed(const ClientBaseline& baseline, const wire::Snapshot& now) const {
  const wire::Snapshot* before = baseline.snapshot.get();
  return before == nullptr || now.epoch != before->epoch || now.stage != before->stage ||
         run_ != baseline.run;
}

bool FrameWriter::has_news_for(const ClientBaseline& baseline) const {
  return !snapshot_ || has_run_changed(baseline, *snapshot_) || baseline.party_version != party_version_ ||
         baseline.messages_through != chat_.last_number();
}

std::shared_ptr<const wire::Snapshot> FrameWriter::world_for_datagrams() {
  if (run_.is_over() || run_.notice != Notice::none || run_.held_stage) return nullptr;
  if (!snapshot_) take_snapshot();
  return snapshot_;
}

bool FrameWriter::has_shown(EntityId entity) const {
  return last_taken_ &&
         std::ranges::binary_search(last_taken_->entities, entity.value, {}, &wire::EntityRow::id);
}

void FrameWriter::write() {
  static const wire::Snapshot nothing;
  const wire::Snapshot& before = before_.snapshot ? *before_.snapshot : nothing;
  const wire::Snapshot& now = *snapshot_;
  after_ = before_;
  after_.cues_through = now.tick;
  after_.snapshot = after_.latest = snapshot_;
  after_.run = run_;
  after_.messages_through = chat_.last_number();
  after_.party_version = party_version_;

  v1::Frame& frame = *message_.mutable_frame();
  frame.Clear();
  frame.set_tick(now.tick.count());
  if (has_run_changed(before_, now)) *frame.mutable_run() = run_state_of(*session_, run_, roster_);
  if (before_.party_version != party_version_) *frame.mutable_party() = party_;
  if (!before_.snapshot) chat_.write_history(before_.messages_through, frame);
  chat_.write_since(before_.messages_through, frame);
  cues_.write_since(before_.cues_through, frame);
  if (before_.has_lane) frame.set_last_cue(cues_.last_number(now.tick));
  if (!before_.dense) return wire::write_delta(before.entities, now.entities, frame);
  after_.predictor.write(before.entities, now.entities, frame);
  wire::pack_cues(frame);
}

}  // namespace packraid::services
