#include "content/sessions/mission_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/files/files.hpp"
#include "content/sessions/common_keys.hpp"
#include "content/sessions/mission_setup.hpp"
#include "content/sessions/run_scripts.hpp"
#include "content/sessions/setup_files.hpp"
#include "content/sessions/stage_check.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_difficulties = 8;
constexpr Range party_size_range{1, max_seats};

/// Reads the file's tables in layers, each on the one before, so that a problem has its line. Only then does
/// it merge them into the setups that are played.
class MissionReader {
 public:
  MissionReader(Mission defaults, const SessionContent& base, const std::filesystem::path& folder,
                Problems& problems)
      : mission_(std::move(defaults)), base_(base), folder_(folder), problems_(problems) {}

  void read(const Table& root) {
    const Table about = root.table("mission");
    mission_.name = read_label(about, "name", mission_.name);
    mission_.description = read_description(about);
    mission_.backend_only = about.flag("backend_only", false);
    mission_.reward_item = lower_case(read_label(about, "reward_item", mission_.reward_item));
    const SessionContent shared = read_shared_setup(root, about);
    mission_.loadouts = shared.loadouts;
    read_difficulties(root, shared, read_party_scaling(about));
    std::vector<std::string> ids;
    ids.reserve(mission_.difficulties.size());
    for (const MissionDifficulty& difficulty : mission_.difficulties) ids.push_back(difficulty.id);
    mission_.default_difficulty = ids[about.choice("default_difficulty", ids, 0)];
  }

