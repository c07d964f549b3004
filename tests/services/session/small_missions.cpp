#include "tests/services/session/small_missions.hpp"

#include "content/files/files.hpp"

namespace packraid::testing {

SmallMissions::SmallMissions() {
  for (const char* folder : {"sessions", "levels"})
    std::filesystem::copy(content::shipped("content") / folder, path() / folder);
  std::filesystem::create_directories(path() / "missions");
  std::filesystem::create_directories(path() / "encounters/aggressive_dog");
  write("sessions/run.toml", R"(version = 1
    [[stages]]
    level = "arena"
    goal = "cleared"
    reward = 5
    packs = [{ members = [{ type = "crawler", at = [-32, 0, -32], scripted = 600.0 }] }]
  )");
  write("sessions/party.toml", R"(version = 1
    [loadouts.standard]
    [loadouts.tank]
    locked = true
    health_percent = 300
  )");
  write("missions/default.toml", "version = 1\nmission.reward_item = 'fish'");
  write("missions/vault.toml", "version = 1\nmission.backend_only = true");
  write("missions/duo.toml", R"(version = 1
    player.health = 40
    [mission]
    name = "Two of us"
    min_players = 2
    max_players = 3
    party_scaling.enemy_health_percent = [100, 150]
    [difficulties.easy]
    reward_percent = 200
    [difficulties.hard]
    reward_percent = 400
  )");
  write("encounters/aggressive_dog/easy.toml", standing_dog);
}

std::shared_ptr<content::GameLibrary> SmallMissions::library() const {
  auto library = must(content::GameLibrary::open(path()));
  must(library->bake_all());
  return library;
}

const std::shared_ptr<content::GameLibrary>& small_missions() {
  static const SmallMissions files;
  static const auto library = files.library();
  return library;
}

v1::CreateSessionRequest mission_request(const std::string& mission_id,
                                         const std::vector<std::string>& guests) {
  v1::CreateSessionRequest request;
  request.set_mission_id(mission_id);
  for (const std::string& guest : guests) request.add_guests()->set_player_id(guest);
  return request;
}

}  // namespace packraid::testing
