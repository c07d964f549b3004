#pragma once

#include "netsim/cohort/frame_rules.hpp"
#include "netsim/cohort/session_evidence.hpp"

// For a session that has no recording, so that the peers' frames are all the evidence.
namespace packraid::netsim {

/// Holds the peers' frames against each other. Only a frame of a tick that another has too counts as tested.
FrameFindings compare_frames_of_peers(const SessionEvidence& evidence);

/// What expectations are judged on: the frames of one peer that show everything as at their own tick, each
/// with the cues up to that tick, and with what the other peers alone were shown. There must be a peer.
Trace fullest_trace_of_peers(const SessionEvidence& evidence);

}  // namespace packraid::netsim
