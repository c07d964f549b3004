#include "netsim/scenario/scenario.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "content/files/files.hpp"
#include "content/files/toml_draft.hpp"
#include "netsim/link/shipped.hpp"
#include "netsim/scenario/game_steps.hpp"
#include "netsim/scenario/mission_choice.hpp"
#include "netsim/scenario/movement_steps.hpp"
#include "netsim/scenario/omissions.hpp"
#include "netsim/scenario/read_claim.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/input.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;
using content::Table;

constexpr int scenario_version = 1;
constexpr std::size_t max_file_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_entries = 500;
constexpr std::size_t max_name_bytes = 200;
constexpr PeerSet only_a{1};

const std::vector<std::string>& verb_names() {
  static const std::vector<std::string> names{
      "walk",           "roam",      "stand",     "shoot",         "hold_fire",     "press",
      "wait",           "pause",     "link",      "disconnect",    "rejoin",        "leave",
      "reset",          "end",       "kill_host", "rehost",        "raid",          "await_raid",
      "play_encounter", "jump",      "dash",      "crouch",        "sprint",        "climb",
      "open_door",      "shut_door", "tour",      "keep_pressing", "keep_fetching", "keep_reviving"};
  return names;
}

bool is_for_one_peer(Verb verb) {
  return verb == Verb::reset || verb == Verb::end || verb == Verb::play_encounter ||
         verb == Verb::open_door || verb == Verb::shut_door;
}

std::vector<Table> read_list(const Table& root, std::string_view key) {
  std::vector<Table> tables = root.tables(key);
  if (tables.size() <= max_entries) return tables;
  root.error(key, fmt::format("has more than {} entries", max_entries));
  return {};
}

/// Reads the steps and expectations of one file, which refer to each other by marks.
class ScriptReader {
 public:
  ScriptReader(const session::Rules& rules, fs::path folder) : rules_(rules), folder_(std::move(folder)) {}

  ScenarioStep read_step(const Table& table) {
    ScenarioStep step{.verb = static_cast<Verb>(table.choice("do", verb_names())), .place = table.place()};
    step.timeout = from_seconds<Micros>(table.number("timeout", {0.1, max_step_seconds}, 60));
    if (step.verb != Verb::wait)
      step.peers = read_peers(table, is_for_one_peer(step.verb) ? only_a : PeerSet{});
    read_details(table, step);
    read_game_step(table, rules_, step);
    read_movement_step(table, rules_, step);
    if (step.verb == Verb::rehost || step.verb == Verb::play_encounter) ++session_;
    step.mark = lower_case(table.text("mark", ""));
    if (step.mark.find_first_of("+ ") != std::string::npos)
      table.error("mark", "cannot hold a space or a plus sign");
    if (!step.mark.empty() && !sessions_.emplace(step.mark, session_).second)
      table.error("mark", "is taken already");
    return step;
  }

  Expectation read_expectation(const Table& table) const {
    Expectation expectation{table.text("that"), table.place(), read_expected_claim(table, rules_),
                            read_time(table, "from", "start"), read_time(table, "to", "end")};
    const int from = session_of(expectation.from);
    const int to = session_of(expectation.to);
    if (from != every_session && to != every_session && from != to)
      table.error("to", "is in another session than `from`");
    return expectation;
  }

 private:
  static constexpr int every_session = -1;

  int session_of(const ScenarioTime& time) const {
    return sessions_.contains(time.mark) ? sessions_.at(time.mark) : every_session;
  }

