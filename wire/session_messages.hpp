#pragma once

#include "packraid/v1/session.pb.h"
#include "sim/session/views.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::session {
class Session;
}

// What the server says about a session, read from the simulation.
namespace packraid::wire {

v1::RunState run_state_of(const session::Session& session, Seat owner);
v1::Welcome welcome_to(const session::Session& session, Seat seat);
/// All but the session's id.
v1::SessionStatus status_of(const session::Session& session, Seat owner);
/// Adds `field`, which is serialized already, to the serialized `message` that has it under this number.
void append_field(std::string& message, int number, std::string_view field);
// The parts of a status.
void write_explanation(const pack::Explanation& why, v1::EnemyStatus& out);
void write_objective(const squad::Objective& objective, v1::SquadObjective& out);
void write_squad(const squad::SquadStatus& squad, v1::SquadStatus& out);

}  // namespace packraid::wire
