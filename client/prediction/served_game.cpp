#include "client/prediction/served_game.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/session/movement.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::client {
namespace {

constexpr std::uint32_t max_served_ticks = 1'000'000;

session::PlayerRules served_player_rules(const v1::StageInfo::Player& player,
                                         const std::optional<movement::Rules>& controller) {
  session::PlayerRules rules{.radius = player.radius(),
                             .height = player.height(),
                             .eye_height = player.eye_height(),
                             .speed = player.speed(),
                             .shield = player.max_shield(),
                             .health = player.max_health(),
                             .interact_reach = player.interact_reach(),
                             .revive_time = Ticks(std::min(player.revive_ticks(), max_served_ticks)),
                             .step_credit = Ticks(std::min(player.step_credit(), max_served_ticks))};
  if (controller) {
    rules.movement = session::MovementRules{.step_height = controller->step_height / 1000.0F,
                                            .crouch_height = controller->crouch_height / 1000.0F,
                                            .crouch_eye_height = player.crouch_eye_height()};
  }
  return rules;
}

Result<std::shared_ptr<const world::Level>> bake_served_level(const ServedStage& stage,
                                                              const ServedGame& game) {
  world::LevelSource source{.name = stage.info.level()};
  // A float gives back the very millimetre that the server rounded its own to.
  source.triangles.reserve(stage.mesh->size());
  for (const auto& [a, b, c] : *stage.mesh)
    source.triangles.push_back({session::to_metres(a), session::to_metres(b), session::to_metres(c)});
  for (const v1::StageInfo::Ladder& ladder : stage.info.ladders()) {
    if (ladder.foot_mm_size() != 3 || ladder.top_mm_size() != 3)
      return fail("MALFORMED_REPLY", "an end of a ladder of stage {} is no point", stage.info.stage());
    const auto point = [](const auto& mm) { return session::to_metres({mm[0], mm[1], mm[2]}); };
    source.links.push_back({world::LinkKind::ladder, point(ladder.foot_mm()), point(ladder.top_mm()), true});
  }
  // The controller needs no navmesh, which is most of a bake and may need settings that are not served.
  if (game.controller && !source.triangles.empty())
    source.bounds = world::Bounds{source.triangles[0].a - 0.1F, source.triangles[0].a + 0.1F};
  const world::AgentSize agent{game.player.radius, game.player.height};
  return world::Level::bake(std::move(source), {&agent, 1});
}

}  // namespace

Result<ServedGame> bake_served_game(std::span<const ServedStage> stages) {
  if (stages.empty()) return fail("MALFORMED_REPLY", "a game has at least one stage");
  const v1::StageInfo& first = stages.front().info;
  ServedGame game{.content_hash = first.content_hash()};
  if (first.has_movement()) {
    const Result<movement::Rules> controller = wire::read_movement_rules(first.movement());
    if (!controller) return controller.error();
    game.controller = *controller;
  }
  game.player = served_player_rules(first.player(), game.controller);
  for (const ServedStage& stage : stages) {
    Result<std::shared_ptr<const world::Level>> level = bake_served_level(stage, game);
    if (!level) return reworded(level.error(), "stage {}: {}", game.levels.size(), level.error().message);
    game.levels.push_back(*std::move(level));
  }
  return game;
}

}  // namespace packraid::client
