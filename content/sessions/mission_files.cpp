#include "content/sessions/mission_files.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "content/files/files.hpp"
#include "content/files/optional_entry.hpp"
#include "content/sessions/mission_reader.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_missions = 256;

std::map<std::string, std::filesystem::path> mission_files_by_id(const std::filesystem::path& folder,
                                                                 Problems& problems) {
  std::map<std::string, std::filesystem::path> files;
  for (const std::filesystem::path& path : mission_files(folder, problems)) {
    const auto [first, is_new] = files.emplace(lower_case(path.stem().string()), path);
    if (!is_new) report_same_name(first->second, path, problems);
  }
  const std::size_t count = files.size() + (files.contains(std::string(default_mission_id)) ? 0 : 1);
  if (count <= max_missions) return files;
  problems.error({files.begin()->second.parent_path().string()},
                 fmt::format("there are {} missions; the limit is {}", count, max_missions));
  return {};
}

}  // namespace

Mission default_mission(const SessionContent& base) {
  return {.id = std::string(default_mission_id),
          .name = "The default run",
          .min_players = base.run.start_players,
          .max_players = base.rules.seats,
          .reward_item = "coins",
          .difficulties = {{.id = "normal", .name = "Normal"}},
          .default_difficulty = "normal"};
}

std::vector<std::filesystem::path> mission_files(const std::filesystem::path& folder, Problems& problems) {
  const auto missions = find_optional_entry(folder, "missions", problems);
  if (!missions) return {};
  std::error_code error;
  const std::filesystem::directory_iterator opened(*missions, error);
  if (error) problems.error({missions->string()}, "cannot read this folder: " + error.message());
  std::vector<std::filesystem::path> files = toml_files_in(*missions);
  for (const std::filesystem::path& file : files) problems.note_file(file.string());
  return files;
}

std::vector<LoadedMission> load_missions(const std::filesystem::path& folder, const SessionContent& base,
                                         Problems& problems) {
  std::map<std::string, std::filesystem::path> files = mission_files_by_id(folder, problems);
  std::vector<LoadedMission> missions{{default_mission(base), {base}}};
  if (const auto described = files.extract(std::string(default_mission_id))) {
    if (auto read = read_mission(described.mapped(), missions.front().mission, base, folder, problems))
      missions.front() = std::move(*read);
  }
  for (const auto& [id, path] : files) {
    Mission defaults = default_mission(base);
    defaults.id = defaults.name = id;
    defaults.reward_item = missions.front().mission.reward_item;
    if (auto read = read_mission(path, std::move(defaults), base, folder, problems))
      missions.push_back(std::move(*read));
  }
  return missions;
}

std::vector<std::string> weapons_of(const std::vector<LoadedMission>& missions) {
  std::set<std::string> names;
  for (const LoadedMission& mission : missions) {
    for (const SessionContent& run : mission.runs) {
      for (const session::Weapon& weapon : run.rules.weapons) names.insert(weapon.name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace packraid::content
