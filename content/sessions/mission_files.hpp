#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "content/sessions/load.hpp"
#include "content/sessions/missions.hpp"

namespace packraid::content {

struct LoadedMission {
  Mission mission;
  /// What each difficulty's setup gives, with the places of its stages in the files that people wrote.
  std::vector<SessionContent> runs;
  std::filesystem::path file;  ///< Empty for a default mission that has none.
};

/// The default mission of a game that has no missions/default.toml.
Mission default_mission(const SessionContent& base);

/// The default mission, then the others of `folder`/missions, which need not exist, by id. Those with errors
/// are left out. `base` must have no errors.
std::vector<LoadedMission> load_missions(const std::filesystem::path& folder, const SessionContent& base,
                                         Problems& problems);

/// The files that `load_missions` reads.
std::vector<std::filesystem::path> mission_files(const std::filesystem::path& folder, Problems& problems);

/// The names of the weapons that any of the missions has.
std::vector<std::string> weapons_of(const std::vector<LoadedMission>& missions);

}  // namespace packraid::content
