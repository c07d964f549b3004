#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "netsim/cohort/rule_checker.hpp"
#include "netsim/cohort/scenario_runner.hpp"
#include "netsim/cohort/verdict.hpp"
#include "netsim/cohort/worker.hpp"
#include "netsim/scenario/level_names.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"
#include "wire/recording_reader.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::message_of;
using testing::must;

constexpr const char* lights_the_beacon = R"(
loadouts = ["scout", "Engineer"]
steps = [
  { do = "wait", doors = "gate", locked = true, mark = "set" },
  { do = "walk", peers = "B", to = "goal", goal = "light", background = true },
  { do = "walk", peers = "A", to = "entity", entities = "beacon", interact = true },
  { do = "wait", peers = "A", field.flares = 2 },
  { do = "wait", goal.light = false },
  { do = "keep_pressing", peers = "B", button = "charge", while = { field.flares = "< 6" } },
  { do = "walk", peers = "A", to = "marker", marker = "vault" },
  { do = "wait", peers = "B", field.flares = 6 },
  { do = "pause", seconds = 1 },
]
expect = [
  { that = "a", from = "set + 0.1", peers = "A", lost.flares = 1, gained.flares = 0 },
  { that = "a", peers = "A", cues.flash = 1, cue_amount.flash = 7 },
  { that = "b", peers = "B", gained.flares = 6, cues.flash = 0, field.trade = "engineer", moved = "> 2" },
  { that = "c", entities = "beacon", when = "at_end", field.lit = true, cues_received.flash = 1 },
  { that = "d", doors = "gate", when = "at_end", open = true, locked = true, field.marks = 5 },
  { that = "e", when = "at_end", field.marks = 1, count.beacon = 1, count.crate = 0 },
  { that = "f", when = "ever", goal.light = true, goal_seconds.light = "58 to 60" },
]
)";

/// The mission in tests/netsim/beacons, on the virtual link.
class ScriptedMission : public ::testing::Test {
 protected:
  static const fs::path& game_folder() {
    static const testing::Scratch scratch;
    static const fs::path folder = [] {
      fs::copy(content::shipped("content") / "sessions", scratch.path() / "sessions");
      fs::create_directory(scratch.path() / "levels");
      for (const fs::path& file : content::entries_of(content::shipped("content") / "levels"))
        fs::copy(file, scratch.path() / "levels");
      fs::copy("tests/netsim/beacons", scratch.path(), fs::copy_options::recursive);
      return scratch.path();
    }();
    return folder;
  }

  fs::path write(const std::string& text) const {
    return scratch.write("mine.toml", "mission = 'beacons'\n" + text);
  }

  Result<Scenario> load(const std::string& text) const {
    return load_scenario(write(text), library->content(), {.game = game_folder()});
  }

  void play(const std::string& text, wire::Lane lane = wire::Lane::stream) {
    scenario = must(load(text));
    const auto host = must(open_virtual_test_host({.peers = 2, .lane = lane}, library));
    result =
        run_scenario({scenario, {must(library->game(scenario.cases[0].setup))}, {}, 2, 1, *library}, *host);
    must(result.played);
    ASSERT_THAT(host->close(), ::testing::IsEmpty());
    evidence().recording = must(host->recording(evidence().session_id));
  }

  SessionEvidence& evidence() { return result.sessions.at(0); }

  /// Empty if every check holds.
  std::string trouble() const {
    RunReport run{.peers = 2, .checks = result.checks};
    judge_run(scenario, result.sessions, *library, true, run);
    return trouble_in(run);
  }

  /// With the recording, and then as against a deployed server.
  void expect_trouble(const ::testing::Matcher<std::string>& words) {
    EXPECT_THAT(trouble(), words);
    const std::string recording = std::exchange(evidence().recording, {});
    EXPECT_THAT(trouble(), words);
    evidence().recording = recording;
  }

  const std::shared_ptr<content::GameLibrary> library = must(content::GameLibrary::open(game_folder()));
  const testing::Scratch scratch;
  Scenario scenario;
  RunResult result;
};

TEST_F(ScriptedMission, ItsOwnThingsArePlayedAndJudgedAndFaultsInFramesAreCaught) {
  for (const wire::Lane lane : {wire::Lane::stream, wire::Lane::datagram}) {
    play(lights_the_beacon, lane);
    expect_trouble("");

    std::vector<PeerLog::Frame>& frames = evidence().peers[1].frames;
    wire::FieldList& shown = frames.at(frames.size() - 5).update.snapshot.fields;
    ASSERT_FALSE(shown.empty());
    ++shown.back().value;
    expect_trouble(HasSubstr("the field \"lit\" of entity"));
    --shown.back().value;

    ASSERT_NE(shown.front().entity, entity_of_peer(0))
        << "A is a scout, which is 0, and its flares are its own";
    std::vector<session::GameGoal>& goals = evidence().peers[1].trace.back().goals;
    goals.push_back({"light", "Do something else"});
    EXPECT_THAT(trouble(), HasSubstr("goals that the server never had"));
    goals.pop_back();

    shown.insert(shown.begin(), {entity_of_peer(0), 0, 2});
    expect_trouble(AllOf(HasSubstr("the field \"flares\" of entity 1, which is for its owner alone"),
                         HasSubstr("peer:     B")));
  }
}

