#include "services/session/mission_list.hpp"

#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

v1::Mission::DifficultyOption describe_difficulty(const content::MissionDifficulty& difficulty,
                                                  const content::Game& game) {
  v1::Mission::DifficultyOption option;
  option.set_difficulty(difficulty.id);
  option.set_name(difficulty.name);
  option.set_content_hash(game.content_hash);
  for (const session::StagePlan& stage : game.plan.stages) {
    option.add_levels(stage.level_name);
    option.add_stage_rewards(stage.reward);
  }
  return option;
}

v1::Loadout describe_loadout(const content::LoadoutOption& loadout) {
  v1::Loadout message;
  message.set_loadout_id(loadout.id);
  message.set_name(loadout.name);
  message.set_description(loadout.description);
  message.set_locked(loadout.locked);
  message.mutable_weapons()->Add(loadout.weapons.begin(), loadout.weapons.end());
  message.set_health_percent(loadout.health_percent);
  message.set_shield_percent(loadout.shield_percent);
  message.set_damage_percent(loadout.damage_percent);
  return message;
}

Result<v1::Mission> describe_mission(const content::Mission& mission, content::GameLibrary& library) {
  v1::Mission message;
  message.set_mission_id(mission.id);
  message.set_name(mission.name);
  message.set_description(mission.description);
  message.set_backend_only(mission.backend_only);
  message.set_min_players(mission.min_players);
  message.set_max_players(mission.max_players);
  message.set_default_difficulty(mission.default_difficulty);
  message.set_reward_item(mission.reward_item);
  for (const content::MissionDifficulty& difficulty : mission.difficulties) {
    const auto game = TRY(library.game(difficulty.setup));
    *message.add_difficulties() = describe_difficulty(difficulty, *game);
  }
  for (const content::LoadoutOption& loadout : mission.loadouts)
    *message.add_loadouts() = describe_loadout(loadout);
  return message;
}

}  // namespace

Result<v1::ListMissionsReply> list_missions(content::GameLibrary& library) {
  v1::ListMissionsReply reply;
  for (const content::Mission& mission : library.missions())
    *reply.add_missions() = TRY(describe_mission(mission, library));
  for (const content::LoadoutOption& loadout : library.party_rules().loadouts)
    *reply.add_loadouts() = describe_loadout(loadout);
  return reply;
}

}  // namespace packraid::services