  void read_details(const Table& table, ScenarioStep& step) const {
    switch (step.verb) {
      case Verb::walk:
        step.goal = read_goal(table);
        step.background = table.flag("background", false);
        break;
      case Verb::shoot:
        step.fire = read_fire_order(table);
        break;
      case Verb::wait:
        step.claim = read_awaited_claim(table, rules_);
        if (table.has("from")) step.from = read_awaited_time(table);
        break;
      case Verb::pause:
        step.duration = from_seconds<Ticks>(table.number("seconds", {0, max_step_seconds}));
        step.timeout += std::chrono::duration_cast<Micros>(step.duration);
        break;
      case Verb::link:
        if (table.has("profile")) step.profile = read_profile(table);
        break;
      case Verb::reset:
      case Verb::end:
        step.refused = table.text("refused", "");
        break;
      case Verb::raid:
        step.raid = read_raid_order(table);
        break;
      case Verb::await_raid:
        step.until = static_cast<RaidStage>(
            table.choice("until", {"dispatched", "encounter", "backup_sent", "resolved", "home"}));
        break;
      default:
        break;
    }
  }

  Goal read_goal(const Table& table) const {
    Goal goal = read_place(table, "to", rules_);
    const bool is_fixed = goal.kind == Goal::point || goal.kind == Goal::marker;
    goal.within_m = table.number("within", {0.05, 1000}, is_fixed ? 0.3 : 1);
    goal.interacts = table.flag("interact", false);
    return goal;
  }

  FireOrder read_fire_order(const Table& table) const {
    std::vector<std::string> weapons(rules_.weapons.size());
    std::ranges::transform(rules_.weapons, weapons.begin(), &session::Weapon::name);
    return {read_member_type(table, rules_), static_cast<std::uint8_t>(table.choice("weapon", weapons, 0)),
            table.flag("once", false), table.flag("chase", false)};
  }

  static RaidOrder read_raid_order(const Table& table) {
    RaidOrder order{table.text("target")};
    for (const double number : table.numbers("crew", {1, 1000}))
      order.crew.push_back(static_cast<std::size_t>(number) - 1);
    order.sends_backup = table.flag("backup", true);
    if (order.crew.empty())
      table.error("crew", "needs at least one raccoon, by its place in the starter roster");
    return order;
  }

  Profile read_profile(const Table& table) const {
    const Result<Profile> profile = load_profile(table.text("profile"), folder_);
    if (!profile) table.error("profile", profile.error().message);
    return profile ? *profile : Profile{};
  }

  ScenarioTime read_awaited_time(const Table& table) const {
    ScenarioTime time = read_time(table, "from", "start");
    if (time.mark != "start" && session_of(time) != session_) {
      table.error("from", "must be \"start\" or an earlier mark of the same session");
    }
    return time;
  }

  ScenarioTime read_time(const Table& table, std::string_view key, const std::string& fallback) const {
    std::string text = lower_case(table.text(key, fallback));
    std::erase(text, ' ');
    const std::size_t plus = text.find('+');
    ScenarioTime time{text.substr(0, plus)};
    if (plus != std::string::npos) {
      const std::optional<double> seconds = number_in(std::string_view(text).substr(plus + 1));
      if (seconds && *seconds >= 0 && *seconds <= max_step_seconds) {
        time.offset = from_seconds<Ticks>(*seconds);
      } else {
        table.error(key, fmt::format("after the plus sign come seconds, from 0 to {}", max_step_seconds));
      }
    }
    if (!sessions_.contains(time.mark)) {
      std::vector<std::string> known;
      known.reserve(sessions_.size());
      for (const auto& [mark, session] : sessions_) known.push_back(mark);
      table.error(key,
                  fmt::format("no step has the mark {}{}", in_quotes(time.mark), suggest(time.mark, known)));
    }
    return time;
  }

  const session::Rules& rules_;
  fs::path folder_;
  int session_ = 0;
  std::map<std::string, int> sessions_{{"start", every_session}, {"end", every_session}};  ///< Of each mark.
};

/// The file that a stage is played on, unless that is one of the game's levels.
std::optional<fs::path> level_file_of(const std::string& written, const Scenario& scenario,
                                      const ScenarioOptions& options) {
  if (scenario.any_level && !options.level.empty()) return fs::absolute(options.level);
  if (written.find_first_of("./") == std::string::npos) return std::nullopt;
  return scenario.file.parent_path() / written;
}

