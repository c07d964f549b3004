#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "content/sessions/encounters.hpp"
#include "content/sessions/load.hpp"
#include "content/sessions/missions.hpp"
#include "content/sessions/party_rules.hpp"
#include "sim/session/session.hpp"

namespace packraid::content {

/// Everything that a session is played with but its seed.
struct Game {
  session::Rules rules;
  session::RunPlan plan;
  std::string content_hash;
  RuleFiles rule_files;  ///< For recordings to carry: those before the setup, and the scripts that it uses.
  std::vector<LoadoutOption> loadouts;  ///< Its setup's own: see `with_loadouts`.

  /// `start_players` of 0 leaves that to the plan.
  session::Session start(std::uint64_t seed, int start_players = 0) const;
};

/// The run of `base` with `setup`, if any, on top.
Result<std::shared_ptr<const Game>> make_game(const SessionContent& base, const std::string& setup,
                                              const LevelProvider& levels);

/// A content folder's rules and levels. Sessions share each baked level. Thread-safe.
class GameLibrary {
 public:
  /// Reads the session content. Levels are baked when a game first needs them.
  static Result<std::shared_ptr<GameLibrary>> open(const std::filesystem::path& folder);
  GameLibrary(std::filesystem::path folder, SessionContent content, EncounterSetups encounters,
              std::vector<Problem> warnings);

  const SessionContent& content() const { return content_; }
  const std::vector<Problem>& warnings() const { return warnings_; }
  /// The default one, then the others by id.
  const std::vector<Mission>& missions() const { return missions_; }
  const PartyRules& party_rules() const { return party_rules_; }
  /// Makes the game of every mission and encounter now, so that none reads a file later, whatever becomes of
  /// the folder. Blocks while levels bake. If one fails it still makes the others.
  Status bake_all();
  /// The game of a setup that `bake_all` has made, else null. It never waits for a bake.
  std::shared_ptr<const Game> ready_game(const std::string& setup) const;
  /// The files of the encounters that have no such game, sorted.
  std::vector<std::string> unready_encounters() const;

  /// Lets a setup's stage name a level that is in no file. Only the newest few are kept. It never waits for a
  /// bake.
  void add_level(const std::string& name, std::shared_ptr<const world::Level> level);

  /// The setup in which an encounter is played live. Fails with NO_ENCOUNTER_PACK.
  Result<std::string> encounter_setup(const std::string& threat, const std::string& difficulty) const;
  /// The content's own run with `setup`, if any, on top. Blocks while levels bake.
  Result<std::shared_ptr<const Game>> game(const std::string& setup = {});
  /// The level with this hash, if it is baked already for these sizes. Else null.
  std::shared_ptr<const world::Level> find_baked(std::uint64_t hash,
                                                 std::span<const world::AgentSize> agents);
  /// What was found amiss in the levels of a game that this library has just made, or keeps ready.
  std::vector<Problem> level_warnings(const Game& game);

 private:
  struct Baked {
    std::string name;
    std::vector<world::AgentSize> agents;
    std::filesystem::file_time_type changed;
    std::shared_ptr<const world::Level> level;
    bool in_ready_game = false;  ///< Such a level is never dropped.
    std::vector<Problem> warnings;
  };
  Result<std::shared_ptr<const world::Level>> level(bool for_ready_game, const std::string& name,
                                                    std::span<const world::AgentSize> agents);
  Status make_ready(const std::string& setup);
  std::shared_ptr<const world::Level> added_level(const std::string& name) const;

  const std::filesystem::path folder_;
  const SessionContent content_;
  const EncounterSetups encounters_;
  const std::vector<Problem> warnings_;
  std::vector<Mission> missions_;
  PartyRules party_rules_;
  std::mutex mutex_;        ///< Held while a level bakes.
  std::list<Baked> baked_;  ///< Most recently used first.
  mutable std::mutex ready_mutex_;
  std::map<std::string, std::shared_ptr<const Game>> ready_;  ///< By setup.
  /// By name, newest first. Under `ready_mutex_`.
  std::list<std::pair<std::string, std::shared_ptr<const world::Level>>> added_;
};

}  // namespace packraid::content
