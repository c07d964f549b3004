#include "content/sessions/game_library.hpp"

#include <algorithm>

#include "content/sessions/mission_files.hpp"
#include "content/sessions/party_file.hpp"
#include "content/sessions/run_scripts.hpp"
#include "content/sessions/script_folder.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_kept_levels = 32;
constexpr std::size_t max_added_levels = 4;

/// The hash of a TOML file leaves the order of its keys out, and frames go by the order of these.
void add_order(const session::Declarations& declared, StateHash& hash) {
  const auto add_names = [&](const auto& list) {
    for (const auto& one : list) hash.add(std::string_view(one.name));
  };
  add_names(declared.buttons);
  add_names(declared.kinds);
  add_names(declared.fields);
  add_names(declared.cues);
}

}  // namespace

session::Session Game::start(std::uint64_t seed, int start_players) const {
  session::RunPlan run = plan;
  if (start_players > 0) run.start_players = start_players;
  return {rules, std::move(run), seed};
}

Result<std::shared_ptr<const Game>> make_game(const SessionContent& base, const std::string& setup,
                                              const LevelProvider& levels) {
  SessionContent content = setup.empty() ? base : TRY(parse_setup(setup, "setup", base));
  if (!content.rules.game_rules) {  // A recording's rules come with their scripts unloaded.
    Problems problems;
    load_run_scripts(content, {}, problems);
    TRY(problems.status());
  }
  session::RunPlan plan = TRY(plan_run(content, levels));

  StateHash hash;
  Problems reported_above;
  hash.add(base.hash, TomlFile(setup, "setup", reported_above).hash());
  for (const session::StagePlan& stage : plan.stages) hash.add(stage.level->hash());
  add_order(content.rules.declared, hash);
  RuleFiles files = base.files;
  for (const std::string& path : content.scripts.used) {
    const std::string& text = files[path] = content.scripts.folder->files().at(path);
    hash.add(std::string_view(path), std::string_view(text));
  }
  return std::make_shared<const Game>(Game{content.rules, std::move(plan),
                                           fmt::format("{:016x}", hash.value()), std::move(files),
                                           content.loadouts});
}

Result<std::shared_ptr<GameLibrary>> GameLibrary::open(const std::filesystem::path& folder) {
  Problems problems;
  SessionContent content = load_session_content(folder, problems);
  TRY(problems.status());
  EncounterSetups encounters = load_encounter_setups(folder, content, problems);
  std::vector<LoadedMission> missions = load_missions(folder, content, problems);
  const std::vector<std::string> weapons =
      problems.error_count() == 0 ? weapons_of(missions) : std::vector<std::string>();
  PartyRules party = load_party_rules(folder, weapons, problems);
  TRY(problems.status());

  auto library =
      std::make_shared<GameLibrary>(folder, std::move(content), std::move(encounters), problems.all());
  library->party_rules_ = std::move(party);
  library->missions_.clear();
  for (LoadedMission& loaded : missions) library->missions_.push_back(std::move(loaded.mission));
  return library;
}

GameLibrary::GameLibrary(std::filesystem::path folder, SessionContent content, EncounterSetups encounters,
                         std::vector<Problem> warnings)
    : folder_(std::move(folder)),
      content_(std::move(content)),
      encounters_(std::move(encounters)),
      warnings_(std::move(warnings)),
      missions_{default_mission(content_)} {}

Status GameLibrary::bake_all() {
  Status first_failure = make_ready({});
  const auto make = [&](const std::string& setup, const std::string& source) {
    const Status made = make_ready(setup);
    if (!made && first_failure)
      first_failure = reworded(made.error(), "{}: {}", source, made.error().message);
  };
  for (const Mission& mission : missions_) {
    for (const MissionDifficulty& difficulty : mission.difficulties)
      make(difficulty.setup, fmt::format("missions/{}.toml, at {}", mission.id, in_quotes(difficulty.id)));
  }
  for (const auto& [file, setup] : encounters_) make(setup, file);
  return first_failure;
}

