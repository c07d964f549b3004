#include "netsim/cohort/plan.hpp"

#include <algorithm>
#include <set>

#include "client/core/raid_client.hpp"
#include "client/core/session_client.hpp"
#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "content/raids/load.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/link/child.hpp"
#include "netsim/link/shipped.hpp"
#include "netsim/scenario/level_names.hpp"
#include "netsim/scenario/scenario.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Runs in one virtual worker share their baked levels.
constexpr int max_seeds_in_a_job = 25;
constexpr client::RetryPolicy first_contact{10s, 3s};

/// What a deployed stack offers.
struct Deployment {
  bool dev = false;
  bool has_raids = false;
};

Result<Deployment> ask_deployment(const SuiteOptions& options, SuiteReport& report) {
  const v1::HostStatus host =
      TRY(client::SessionClient(client::connect(options.server, options.connection), first_contact)
              .host_status()
              .wait());
  if (host.build() != report.build) {
    // A failed check, with exit status 1, and not a wrong call.
    return with_code(Code::aborted,
                     fail("OTHER_BUILD", "the server is build {} and this is \"{}\", so no run could pass",
                          in_quotes(host.build()), report.build));
  }
  if (host.content_hash() != report.content_hash) {
    return fail("CONTENT_MISMATCH",
                "the server has content {} and this has \"{}\": name its folder with --content",
                in_quotes(host.content_hash()), report.content_hash);
  }
  const std::string& raids = options.raid_server.empty() ? options.server : options.raid_server;
  const Result<v1::GetClockReply> clock =
      client::RaidClient(client::connect(raids, options.connection), first_contact).get_clock().wait();
  if (!clock && (clock.error().code != Code::unimplemented || !options.raid_server.empty()))
    return clock.error();
  return Deployment{host.dev(), clock.ok()};
}

