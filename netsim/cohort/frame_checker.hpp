#pragma once

#include <deque>
#include <map>
#include <vector>

#include "netsim/cohort/frame_rules.hpp"
#include "netsim/cohort/session_evidence.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::netsim {

/// Holds each frame that the peers got against the server's state, as a recording replays.
class FrameChecker {
 public:
  /// `evidence` must outlive it.
  explicit FrameChecker(const SessionEvidence& evidence);

  /// After each tick.
  void check_tick(const session::Session& session);
  FrameFindings finish(Ticks last_recorded);

 private:
  struct PeerProgress {
    std::size_t next_frame = 0;
    std::deque<session::Cue> owed_cues;  ///< Raised, and not yet in one of its frames.
  };

  void check_frame(int peer, const session::Session& session, wire::Snapshot& truth);
  std::string fault_in_entities(int peer, const client::Update& got, const wire::Snapshot& truth) const;

  const SessionEvidence& evidence_;
  std::vector<PeerProgress> peers_;
  /// The server's state at each tick that a deferred entity is shown at. Empty until that tick is replayed.
  std::map<Ticks, wire::Snapshot> earlier_;
  /// Each list that the server has had. They come on the stream, so a peer knows no tick for them.
  std::vector<std::vector<session::GameGoal>> goal_lists_{1};
  FrameFindings findings_;
};

}  // namespace packraid::netsim
