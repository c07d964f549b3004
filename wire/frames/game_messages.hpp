#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "sim/session/declarations.hpp"
#include "sim/session/game_views.hpp"

// What a game declares, and the goals that its rules set, to and from protobuf.
namespace packraid::wire {

/// The KIND of an entity of the first declared kind.
constexpr std::int32_t first_game_kind = 128;

void write_declarations(const session::Declarations& declared, v1::GameDeclarations& out);
/// It takes no more of each than a game may declare.
session::Declarations read_declarations(const v1::GameDeclarations& game);

void write_goals(std::span<const session::GameGoal> goals, v1::RunState& out);
std::vector<session::GameGoal> read_goals(const v1::RunState& run);

}  // namespace packraid::wire
