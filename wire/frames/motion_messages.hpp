#pragma once

#include <optional>
#include <span>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "sim/core/result.hpp"
#include "sim/movement/controller.hpp"
#include "sim/session/views.hpp"

// The controller's state, rules and triangles, to and from protobuf.
namespace packraid::wire {

void write_motion(const movement::State& state, v1::PlayerMotion& out);
/// Numbers that no server sends are cut down to what a step can work with.
movement::State read_motion(const v1::PlayerMotion& motion);

void write_movement_rules(const movement::Rules& rules, v1::MovementRules& out);
/// Fails with PROTOCOL_MISMATCH for another version of the controller, or with MALFORMED_REPLY.
Result<movement::Rules> read_movement_rules(const v1::MovementRules& rules);

/// For the mission's own numbers it sets no field.
void write_own_movement(const std::optional<session::OwnMovement>& movement, v1::OwnMovement& out);
/// Also empty for numbers that `read_movement_rules` refuses, which only a client that predicts would miss.
std::optional<session::OwnMovement> read_own_movement(const v1::OwnMovement& movement);

void write_mesh_part(std::span<const movement::Triangle> triangles, v1::CollisionMeshPart& out);
/// Appends its triangles to `mesh`. Fails with MALFORMED_REPLY.
Status read_mesh_part(const v1::CollisionMeshPart& part, std::vector<movement::Triangle>& mesh);

}  // namespace packraid::wire
