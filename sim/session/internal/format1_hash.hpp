#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// The hash that recordings of format 1 hold for each tick. It leaves out much of the state, and what it
/// takes in must never change.
std::uint64_t format1_hash_of(const SessionState& state);

}  // namespace packraid::session
