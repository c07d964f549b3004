#include "console/server/replay.hpp"

#include <algorithm>

#include "services/session/recorded_game.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/session_messages.hpp"

namespace packraid::console {
namespace {

/// A few milliseconds of work, which is how long a request may have to wait.
constexpr int ticks_per_check = 60;

}  // namespace

Replay::Replay(wire::RecordingReader recording, wire::RecordingReader states,
               std::shared_ptr<content::GameLibrary> games)
    : recording_(std::move(recording)), states_(std::move(states)), games_(std::move(games)) {}

Result<Replay> Replay::open(std::string bytes, bool uploaded, const ReplaySettings& settings) {
  wire::RecordingReader recording = TRY(wire::RecordingReader::open(std::move(bytes)));
  // Simulating an upload would bake whatever levels it carries or names, beside the games being played.
  const bool trusted = !uploaded || settings.dev;
  const std::shared_ptr<content::GameLibrary> games = settings.games();
  if (recording.format() > 1) {
    Replay replay(recording.from_start(), recording.from_start(), games);
    replay.checking_ = trusted;
    if (!trusted)
      replay.unchecked_ =
          "only a server started with --dev simulates an upload; `packraid replay` checks it too";
    return replay;
  }

  if (!trusted && !recording.header().setup().empty()) {
    return fail(
        "DEV_ONLY",
        "this session had a setup of its own, so only a server started with --dev takes it as an upload");
  }
  services::Playback playback = TRY(services::Playback::open(recording.from_start(), games.get()));
  wire::RecordingReader states = TRY(
      wire::RecordingReader::open(wire::encode_start({}) + services::stage_records(playback.session())()));
  Replay replay(std::move(recording), std::move(states), games);
  replay.playback_ = std::move(playback);
  return replay;
}

void Replay::check_more() {
  for (int i = 0; i < ticks_per_check && checking_; ++i) {
    const Result<bool> more = check_next_tick();
    if (!more) unchecked_ = more.error().message;
    checking_ = more && *more;
  }
  if (!checking_) playback_.reset();
}

Result<bool> Replay::check_next_tick() {
  if (checked_ticks_ == recording_.tick_count()) return false;
  if (!playback_) playback_ = TRY(services::Playback::open(recording_.from_start(), games_.get()));
  const Result<bool> played = playback_->play_on();
  divergence_ = playback_->divergence();
  TRY(played);
  script_fault_ = playback_->script_fault();
  if (recording_.format() == 1) TRY(record_state(*playback_));
  ++checked_ticks_;
  return recording_.format() == 1 || !divergence_;  // Past a difference there is nothing left to compare.
}

Status Replay::record_state(const services::Playback& playback) {
  if (states_.recording().size_bytes() > wire::max_recording_bytes) {
    return fail("RECORDING_TOO_LARGE",
                "its state has filled {} MiB; `packraid replay` explains the later ticks",
                wire::max_recording_bytes >> 20U);
  }
  v1::RecordedTick tick;
  tick.set_state_hash(playback.hash());
  states_.extend(TRY(recorder_.encode(tick, playback.session())).compress());
  return {};
}

int Replay::last_tick() const { return (checking_ ? recording_ : states_.recording()).tick_count(); }

bool Replay::can_show(std::uint32_t tick) const {
  return std::min<std::int64_t>(std::max(tick, 1U), last_tick()) <= states_.recording().tick_count();
}

Result<v1::Observation> Replay::show(std::uint32_t tick) {
  wire::TickState moment =
      TRY(states_.at(static_cast<int>(std::min<std::int64_t>(std::max(tick, 1U), last_tick()))));
  v1::Observation observation;
  if (!shown_ || shown_->stage != moment.snapshot.stage)
    TRY(states_.recording().parse(wire::RecordKind::stage, moment.snapshot.stage,
                                  *observation.mutable_stage()));
  *observation.mutable_status() = moment.status;
  write_frame(std::move(moment), *observation.mutable_frame());
  write_findings(observation);
  return observation;
}

void Replay::write_frame(wire::TickState moment, v1::Frame& frame) {
  const Ticks now = moment.snapshot.tick;
  const wire::Snapshot before = std::move(shown_).value_or(wire::Snapshot());
  frame.set_tick(now.count());
  *frame.mutable_run() = moment.status.run();
  wire::write_snapshot_delta(before, moment.snapshot, frame);
  for (const session::Cue& cue : moment.recent_cues) {
    // The page keeps the cues that it has been sent, until it goes back.
    if (cue.tick > before.tick || now < before.tick) wire::write_cue(cue, now, *frame.add_cues());
  }
  shown_ = std::move(moment.snapshot);
}

void Replay::write_findings(v1::Observation& observation) const {
  observation.set_last_tick(last_tick());
  if (const std::optional<Error>& damage = recording_.damage()) observation.set_damage(damage->message);
  observation.set_checked_tick(checked_ticks_);
  observation.set_checking(checking_);
  observation.set_unchecked(unchecked_);

  const auto add_mark = [&](std::uint32_t tick, const char* kind, const std::string& text) {
    v1::ReplayMark& mark = *observation.add_marks();
    mark.set_tick(tick);
    mark.set_kind(kind);
    mark.set_text(text);
  };
  for (const v1::RecordedMark& mark : recording_.marks()) {
    const bool repeats = script_fault_ && !divergence_ && script_fault_ == services::ScriptFault::in(mark);
    add_mark(
        mark.tick(), services::kind_name(mark),
        services::printable_text(mark) + (repeats ? "\nSimulated again, it failed in the same way" : ""));
  }
  if (divergence_) {
    add_mark(divergence_->tick, "diverged",
             divergence_->error.message + (recording_.format() == 1
                                               ? ". From there on you see how this build plays it"
                                               : ". What you see is still what was recorded"));
  }
  std::ranges::stable_sort(*observation.mutable_marks(), {}, &v1::ReplayMark::tick);
}

}  // namespace packraid::console
