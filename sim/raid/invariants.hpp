#pragma once

#include "sim/raid/raid.hpp"

// What the rules keep true, and rely on. Each check fails with BROKEN_INVARIANT and says what is wrong.
namespace packraid::raid {

Status check_invariants(const Hideout& hideout);
/// The message names the raid.
Status check_invariants(const Raid& raid);
/// Also that the raid and its hideout's roster agree on who is out on it.
Status check_invariants(const Raid& raid, const Hideout& hideout);

}  // namespace packraid::raid