TEST_F(ScriptedMission, WhatRulesDoToPlayersAndEnemiesRaisesNoFalseAlarm) {
  play(R"(
    difficulty = "tough"
    steps = [
      { do = "press", peers = "A", button = "blink" },
      { do = "press", peers = "B", button = "stumble" },
      { do = "pause", seconds = 0.5, mark = "fast" },
      { do = "walk", peers = "A", to = [-7, 0, -7], mark = "there" },
      { do = "press", peers = "B", button = "summon", facing = "A" },
      { do = "wait", from = "start", windups = 1 },
    ]
    expect = [
      { that = "a", peers = "A", from = "fast", to = "there", moved = "> 4", seconds = "< 0.95" },
      { that = "a", peers = "A", from = "fast", field.haste = "17 to 20" },
      { that = "b", peers = "B", damage_taken = 80, healed = 10, when = "at_end", health = 480 },
      { that = "c", spawns = 2, appeared.spitter = 1, when = "at_end", count.crawler = 1 },
      { that = "d", members = "crawler", why = "It guards the den", field.marks = 2, moved = 0 },
      { that = "e", members = "spitter", why = "not guards" },
    ])");
  EXPECT_EQ(trouble(), "");

  std::vector<PeerLog::Frame>& frames = evidence().peers[0].frames;
  frames.at(frames.size() - 5).update.own_movement.reset();
  EXPECT_THAT(trouble(), HasSubstr("the numbers that it moves by"));
}

TEST_F(ScriptedMission, AnEnemyMayComeAttackAndGoWithinOneTick) {
  play(R"(
    steps = [{ do = "press", peers = "A", button = "ambush" }, { do = "wait", from = "start", windups = 3 }]
    expect = [{ that = "no tick ended with the third there", spawns = 2 }])");
  EXPECT_EQ(trouble(), "");
}

TEST_F(ScriptedMission, APeerRevivesAndFetchesAndGoesBackUnderASetupOfTheScenariosOwn) {
  play(R"(
    setup = { player.revive_time = 0.5, fields.spare = { of = ["session"] } }
    steps = [
      { do = "walk", peers = "B", to = [-6, 0, 6] },
      { do = "keep_reviving" },
      { do = "keep_fetching", peers = "B", entities = "crate", while = { field.flares = "< 10" } },
      { do = "press", peers = "A", button = "faint", mark = "down" },
      { do = "wait", peers = "B", field.flares = 14 },
      { do = "wait", peers = "B", moved = 8 },
    ]
    expect = [
      { that = "a", peers = "A", revives = 1, when = "at_end", down = false },
      { that = "b", appeared.crate = 1, when = "at_end", count.crate = 0, field.spare = 0 },
    ])");
  EXPECT_EQ(trouble(), "");
}

TEST_F(ScriptedMission, ClaimsThatAreWrongFail) {
  play(R"(
    steps = [{ do = "pause", seconds = 0.5 }]
    expect = [
      { that = "a", peers = "all", when = "at_end", field.flares = 3 },
      { that = "b", doors = "all", open = true },
      { that = "c", goal.ligth = false },
    ])");
  expect_trouble(AllOf(HasSubstr("peer B (seat 1): field.flares 4"), HasSubstr("door gate: open false"),
                       HasSubstr("it never was; did you mean \"light\"?")));
}

TEST_F(ScriptedMission, NoPathLeadsThroughALockedDoor) {
  play("steps = [{ do = 'wait', count.beacon = 1 }, { do = 'walk', to = 'marker', marker = 'vault' }]");
  EXPECT_THAT(trouble(), HasSubstr("happened: none did"));
}

