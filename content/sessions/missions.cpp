#include "content/sessions/missions.hpp"

#include "content/sessions/find_by_id.hpp"

namespace packraid::content {

Result<const Mission*> find_mission(std::span<const Mission> missions, std::string_view id) {
  return find_by_id(missions, id.empty() ? default_mission_id : id, "MISSION_NOT_FOUND",
                    "the game has no mission");
}

Result<const MissionDifficulty*> find_difficulty(const Mission& mission, std::string_view id) {
  return find_by_id<MissionDifficulty>(
      mission.difficulties, id.empty() ? mission.default_difficulty : id, "DIFFICULTY_NOT_FOUND",
      fmt::format("the mission {} has no difficulty", in_quotes(mission.id)));
}

}  // namespace packraid::content