  /// Call only if reading gave no error.
  LoadedMission merge(std::string_view text) {
    LoadedMission loaded{mission_};
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      MissionDifficulty& difficulty = loaded.mission.difficulties[i];
      difficulty.setup = mission_setup(
          {text, difficulty.id, mission_.min_players, mission_.max_players, layers_[i].percents}, base_);
      loaded.runs.push_back(read_merged(difficulty.setup, layers_[i].place));
      loaded.runs.back().stage_places = layers_[i].stage_places;
      loaded.runs.back().scripts.place = layers_[i].scripts_place;
      warn_of_endless_stages(loaded.runs.back());
    }
    return loaded;
  }

 private:
  struct Layer {
    Place place;
    std::vector<StagePlaces> stage_places;
    Place scripts_place;
    DifficultyPercents percents;
  };

  SessionContent read_layer(const Table& table, SessionContent below) {
    SessionContent content = read_setup(table, std::move(below));
    const std::vector<Table> written = table.tables("stages");
    for (std::size_t i = 0; i < std::min(written.size(), content.run.stages.size()); ++i) {
      const Result<std::filesystem::path> level = stage_level_path(folder_, content.run.stages[i].level_name);
      if (!level) written[i].error("level", level.error().message);
    }
    return content;
  }

  /// Only of the stages that this file has. A script can end any stage.
  void warn_of_endless_stages(const SessionContent& run) {
    for (std::size_t i = 0; i < run.run.stages.size() && run.scripts.entries.empty(); ++i) {
      const bool is_own = run.stage_places[i].goal.file == layers_.front().place.file;
      if (is_own && run.run.stages[i].goal == session::Goal::none)
        warn_of_endless_stage(run.stage_places[i], problems_);
    }
  }

  /// What all difficulties share. The party size is the seats and the players that play starts with.
  SessionContent read_shared_setup(const Table& root, const Table& about) {
    const Table player = root.table("player");
    const Table run = root.table("run");
    if (about.has("max_players") && player.has("seats"))
      player.error("seats", "`mission.max_players` sets this already; keep one of them");
    if (about.has("min_players") && run.has("start_players"))
      run.error("start_players", "`mission.min_players` sets this already; keep one of them");

    SessionContent below = base_;
    below.rules.seats = about.integer("max_players", party_size_range, base_.rules.seats);
    below.run.start_players = 1;
    SessionContent shared = read_layer(root, std::move(below));
    mission_.max_players = shared.rules.seats;
    const int inherited = std::min(base_.run.start_players, mission_.max_players);
    mission_.min_players = about.integer("min_players", party_size_range,
                                         run.has("start_players") ? shared.run.start_players : inherited);
    if (about.has("min_players") && mission_.min_players > mission_.max_players)
      about.error("min_players", fmt::format("this is more than `max_players`, {}", mission_.max_players));
    shared.run.start_players = mission_.min_players;
    return shared;
  }

  void read_difficulties(const Table& root, const SessionContent& shared,
                         const std::vector<session::PartyScale>& scaling) {
    const Table table = root.table("difficulties");
    const std::vector<std::string> ids = read_ordered_ids(table, max_difficulties, "difficulties");
    if (ids.empty()) {
      mission_.difficulties.front().party_scaling = scaling;
      layers_.push_back({root.place(), shared.stage_places, shared.scripts.place});
      return;
    }
    mission_.difficulties.clear();
    const std::set<std::string> inherited = inherited_faults(shared);
    for (const std::string& id : ids) {
      const Table written = table.table(id);
      mission_.difficulties.push_back({.id = id,
                                       .name = read_label(written, "name", id),
                                       .party_scaling = read_party_scaling(written, scaling)});
      layers_.push_back(read_difficulty(written, shared));
      const std::string prefix = written.place().key + ".";
      problems_.withdraw_errors([&](const Place& place) {
        return place.key.starts_with(prefix) && inherited.contains(place.key.substr(prefix.size()));
      });
    }
  }

  Layer read_difficulty(const Table& table, const SessionContent& shared) {
    for (const auto& [group, key] : {std::pair("player", "seats"), std::pair("run", "start_players")}) {
      if (table.table(group).has(key))
        table.table(group).error(key, "the party size is the same at every difficulty; set it in [mission]");
    }
    if (table.has("loadouts"))
      table.error("loadouts", "the loadouts are the same at every difficulty; write them as [loadouts.ID]");
    const SessionContent content = read_layer(table, shared);
    return {table.place(),
            content.stage_places,
            content.scripts.place,
            {.reward = table.integer("reward_percent", {0, max_percent}, 100),
             .enemy_health = table.integer("enemy_health_percent", some_percent, 100),
             .enemy_damage = table.integer("enemy_damage_percent", some_percent, 100)}};
  }

  /// Layers that are each sound may clash, as when one gives a pack a `spawn` and the next an `at`.
  SessionContent read_merged(const std::string& setup, const Place& place) {
    if (setup.size() > max_setup_bytes) {
      problems_.error(place, fmt::format("as one setup this has {} bytes; the limit is {}", setup.size(),
                                         max_setup_bytes));
    }
    Problems merged;
    SessionContent content = read_setup(TomlFile(setup, "", merged).root(), base_);
    for (const Problem& problem : merged.all()) {
      if (problem.severity != Severity::error) continue;
      problems_.error(place, fmt::format("together with the rest of the mission, {}: {}", problem.place.key,
                                         problem.message));
    }
    return content;
  }

  Mission mission_;
  std::vector<Layer> layers_;  ///< One for each difficulty.
  const SessionContent& base_;
  const std::filesystem::path& folder_;
  Problems& problems_;
};

}  // namespace

std::optional<LoadedMission> read_mission(const std::filesystem::path& path, Mission defaults,
                                          const SessionContent& base, const std::filesystem::path& folder,
                                          Problems& problems) {
  if (const auto fault = fault_of_id(path.stem().string())) {
    problems.error({path.parent_path().string()}, "a mission's file is named by its id, and " + *fault);
    return std::nullopt;
  }
  const Result<std::string> text = read_file(path, max_setup_bytes);
  if (!text) {
    problems.error({path.string()}, text.error().message);
    return std::nullopt;
  }
  Problems own;
  const TomlFile file(*text, path.string(), own);
  MissionReader reader(std::move(defaults), base, folder, own);
  if (is_readable(file, session_format_version)) {
    reader.read(file.root());
    file.report_unknown_keys();
  }
  std::optional<LoadedMission> loaded;
  if (own.error_count() == 0) loaded = reader.merge(*text);
  add_setup_problems(own, {}, problems);
  if (!loaded || own.error_count() > 0) return std::nullopt;
  loaded->file = path;
  const std::string context = "in the mission " + in_quotes(loaded->mission.id);
  bool scripts_are_sound = true;
  for (SessionContent& run : loaded->runs) scripts_are_sound &= load_run_scripts(run, context, problems);
  return scripts_are_sound ? loaded : std::nullopt;
}

}  // namespace packraid::content
