#include "services/session/frame_writer.hpp"

#include <algorithm>

#include "wire/frames/frame_delta.hpp"
#include "wire/session_messages.hpp"
#include "wire/snapshot.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_kept_cues = 8192;

}  // namespace

void CueLog::add(std::span<const session::Cue> cues) {
  cues_.insert(cues_.end(), cues.begin(), cues.end());
  for (; cues_.size() > max_kept_cues; cues_.pop_front()) last_dropped_ = cues_.front().tick;
}

void CueLog::write_since(Ticks since, Ticks frame_tick, v1::Frame& frame) const {
  // From the end, where the few that are wanted are still in the cache.
  auto cue = cues_.end();
  while (cue != cues_.begin() && std::prev(cue)->tick > since) --cue;
  for (; cue != cues_.end(); ++cue) wire::write_cue(*cue, frame_tick, *frame.add_cues());
}

void FrameWriter::take_party(v1::Party party) {
  if (party.SerializeAsString() == party_.SerializeAsString()) return;
  party_ = std::move(party);
  ++party_version_;
}

void FrameWriter::take_tick(const session::Session& session, const ShownRun& run,
                            std::span<const session::Cue> cues) {
  session_ = &session;
  run_ = run;
  cues_.add(cues);
  snapshot_.reset();
}

v1::ServerMessage& FrameWriter::frame_after(ClientBaseline& baseline) {
  if (run_.held_stage) snapshot_ = baseline.snapshot ? baseline.snapshot : last_taken_;
  if (!snapshot_ || baseline != before_ || run_.held_stage) {
    if (!snapshot_)
      snapshot_ = last_taken_ = std::make_shared<const wire::Snapshot>(wire::snapshot_of(*session_));
    before_ = baseline;
    write();
  }
  baseline = after_;
  return message_;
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
  after_.cues_through = run_.held_stage ? std::min(before_.cues_through, now.tick) : now.tick;
  after_.snapshot = snapshot_;
  after_.run = run_;
  after_.messages_through = chat_.last_number();
  after_.party_version = party_version_;

  v1::Frame& frame = *message_.mutable_frame();
  frame.Clear();
  frame.set_tick(now.tick.count());
  if (now.epoch != before.epoch || now.stage != before.stage || run_ != before_.run)
    *frame.mutable_run() = run_state_of(*session_, run_, roster_);
  if (before_.party_version != party_version_) *frame.mutable_party() = party_;
  if (!before_.snapshot) chat_.write_history(before_.messages_through, frame);
  chat_.write_since(before_.messages_through, frame);
  if (!run_.held_stage) cues_.write_since(before_.cues_through, now.tick, frame);
  if (!before_.dense) return wire::write_delta(before.entities, now.entities, frame);
  after_.predictor.write(before.entities, now.entities, frame);
  wire::pack_cues(frame);
}

}  // namespace packraid::services
