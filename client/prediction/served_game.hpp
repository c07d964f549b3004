#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/core/served_stage.hpp"
#include "sim/core/result.hpp"
#include "sim/session/rules.hpp"
#include "sim/world/level.hpp"

namespace packraid::client {

/// What a client with no content of its own predicts with.
struct ServedGame {
  std::string content_hash;
  session::PlayerRules player;  ///< As far as a server tells them: the body, eyes, reach and step credit.
  std::optional<movement::Rules> controller;
  /// Of each stage. With a controller they have triangles and ladders, but no navmesh.
  std::vector<std::shared_ptr<const world::Level>> levels;
};

/// `stages` are all of a session's, in order. Blocks while levels bake. Prediction with a controller is then
/// exact; without one it is close, since the navmesh is baked without the level's own settings. Fails with
/// PROTOCOL_MISMATCH for an unknown version of the controller, with MALFORMED_REPLY, or as a bake does.
Result<ServedGame> bake_served_game(std::span<const ServedStage> stages);

}  // namespace packraid::client
