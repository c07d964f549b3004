#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "content/files/problems.hpp"
#include "content/files/toml.hpp"
#include "content/sessions/party_rules.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// The text of each file of a game's sessions folder, by its name: "players.toml". Scripts go by their path:
/// "scripts/main.lua".
using RuleFiles = std::map<std::string, std::string>;

class ScriptFolder;

/// A run's Lua scripts, each by its path among `RuleFiles`.
struct RunScripts {
  std::vector<std::string> entries;  ///< `run.scripts`, in its order. Empty for a run with no script.
  Place place;                       ///< Of that key.
  std::vector<std::string> used;     ///< Once they are loaded: those, and all that they require, sorted.
  std::shared_ptr<const ScriptFolder> folder;  ///< All of the game's. Without it, none is loaded.
};

/// Where the parts of a stage are written, for problems that show only once it has its level.
struct StagePlaces {
  Place level;
  Place player_spawns;
  Place goal;
  Place core;
  std::vector<Place> packs;
};

/// Rules and a run as they are written: the run has no levels yet.
struct SessionContent {
  session::Rules rules;
  std::map<std::string, session::PackPlan> packs;  ///< The `[packs.NAME]` that stages can use.
  session::RunPlan run;
  std::uint64_t hash = 0;  ///< Of the values in the content folder's files. Levels have hashes of their own.
  std::vector<StagePlaces> stage_places;  ///< Of each of the run's stages.
  /// False if a file could not be parsed. What refers to its enemies, packs or weapons then cannot be judged.
  bool all_files_parsed = true;
  RuleFiles files;  ///< Those of the sessions folder, for recordings to carry.
  RunScripts scripts;
  std::vector<LoadoutOption> loadouts;  ///< A setup's own. If there are none, those of party.toml apply.
};

/// Reads the four files of `folder`/sessions, and `folder`/scripts. The result is of no use if that added
/// errors to `problems`.
SessionContent load_session_content(const std::filesystem::path& folder, Problems& problems);

/// The same for what needs only a game's declarations. Neither this nor any setup on it loads a script.
SessionContent load_session_content_without_scripts(const std::filesystem::path& folder, Problems& problems);

/// `load_session_content` from the text of those files. It opens no file. It leaves the scripts for
/// `make_game` to load, since a recording has only those that its setup uses.
SessionContent parse_session_content(const RuleFiles& files, Problems& problems);

/// `base` with a custom setup on top, in the same keys as the content. Stages, if it has any, replace the
/// run. The caller reports unknown keys. Scripts are not loaded, so `Rules::game_rules` is null.
SessionContent read_setup(const Table& setup, SessionContent base);

/// The same from TOML text, for which `name` stands in errors, with its scripts loaded. Fails with BAD_SETUP.
Result<SessionContent> parse_setup(std::string_view text, const std::string& name, SessionContent base);

/// Gives the level that a stage names, baked for exactly these sizes, in this order.
using LevelProvider = std::function<Result<std::shared_ptr<const world::Level>>(
    const std::string& level, std::span<const world::AgentSize> agents)>;

/// The file that a stage's `level` names: `folder`/levels/NAME.toml or, if it has a dot or a slash in it, the
/// file at that path. Fails with BAD_LEVEL.
Result<std::filesystem::path> stage_level_path(const std::filesystem::path& folder, const std::string& level);

/// Bakes the level at `stage_level_path`. Fails with BAD_LEVEL.
Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents);
/// The same, adding the level's warnings to `warnings`.
Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents,
                                                             std::vector<Problem>& warnings);

/// The content's run with its levels, laid out for `Session(content.rules, plan, seed)`.
Result<session::RunPlan> plan_run(const SessionContent& content, const LevelProvider& levels);

}  // namespace packraid::content