std::vector<NamedLevel> read_level_files(const Table& root, const Scenario& scenario,
                                         const ScenarioOptions& options) {
  std::vector<Table> owners = root.tables("cases");
  owners.push_back(root);
  std::vector<NamedLevel> levels;
  for (const Table& owner : owners) {
    for (const Table& stage : owner.table("setup").tables("stages")) {
      if (const auto file = level_file_of(stage.text("level"), scenario, options))
        levels.push_back({stage.place().key, *file});
    }
  }
  return levels;
}

void check_level_names(const Scenario& scenario, const ScenarioOptions& options,
                       content::Problems& problems) {
  std::set<std::string> seen;  // Cases may share their stages.
  for (const Case& one : scenario.cases) {
    for (std::size_t stage = 0; stage < one.content.run.stages.size(); ++stage) {
      const std::string& name = one.content.run.stages[stage].level_name;
      if (name.empty() || level_file_of(name, scenario, options) || !seen.insert(name).second) continue;
      const Result<fs::path> file = content::stage_level_path(options.game, name);
      if (file) continue;
      const char* hint = is_shipped_game(options.game) ? " (to play in your own game, add --content)" : "";
      problems.error(one.content.stage_places[stage].level, file.error().message + hint);
    }
  }
}

/// It names the folders of bundles.
std::string read_name(const Table& root, const fs::path& file) {
  std::string name = root.text("name", file.stem());
  if (root.has("name") && (name.empty() || name.size() > max_name_bytes ||
                           name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)) {
    root.error("name", fmt::format("must have 1 to {} bytes, and no slash", max_name_bytes));
  }
  return name;
}

/// The text that the server gets: play starts when the whole cohort is in, and level files are found from
/// anywhere.
std::string setup_text(std::size_t index, const std::string& mission_setup, const Scenario& scenario,
                       const ScenarioOptions& options) {
  const content::SessionContent& content = scenario.cases[index].content;
  content::TomlDraft draft(scenario.source);
  draft.merge(content::TomlDraft(mission_setup), "");
  draft.merge("setup");
  draft.merge(fmt::format("cases[{}].setup", index));
  draft.set("run", "start_players", options.peers);
  if (options.peers > content.rules.seats) draft.set("player", "seats", options.peers);
  for (std::size_t stage = 0; stage < content.run.stages.size(); ++stage) {
    if (const auto file = level_file_of(content.run.stages[stage].level_name, scenario, options))
      draft.set(fmt::format("stages[{}]", stage), "level", file->string());
  }
  return draft.text();
}

bool needs_session(const ScenarioStep& step) {
  return step.verb != Verb::raid && step.verb != Verb::await_raid && step.verb != Verb::link &&
         step.verb != Verb::pause;
}

/// Mistakes that no one step or key shows.
void check_whole(const Scenario& scenario, const Table& root) {
  if (scenario.steps.empty()) root.error("steps", "a scenario needs at least one step");
  if (!scenario.uses(Verb::raid) && scenario.expectations.empty() && !scenario.uses(Verb::wait) &&
      !scenario.uses(Verb::tour)) {
    root.error("expect", "a scenario needs something that must hold: an expectation, a wait or a raid");
  }
  if (scenario.any_level && !root.table("setup").has("stages"))
    root.error("any_level", "needs stages in the setup");
  const bool is_live = scenario.uses(Verb::play_encounter);
  if ((is_live || scenario.uses(Verb::await_raid)) && !scenario.uses(Verb::raid)) {
    root.error("steps", "await_raid and play_encounter need a raid step");
  }
  if (!is_live) return;
  if (scenario.has_setup) root.error("setup", "an encounter is played in its own setup");
  if (!scenario.mission.id.empty()) root.error("mission", "an encounter is played in its own setup");
  if (std::ranges::find_if(scenario.steps, needs_session)->verb != Verb::play_encounter) {
    root.error("steps", "there is no session for the steps before play_encounter to play in");
  }
}

