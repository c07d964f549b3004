#include "console/server/observer.hpp"

#include "sim/session/session.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/session_messages.hpp"
#include "wire/snapshot.hpp"

namespace packraid::console {
namespace {

/// Cues are only drawn, and none shows for longer than this.
constexpr Ticks cue_life{30};

}  // namespace

void Observer::listen(const session::Session& session) {
  std::erase_if(cues_, [&](const session::Cue& cue) { return session.now() - cue.tick > cue_life; });
  cues_.insert(cues_.end(), session.cues().begin(), session.cues().end());
}

std::string Observer::observe(const session::Session& session, std::string_view status) {
  v1::Observation observation;
  v1::Frame& frame = *observation.mutable_frame();
  frame.set_tick(session.now().count());
  *frame.mutable_run() = wire::run_state_of(session, Seat());
  wire::Snapshot snapshot = wire::snapshot_of(session);
  wire::write_snapshot_delta(told_, snapshot, frame);
  told_ = std::move(snapshot);
  for (const session::Cue& cue : cues_) wire::write_cue(cue, session.now(), *frame.add_cues());
  cues_.clear();

  v1::SessionStatus run;
  *run.mutable_run() = frame.run();
  std::string bytes = observation.SerializeAsString();
  wire::append_field(bytes, v1::Observation::kStatusFieldNumber,
                     std::string(status) + run.SerializeAsString());
  return bytes;
}

}  // namespace packraid::console