TEST_F(ScriptedMission, AScriptsErrorIsInEveryReportAndItsBundlePlaysAgain) {
  Job job{.scenario = write("steps = [{ do = 'press', button = 'explode' }, { do = 'wait', deaths = 1 }]"),
          .link = "virtual",
          .content = game_folder(),
          .scratch = scratch.path(),
          .bundles = scratch.path() / "bundles"};
  const SuiteReport suite{.runs = must(play_job(job))};
  const RunReport& run = suite.runs.at(0);
  EXPECT_EQ(run.outcome, Outcome::failed);
  const auto fault = std::ranges::find(run.checks, "No script fails", &Check::name);
  ASSERT_NE(fault, run.checks.end());
  EXPECT_GT(fault->tick, 0);
  for (const std::string& report : {as_text(suite), as_json(suite), as_junit(suite), as_html(suite)})
    EXPECT_THAT(report, AllOf(HasSubstr("scripts/beacons.lua:71"), HasSubstr("scripts/beacons.lua:72")));
  EXPECT_THAT(as_html(suite), ::testing::Not(HasSubstr("<fuse>")));

  const std::string text = as_text(suite);
  EXPECT_EQ(fault, run.checks.begin());
  EXPECT_EQ(text.find("<fuse>"), text.rfind("<fuse>")) << text;
  EXPECT_THAT(text, ::testing::Not(HasSubstr("peer:")));
  EXPECT_EQ(text.find("at tick:"), text.rfind("at tick:")) << text;
  EXPECT_THAT(run.replay, ::testing::EndsWith(fmt::format("--tick {}", fault->tick)));
  const std::string recording = must(content::read_file(run.recording, wire::max_recording_bytes));
  EXPECT_EQ(must(wire::RecordingReader::open(recording)).marks().size(), 1U);

  job.scenario = run.bundle + "/scenario.toml";
  job.content = run.bundle + "/game";
  job.bundles = scratch.path() / "again";
  EXPECT_EQ(must(play_job(job)).at(0).final_hashes, run.final_hashes);
}

TEST_F(ScriptedMission, TheLastLinesThatScriptsPrintAreInTheReportsOfARunThatPasses) {
  const Job job{.scenario = write("steps = [{ do = 'press', peers = 'A', button = 'chatter' }, "
                                  "{ do = 'wait', from = 'start', field.marks = 60 }]"),
                .link = "virtual",
                .content = game_folder(),
                .scratch = scratch.path()};
  const SuiteReport suite{.seed = job.first_seed,
                          .runs = unpack_runs(pack_runs(must(play_job(job)))).value()};
  const RunReport& run = suite.runs.at(0);
  ASSERT_EQ(run.outcome, Outcome::passed) << trouble_in(run);
  ASSERT_EQ(run.printed.size(), max_printed_lines_a_run);
  EXPECT_EQ(run.printed.back().tick - run.printed.front().tick, 49);
  EXPECT_THAT(as_text(suite),
              AllOf(HasSubstr("(the last 50 of 60 lines)"), ::testing::Not(HasSubstr("\x1b")),
                    HasSubstr(fmt::format("tick {}, scripts/beacons.lua:78: ", run.printed.back().tick))));
  EXPECT_THAT(as_json(suite), AllOf(HasSubstr("line 60"), HasSubstr("\"printed_count\": 60")));
}

TEST_F(ScriptedMission, MisspeltNamesAreErrorsWithSuggestions) {
  const auto problem = [&](const std::string& step, const std::string& keys = "") {
    const Result<Scenario> loaded = load(keys + "\nsteps = [{ do = 'wait', deaths = 1 }, { " + step + " }]");
    return loaded ? message_of(check_names_in_levels(*loaded, *library)) : loaded.error().message;
  };
  for (const auto& [step, words] : std::vector<std::pair<std::string, std::string>>{
           {"do = 'wait', peers = 'A', field.flars = 1", "did you mean \"flares\""},
           {"do = 'wait', peers = 'A', field.trade = 'scot'", "did you mean \"scout\""},
           {"do = 'wait', field.flares = 1", "this is a field of player"},
           {"do = 'wait', peers = 'all', field.flares = 1", "name one peer"},
           {"do = 'wait', peers = 'A', lost.haste = 1", "a countdown has no total"},
           {"do = 'wait', cues.flsh = 1", "did you mean \"flash\""},
           {"do = 'wait', count.becon = 1", "did you mean \"beacon\""},
           {"do = 'wait', doors = 'gaet', open = true", "did you mean \"gate\""},
           {"do = 'wait', members = 'all', why = 'script'", "peers cannot see this"},
           {"do = 'press', button = 'charg'", "did you mean \"charge\""},
           {"do = 'walk', to = 'marker', marker = 'valt'", "did you mean \"vault\""},
           {"do = 'keep_fetching', entities = 'crat'", "did you mean \"crate\""},
           {"do = 'keep_reviving', while = { moved = 1 }", "no total"}}) {
    EXPECT_THAT(problem(step), AllOf(HasSubstr("mine.toml:3: error"), HasSubstr(words))) << step;
  }
  EXPECT_THAT(problem("do = 'roam'", "loadouts = ['scot']"), HasSubstr("did you mean \"scout\""));
  EXPECT_THAT(problem("do = 'roam'", "difficulty = 'tugh'"), HasSubstr("did you mean \"tough\""));
}

}  // namespace
}  // namespace packraid::netsim
