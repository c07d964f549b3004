#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "content/sessions/load.hpp"
#include "netsim/link/profile.hpp"
#include "netsim/scenario/claim.hpp"
#include "netsim/scenario/goal.hpp"

namespace packraid::netsim {

constexpr double max_step_seconds = 600;

/// A tick, named in the file as a mark with an optional offset: "lost + 1.5". Every session has the marks
/// "start" and "end".
struct ScenarioTime {
  std::string mark;
  Ticks offset{};
};

enum class Verb : std::uint8_t {
  walk,
  roam,
  stand,
  shoot,
  hold_fire,
  press,
  wait,
  pause,
  link,
  disconnect,
  rejoin,
  leave,
  reset,
  end,
  kill_host,
  rehost,
  raid,
  await_raid,
  play_encounter,
  jump,
  dash,
  crouch,
  sprint,
  climb,
  open_door,
  shut_door,
  tour,
  keep_pressing,
  keep_fetching,
  keep_reviving,
};

struct FireOrder {
  std::string type;  ///< Of the members to shoot at. Empty for any.
  std::uint8_t weapon = 0;
  bool once = false;
  bool chase = false;  ///< Walk to where one can be hit.
};

struct RaidOrder {
  std::string target;
  std::vector<std::size_t> crew;  ///< Indices into the starter roster. The rest are the backup.
  bool sends_backup = true;
};

enum class RaidStage : std::uint8_t { dispatched, encounter, backup_sent, resolved, home };

/// What a run passes over of a step or an expectation, and why.
struct Omission {
  enum Extent : std::uint8_t {
    none,
    some_peers,  ///< It applies to those of its peers that the cohort has.
    verdict,     ///< It is played or judged, but no value could break it.
    whole,
  };

  Extent extent = none;
  std::string reason;

  bool leaves_a_verdict() const { return extent == none || extent == some_peers; }
};

/// One line of the script. Which fields count depends on the verb.
struct ScenarioStep {
  Verb verb{};
  content::Place place;
  PeerSet peers;
  bool background = false;
  Micros timeout{};
  std::string mark;
  Omission omission;

  Goal goal;
  FireOrder fire;
  std::uint8_t button = 0;
  std::string game_button;  ///< In place of `button`.
  std::optional<Goal> facing;
  Ticks duration{};
  Ticks pause{};       ///< Between two presses.
  bool stops = false;  ///< The standing order.
  Claim claim;         ///< That it waits for, or while which its standing order holds. It may have no bounds.
  std::optional<ScenarioTime> from;
  std::optional<Profile> profile;  ///< Empty: the run's own.
  std::string refused;             ///< The reason that the server must give.
  RaidOrder raid;
  RaidStage until{};
};

struct Expectation {
  std::string that;
  content::Place place;
  Claim claim;
  ScenarioTime from;
  ScenarioTime to;
  Omission omission;
};

/// One setup to play the script in.
struct Case {
  std::string name;
  std::string setup;                ///< As TOML, the mission's included. Empty for the default run.
  content::SessionContent content;  ///< The same, as read here.
};

/// A stage that is played on a level file, not on one of the game's levels.
struct NamedLevel {
  std::string stage;  ///< Its table in the scenario, as in "cases[0].setup.stages[1]".
  std::filesystem::path file;
};

/// What a session is asked for with, apart from a setup.
struct MissionChoice {
  std::string id;  ///< Empty if the scenario names no mission and no difficulty.
  std::string difficulty;
  bool backend_only = false;
  int min_players = 1;
  int max_players = max_peers;
  std::vector<std::string> loadouts;  ///< For each peer in turn, over and over. Empty for the default.
  bool has_locked_loadout = false;
};

struct Scenario {
  std::string name;
  std::filesystem::path file;
  std::string about;
  bool must_fail = false;
  bool any_level = false;
  std::vector<Case> cases;  ///< At least one.
  std::vector<ScenarioStep> steps;
  std::vector<Expectation> expectations;
  std::string source;  ///< The text of the file.
  std::vector<NamedLevel> level_files;
  std::vector<content::Problem> warnings;
  MissionChoice mission;
  bool has_setup = false;  ///< Of its own, which only a development server takes.

  /// "Step 3, wait", for one of `steps`.
  std::string title_of(const ScenarioStep& step) const;
  bool uses(Verb verb) const;
  bool has_session() const;
  /// Of its steps and its expectations, but for those that are left out.
  std::vector<const Claim*> claims() const;
  /// Else its first session, if it has one, is that of an encounter.
  bool opens_with_session() const { return has_session() && !uses(Verb::play_encounter); }
};

/// What the same file is played with, beyond its own text.
struct ScenarioOptions {
  int peers = 2;
  std::filesystem::path level;  ///< In place of its own, if it allows any level. May be empty.
  std::filesystem::path game;   ///< The content folder, whose levels its stages may name.
};

/// By a shipped name or a path. Fails with every mistake in the file.
Result<Scenario> load_scenario(const std::string& name_or_file, const content::SessionContent& content,
                               const ScenarioOptions& options);

/// As it is written in files.
const std::string& name_of(Verb verb);

/// "FILE:LINE"
std::string file_and_line(const content::Place& place);

}  // namespace packraid::netsim
