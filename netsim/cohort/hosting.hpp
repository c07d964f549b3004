#pragma once

#include "netsim/cohort/cohort.hpp"
#include "netsim/cohort/session_evidence.hpp"

// Getting a cohort into a session and out of it again.
namespace packraid::netsim {

/// Fails with OTHER_BUILD unless the host is this very build.
Status check_build(Cohort& cohort);

/// Creates the session for `evidence` and seats everyone in turn, so that A owns it and B is next in line.
/// A `setup` is played in place of the mission.
Status begin_session(Cohort& cohort, SessionEvidence& evidence, const MissionChoice& mission,
                     const std::string& setup, std::uint64_t seed);

/// The same for the session of a peer's pending encounter.
Status begin_encounter(Cohort& cohort, SessionEvidence& evidence, int peer, content::GameLibrary& library,
                       std::uint64_t seed);

/// Has the owner end the session, unless it is over. Links must be up.
Status end_session(Cohort& cohort, const SessionEvidence& evidence);

/// A host writes its recordings some time after the tick, and what it has not written dies with it.
Status await_recording(Cohort& cohort, const SessionEvidence& evidence, Ticks tick);

/// Moves the peers' logs into the evidence, and drops their streams.
void collect_logs(Cohort& cohort, SessionEvidence& evidence);

/// What the host still holds of these sessions, once it has had time to let go.
Result<std::vector<std::string>> left_on_host(Cohort& cohort, const std::vector<SessionEvidence>& sessions);

}  // namespace packraid::netsim
