#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "packraid/v1/session.pb.h"
#include "sim/core/result.hpp"
#include "sim/session/input.hpp"
#include "sim/session/views.hpp"

// What a player's lanes carry beside entities: inputs, cues and the state of the run.
namespace packraid::wire {

constexpr int max_inputs_in_a_message = 64;

/// "/packraid.v1.SessionService/" and `name`.
std::string session_method(std::string_view name);

void write_vector(Vec3 v, v1::Vector3& out);

void write_input(const session::Input& input, v1::PlayerInput& out);
/// Fails with BAD_INPUT if a number does not fit.
Result<session::Input> read_input(const v1::PlayerInput& input);

/// What a client sends on the datagram lane.
std::string datagram_of(const v1::DatagramInputs& message);
/// False for any other datagram, and for one with more inputs than a message may have.
bool read_datagram_inputs(std::string_view datagram, v1::DatagramInputs& message);

void write_cue(const session::Cue& cue, Ticks frame_tick, v1::Cue& out);
/// Empty for a kind from a later server.
std::optional<session::Cue> read_cue(const v1::Cue& cue, Ticks frame_tick);

session::Phase read_phase(const v1::RunState& run);
std::optional<session::Results> read_results(const v1::RunState& run);

}  // namespace packraid::wire
