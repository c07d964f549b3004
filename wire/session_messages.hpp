#pragma once

#include <optional>

#include "packraid/v1/session.pb.h"
#include "sim/core/result.hpp"
#include "sim/session/input.hpp"
#include "sim/session/views.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::wire {

constexpr int max_inputs_in_a_message = 64;

/// "/packraid.v1.SessionService/" and `name`.
std::string session_method(std::string_view name);

void write_input(const session::Input& input, v1::PlayerInput& out);
/// Fails with BAD_INPUT if a number does not fit.
Result<session::Input> read_input(const v1::PlayerInput& input);

void write_cue(const session::Cue& cue, Ticks frame_tick, v1::Cue& out);
/// Empty for a kind from a later server.
std::optional<session::Cue> read_cue(const v1::Cue& cue, Ticks frame_tick);

v1::RunState run_state_of(const session::Session& session, Seat owner);
session::Phase read_phase(const v1::RunState& run);
std::optional<session::Results> read_results(const v1::RunState& run);

v1::Welcome welcome_to(const session::Session& session, Seat seat);
/// All but the session's id.
v1::SessionStatus status_of(const session::Session& session, Seat owner);
// The parts of a status.
void write_vector(Vec3 v, v1::Vector3& out);
void write_explanation(const pack::Explanation& why, v1::EnemyStatus& out);
void write_objective(const squad::Objective& objective, v1::SquadObjective& out);
void write_squad(const squad::SquadStatus& squad, v1::SquadStatus& out);

}  // namespace packraid::wire