std::vector<Case> read_cases(const Table& root, const content::SessionContent& content) {
  const content::SessionContent shared = content::read_setup(root.table("setup"), content);
  std::vector<Case> cases;
  for (const Table& table : read_list(root, "cases")) {
    cases.push_back(
        {.name = table.text("name"), .content = content::read_setup(table.table("setup"), shared)});
  }
  if (cases.empty()) cases.push_back({.content = shared});
  return cases;
}

}  // namespace

const std::string& name_of(Verb verb) { return verb_names().at(static_cast<std::size_t>(verb)); }

std::string file_and_line(const content::Place& place) {
  return fmt::format("{}:{}", place.file, place.line);
}

std::string Scenario::title_of(const ScenarioStep& step) const {
  return fmt::format("Step {}, {}", &step - steps.data() + 1, name_of(step.verb));
}

bool Scenario::uses(Verb verb) const {
  return std::ranges::find(steps, verb, &ScenarioStep::verb) != steps.end();
}

bool Scenario::has_session() const {
  return !expectations.empty() || std::ranges::any_of(steps, needs_session);
}

std::vector<const Claim*> Scenario::claims() const {
  std::vector<const Claim*> all;
  const auto add = [&](const auto& part) {
    if (part.omission.extent != Omission::whole) all.push_back(&part.claim);
  };
  std::ranges::for_each(steps, add);
  std::ranges::for_each(expectations, add);
  return all;
}

Result<Scenario> load_scenario(const std::string& name_or_file, const content::SessionContent& content,
                               const ScenarioOptions& options) {
  const fs::path path = TRY(find_shipped_or_own("scenarios", name_or_file));
  const std::string source = TRY(content::read_file(path, max_file_bytes));
  content::Problems problems;
  const content::TomlFile file(source, path.string(), problems);
  const Table root = file.root();
  if (root.integer("version", {1, 1e6}, scenario_version) > scenario_version) {
    return fail("BAD_SCENARIO", "{} is for a newer packraid; this one reads version {}",
                in_quotes(path.string()), scenario_version);
  }
  const ChosenMission mission = TRY(read_mission_choice(root, options.game, content));
  // The names of a mission that was not found would each be one more error.
  if (mission.is_unknown) TRY(problems.status("BAD_SCENARIO"));
  const content::SessionContent base =
      mission.setup.empty() ? content : TRY(content::parse_setup(mission.setup, path.string(), content));
  Scenario scenario{.name = read_name(root, path),
                    .file = fs::absolute(path),
                    .about = root.text("about", ""),
                    .must_fail = root.flag("must_fail", false),
                    .any_level = root.flag("any_level", false),
                    .cases = read_cases(root, base),
                    .source = source,
                    .mission = mission.choice,
                    .has_setup = root.has("setup") || root.has("cases")};
  read_loadouts(root, options.game, scenario, problems);
  if (scenario.has_setup && mission.scales_to(options.peers))
    root.warn("mission", "with a setup on top, its enemies are not scaled to the size of the party");
  ScriptReader reader(scenario.cases.front().content.rules, scenario.file.parent_path());
  for (const Table& table : read_list(root, "steps")) scenario.steps.push_back(reader.read_step(table));
  for (const Table& table : read_list(root, "expect"))
    scenario.expectations.push_back(reader.read_expectation(table));
  check_whole(scenario, root);
  if (scenario.has_session()) check_level_names(scenario, options, problems);
  file.report_unknown_keys();
  TRY(problems.status("BAD_SCENARIO"));
  scenario.warnings = problems.all();
  find_omissions(scenario, options.peers);
  scenario.level_files = read_level_files(root, scenario, options);

  for (std::size_t i = 0; i < scenario.cases.size(); ++i) {
    Case& one = scenario.cases[i];
    one.setup = scenario.has_setup ? setup_text(i, mission.setup, scenario, options) : mission.setup;
    if (scenario.has_setup) one.content = TRY(content::parse_setup(one.setup, path.string(), content));
  }
  return scenario;
}

}  // namespace packraid::netsim