Status GameLibrary::make_ready(const std::string& setup) {
  if (ready_game(setup)) return {};
  auto game = TRY(make_game(content_, setup, std::bind_front(&GameLibrary::level, this, true)));
  const std::lock_guard lock(ready_mutex_);
  ready_.emplace(setup, std::move(game));
  return {};
}

std::shared_ptr<const Game> GameLibrary::ready_game(const std::string& setup) const {
  const std::lock_guard lock(ready_mutex_);
  const auto found = ready_.find(setup);
  return found == ready_.end() ? nullptr : found->second;
}

std::vector<std::string> GameLibrary::unready_encounters() const {
  std::vector<std::string> files;
  for (const auto& [file, setup] : encounters_) {
    if (!ready_game(setup)) files.push_back(file);
  }
  return files;
}

void GameLibrary::add_level(const std::string& name, std::shared_ptr<const world::Level> level) {
  const std::lock_guard lock(ready_mutex_);
  added_.remove_if([&](const auto& entry) { return entry.first == name; });
  added_.emplace_front(name, std::move(level));
  if (added_.size() > max_added_levels) added_.pop_back();
}

std::shared_ptr<const world::Level> GameLibrary::added_level(const std::string& name) const {
  const std::lock_guard lock(ready_mutex_);
  const auto found = std::ranges::find_if(added_, [&](const auto& entry) { return entry.first == name; });
  return found == added_.end() ? nullptr : found->second;
}

Result<std::string> GameLibrary::encounter_setup(const std::string& threat,
                                                 const std::string& difficulty) const {
  const std::string name = encounter_file(threat, difficulty);
  if (const auto found = encounters_.find(name); found != encounters_.end()) return found->second;
  return fail("NO_ENCOUNTER_PACK", "this encounter cannot be played: the content has no {}", in_quotes(name));
}

Result<std::shared_ptr<const Game>> GameLibrary::game(const std::string& setup) {
  if (std::shared_ptr<const Game> ready = ready_game(setup)) return ready;
  return make_game(content_, setup, std::bind_front(&GameLibrary::level, this, false));
}

std::shared_ptr<const world::Level> GameLibrary::find_baked(std::uint64_t hash,
                                                            std::span<const world::AgentSize> agents) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(baked_, [&](const Baked& baked) {
    return baked.level->hash() == hash && std::ranges::equal(baked.agents, agents);
  });
  return found == baked_.end() ? nullptr : found->level;
}

std::vector<Problem> GameLibrary::level_warnings(const Game& game) {
  const std::lock_guard lock(mutex_);
  std::vector<Problem> warnings;
  for (const Baked& baked : baked_) {
    const auto plays_it = [&](const session::StagePlan& stage) { return stage.level == baked.level; };
    if (std::ranges::any_of(game.plan.stages, plays_it))
      warnings.insert(warnings.begin(), baked.warnings.begin(), baked.warnings.end());
  }
  return warnings;
}

Result<std::shared_ptr<const world::Level>> GameLibrary::level(bool for_ready_game, const std::string& name,
                                                               std::span<const world::AgentSize> agents) {
  if (const auto added = added_level(name)) {
    if (std::ranges::equal(added->agents(), agents)) return added;
    return world::Level::bake(added->source(), agents);
  }
  std::error_code not_a_path;
  const auto changed = std::filesystem::last_write_time(name, not_a_path);  // A mesh may be exported again.
  const std::string key = not_a_path ? lower_case(name) : name;
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(baked_, [&](const Baked& baked) {
    return baked.name == key && baked.changed == changed && std::ranges::equal(baked.agents, agents);
  });
  if (found != baked_.end()) {
    baked_.splice(baked_.begin(), baked_, found);
  } else {
    std::vector<Problem> warnings;
    auto level = TRY(bake_stage_level(folder_, name, agents, warnings));
    baked_.push_front(
        {key, {agents.begin(), agents.end()}, changed, std::move(level), false, std::move(warnings)});
  }
  if (for_ready_game) baked_.front().in_ready_game = true;
  std::size_t spare = 0;
  baked_.remove_if([&](const Baked& baked) { return !baked.in_ready_game && ++spare > max_kept_levels; });
  return baked_.front().level;
}

}  // namespace packraid::content
