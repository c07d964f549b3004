#include "console/server/observer.hpp"

#include "sim/session/session.hpp"
#include "wire/frames/frame_delta.hpp"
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

v1::Observation Observer::observe(const session::Session& session) {
  v1::Observation observation;
  *observation.mutable_status() = wire::status_of(session, Seat());

  v1::Frame& frame = *observation.mutable_frame();
  frame.set_tick(session.now().count());
  *frame.mutable_run() = observation.status().run();
  wire::Snapshot snapshot = wire::snapshot_of(session);
  wire::write_delta(told_, snapshot.entities, frame);
  told_ = std::move(snapshot.entities);
  for (const session::Cue& cue : cues_) wire::write_cue(cue, session.now(), *frame.add_cues());
  cues_.clear();
  return observation;
}

}  // namespace packraid::console