/// Tries it in another process, since there is no way back out of a private network.
Status try_packet_link(const SuiteOptions& options, const fs::path& scratch) {
  const fs::path log = scratch / "probe.log";
  const auto probe =
      TRY(Child::start({.command = {options.program, "netsim", "exec", "--", "true"}, .output_file = log}));
  if (probe->wait() == 0) return {};
  std::string said = TRY(content::read_file(log, 65'536));
  said = said.substr(0, said.rfind(" ("));
  return fail("PACKET_LINK_UNAVAILABLE", "{}", said.substr(said.find(' ') + 1));
}

Status choose_link(const SuiteOptions& options, const fs::path& scratch, SuiteReport& report) {
  report.link = options.link;
  if (!options.server.empty()) {
    if (report.link.empty()) report.link = "proxy";
    if (report.link == "proxy") return {};
    return fail("BAD_LINK", "the {} link cannot reach a deployed server: use the proxy link", report.link);
  }
  if (options.link == "packet") return try_packet_link(options, scratch);
  if (!options.link.empty()) return {};
  const Status packet = try_packet_link(options, scratch);
  report.link = packet ? "packet" : "proxy";
  if (!packet) report.link_note = packet.error().message;
  return {};
}

/// Empty if it can be played.
std::string why_not(const Scenario& scenario, int peers, const SuiteOptions& options,
                    const std::optional<Deployment>& deployment) {
  if (!options.level.empty() && !scenario.any_level)
    return "it is written for a level of its own, not for --level";
  if (scenario.uses(Verb::raid) && options.link == "virtual") return "raids need a link with sockets";
  const auto waits_for_a_lane = [](const ScenarioStep& step) { return step.claim.needs_lane(); };
  if (lane_named(options.lane) == wire::Lane::stream && std::ranges::any_of(scenario.steps, waits_for_a_lane))
    return "it waits for a peer's lane, so it needs --lane datagram";
  const MissionChoice& mission = scenario.mission;
  if (!scenario.has_setup && (peers < mission.min_players || peers > mission.max_players)) {
    return fmt::format("its mission is for {} to {} players: choose a size with --peers", mission.min_players,
                       mission.max_players);
  }
  if (!deployment) return {};
  if (scenario.uses(Verb::raid) && !deployment->has_raids)
    return "the server has no raid service; name one with --raid-server";
  if (scenario.uses(Verb::raid) && scenario.has_session() && !options.raid_server.empty())
    return "it needs both services at one address";
  if (scenario.has_setup && !deployment->dev) return "a production server refuses scenario setups";
  if (scenario.uses(Verb::kill_host)) return "it kills its host";
  const auto needs_server = [](const Expectation& one) { return one.claim.needs_server(); };
  if (std::ranges::any_of(scenario.expectations, needs_server))
    return "it is judged from the server's own trace";
  return {};
}

/// A shipped scenario may name an enemy, a level or a target that another game does not have.
bool may_skip_scenarios(const SuiteOptions& options) {
  return options.scenarios.empty() && !is_shipped_game(options.content);
}

/// Whether the game has the targets, raccoons and live encounters for a scenario's raids.
Status check_raids(const Scenario& scenario, const fs::path& folder, const content::GameLibrary& library) {
  content::Problems problems;
  const raid::GameRules game = content::load_raid_rules(folder, problems);
  TRY(problems.status());
  for (const ScenarioStep& step : scenario.steps) {
    if (step.verb != Verb::raid) continue;
    const raid::Target* target = TRY(raid::find_target(game, step.raid.target));
    if (std::ranges::max(step.raid.crew) >= game.hideout.starters.size()) {
      return fail("BAD_CREW", "the starter roster has only {} raccoons", game.hideout.starters.size());
    }
    if (!scenario.uses(Verb::play_encounter)) continue;
    for (const raid::Threat& threat : target->threats.entries)
      TRY(library.encounter_setup(threat.id, raid::name_of(target->destination.difficulty)));
  }
  return {};
}

/// Each scenario with each cohort size. A shipped one that does not load in the user's game has its error.
struct Entry {
  std::string name;
  int peers = 0;
  Result<Scenario> scenario;
};

std::vector<std::string> names_to_play(const SuiteOptions& options) {
  if (!options.scenarios.empty()) return options.scenarios;
  std::vector<std::string> names = shipped_names("scenarios");
  if (lane_named(options.lane) == wire::Lane::datagram)
    std::ranges::move(shipped_names("scenarios/datagram"), std::back_inserter(names));
  return names;
}

Result<std::vector<Entry>> load_entries(const SuiteOptions& options) {
  content::Problems problems;
  const content::SessionContent content = content::load_session_content(options.content, problems);
  TRY(problems.status());
  std::vector<Entry> entries;
  std::map<std::string, fs::path> files;
  for (const std::string& name : names_to_play(options)) {
    for (const int peers : std::set(options.peers.begin(), options.peers.end())) {
      Result<Scenario> scenario = load_scenario(name, content, {peers, options.level, options.content});
      if (!scenario && !may_skip_scenarios(options)) return scenario.error();
      if (scenario && files.emplace(scenario->name, scenario->file).first->second != scenario->file) {
        return fail("BAD_SCENARIO", "two scenarios are called {}", in_quotes(scenario->name));
      }
      entries.push_back({scenario ? scenario->name : name, peers, std::move(scenario)});
    }
  }
  return entries;
}

/// Not those of shipped scenarios, some of which have blind enemies on purpose.
void note_warnings(const Scenario& scenario, SuiteReport& report) {
  if (scenario.file.parent_path() == content::shipped("scenarios")) return;
  for (const content::Problem& warning : scenario.warnings) add_warning(describe(warning), report.warnings);
}

void add_jobs(const Scenario& scenario, int peers, const SuiteOptions& options, const std::string& link,
              std::deque<Job>& jobs) {
  const int batch = link == "virtual" ? max_seeds_in_a_job : 1;
  const bool at_raid_server = !scenario.has_session() && !options.raid_server.empty();
  for (int done = 0; done < options.seeds; done += batch) {
    jobs.push_back({.scenario = scenario.file,
                    .name = scenario.name,
                    .may_skip = may_skip_scenarios(options) && options.level.empty(),
                    .peers = peers,
                    .link = link,
                    .lane = options.lane,
                    .profile = options.profile,
                    .first_seed = options.seed + done,
                    .seeds = std::min(batch, options.seeds - done),
                    .draws_first = done == 0,
                    .level = options.level,
                    .server = at_raid_server ? options.raid_server : options.server,
                    .tls = options.connection.tls.has_value(),
                    .trusted = options.connection.tls ? options.connection.tls->trusted : "",
                    .program = options.program,
                    .content = options.content});
  }
}

}  // namespace

std::string skip_reason_for(const Error& error) {
  constexpr std::string_view label = ": error: ";
  const std::string first = error.message.substr(0, error.message.find('\n'));
  const std::size_t place_end = has_reason(error, "BAD_SCENARIO") ? first.find(label) : std::string::npos;
  return "it does not fit this game: " +
         (place_end == std::string::npos ? first : first.substr(place_end + label.size()));
}

void note_skipped(const std::string& scenario, int peers, const std::string& reason, SuiteReport& report) {
  report.skipped.push_back({.scenario = scenario,
                            .peers = peers,
                            .link = report.link,
                            .seed = report.seed,
                            .outcome = Outcome::skipped,
                            .reason = reason});
}

Result<std::deque<Job>> plan_suite(const SuiteOptions& options, const fs::path& scratch,
                                   SuiteReport& report) {
  const std::vector<Entry> entries = TRY(load_entries(options));
  const auto library = TRY(content::GameLibrary::open(options.content));
  report.build = wire::build_id();
  report.content_hash = TRY(library->game())->content_hash;
  report.profile = describe(options.profile);
  report.seed = options.seed;
  report.lane = options.lane;
  TRY(choose_link(options, scratch, report));
  std::optional<Deployment> deployment;
  if (!options.server.empty()) deployment = TRY(ask_deployment(options, report));

  std::deque<Job> jobs;
  for (const auto& [name, peers, scenario] : entries) {
    std::string reason =
        scenario ? why_not(*scenario, peers, options, deployment) : skip_reason_for(scenario.error());
    if (reason.empty() && scenario->uses(Verb::raid) && !deployment) {
      if (const Status fits = check_raids(*scenario, options.content, *library); !fits)
        reason = skip_reason_for(fits.error());
    }
    if (const Status fits = reason.empty() ? check_names_in_levels(*scenario, *library) : Status(); !fits) {
      if (!may_skip_scenarios(options)) return fits.error();
      reason = skip_reason_for(fits.error());
    }
    if (reason.empty()) {
      note_warnings(*scenario, report);
      add_jobs(*scenario, peers, options, report.link, jobs);
    } else if (options.scenarios.empty()) {
      note_skipped(name, peers, reason, report);
    } else {
      return fail("CANNOT_PLAY", "{} cannot be played: {}", in_quotes(name), reason);
    }
  }
  return jobs;
}

}  // namespace packraid::netsim
