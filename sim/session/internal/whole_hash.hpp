#pragma once

#include "sim/session/internal/state.hpp"

namespace packraid::session {

/// Of everything that can change in a session. Its rules and levels are left to the content hash.
std::uint64_t whole_hash_of(const SessionState& state);

}  // namespace packraid::session
