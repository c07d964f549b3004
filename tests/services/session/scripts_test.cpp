// What the session service does with a mission's scripts: their faults, lines, rewards and outcomes.

#include <fmt/format.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "services/common/metrics.hpp"
#include "services/session/playback.hpp"
#include "tests/services/session/simulated_encounter.hpp"
#include "tests/services/session/small_missions.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

/// The mission "scripted" has three stages, which pay 0, 10 and 20 scraps. It and the encounter run `script`.
std::shared_ptr<content::GameLibrary> library_with_script(const SmallMissions& files,
                                                          std::string_view script) {
  std::string setup = "run.scripts = ['main']\n";
  for (const int reward : {0, 10, 20})
    setup += fmt::format("[[stages]]\nlevel = 'arena'\ngoal = 'none'\nreward = {}\n", reward);
  std::filesystem::create_directories(files.path() / "scripts");
  files.write("scripts/main.lua", script);
  files.write("missions/default.toml", "version = 1\nmission.reward_item = 'scraps'");
  files.write("missions/scripted.toml", "version = 1\n" + setup);
  files.write("encounters/aggressive_dog/easy.toml", setup);
  return files.library();
}

class ServedScripts : public ::testing::Test {
 protected:
  ServedScripts() {
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  }
  ~ServedScripts() override {
    night.reset();
    spdlog::set_default_logger(usual_logger_);
  }

  void serve(std::string_view script, bool dev = false) {
    const auto record = [this](const std::string&) {
      return [this](std::string_view bytes) { recording += bytes; };
    };
    night.emplace(services::HostSettings{.dev = dev, .record = record}, library_with_script(files_, script));
  }

  Guest& play(std::string_view script, bool dev = false) {
    serve(script, dev);
    night->session =
        must(night->ask(night->calls().create_session(mission_request("scripted", {"den", "pal"}))));
    return night->join(night->session, night->connect("den"));
  }

  v1::RunResult result() {
    night->run_until([this] { return !night->runs_of("den").empty(); });
    return night->runs_of("den").front();
  }

  std::ptrdiff_t lines_logged() const { return std::ranges::count(log.str(), '\n'); }

  std::ostringstream log;
  std::string recording;
  std::optional<SimulatedEncounter> night;

 private:
  SmallMissions files_;
  const std::shared_ptr<spdlog::logger> usual_logger_ = spdlog::default_logger();
};

constexpr const char* fails_at_the_third_stages_end = R"(
  local function count_up() error("no\ninfo forged \27[2J") end
  on.stage_start(function() game.after(0.5, game.complete_stage) end)
  on.run_end(function() count_up() end)
)";

TEST_F(ServedScripts, AFaultLosesTheRunAndPaysNothingOfItsTick) {
  const double bugs_before = services::metrics().session_faults.Value();
  const double faults_before = services::script_faults("scripted", "SCRIPT_ERROR").Value();
  const Guest& den = play(fails_at_the_third_stages_end);
  const v1::RunResult run = result();
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_LOST);
  EXPECT_EQ(run.stages_cleared(), 2);
  EXPECT_EQ(night->scraps_of_the_den(), 10);
  EXPECT_FALSE(den.peer.results());
  EXPECT_EQ(services::metrics().session_faults.Value(), bugs_before);
  EXPECT_EQ(services::script_faults("scripted", "SCRIPT_ERROR").Value(), faults_before + 1);

  const auto tick = must(wire::RecordingReader::open(recording)).marks().at(0).tick();
  ASSERT_TRUE(den.ended());
  EXPECT_EQ(den.peer.ending()->reason, "SCRIPT_ERROR");
  EXPECT_THAT(den.peer.ending()->message, HasSubstr(fmt::format("at tick {}: scripts/main.lua:2: no", tick)));
  EXPECT_THAT(den.peer.ending()->message, ::testing::Not(HasSubstr("main.lua:4")));
  EXPECT_THAT(log.str(),
              HasSubstr(fmt::format("session {} of mission scripted is ended by its script at tick {}",
                                    night->session.session_id(), tick)));
  EXPECT_THAT(log.str(), HasSubstr("scripts/main.lua:4"));
  EXPECT_EQ(lines_logged(), 1) << log.str();
  EXPECT_THAT(log.str(), ::testing::Not(HasSubstr("\x1b")));
}

TEST_F(ServedScripts, ADevelopmentServerShowsPlayersTheTracebackAndTheRecordingFailsAlike) {
  const Guest& den = play(fails_at_the_third_stages_end, true);
  night->run_until([&] { return den.ended(); });
  EXPECT_THAT(den.peer.ending()->message, HasSubstr("\n  scripts/main.lua:4"));

  const wire::RecordingReader reader = must(wire::RecordingReader::open(recording));
  const std::optional<services::ScriptFault> marked = services::ScriptFault::in(reader.marks().at(0));
  ASSERT_TRUE(marked);
  auto playback = must(services::Playback::open(reader.from_start(), nullptr));
  while (must(playback.step())) {
  }
  EXPECT_EQ(playback.session().now().count(), reader.marks().at(0).tick());
  EXPECT_EQ(playback.script_fault(), marked);
}

TEST_F(ServedScripts, PrintedLinesAreLoggedAtALimitedRate) {
  const double instructions_before = services::script_metrics("scripted").instructions.Value();
  play("on.tick(function() for i = 1, 10 do print('line', i) end end)");
  night->run_for(10s);
  EXPECT_NEAR(lines_logged(), 50 + 10 * 5, 3);
  EXPECT_THAT(log.str(), ::testing::ContainsRegex("session " + night->session.session_id() +
                                                  " .* at tick [0-9]+, scripts/main.lua:1: \"line.*1\""));
  EXPECT_THAT(log.str(), HasSubstr("(after 59 lines that were left out)"));
  EXPECT_GT(services::script_metrics("scripted").instructions.Value(), instructions_before + 300 * 10);
  EXPECT_GT(services::script_metrics("scripted").seconds.Value(), 0);
}

TEST_F(ServedScripts, BonusesOutlastARaidServersRestartAndAWinMayComeEarly) {
  const Guest& den = play(R"(
    on.stage_start(function(stage)
      game.after(1, function()
        game.players()[1]:reward(stage * 100)
        if stage == 1 then game.complete_stage() else game.win() end
      end)
    end))");
  night->join(night->session, night->connect("pal"));
  night->link().replies_cut = true;
  night->run_for(2s);
  EXPECT_EQ(night->scraps_of_the_den(), 100);
  EXPECT_EQ(den.peer.view().stage, 0);
  night->stop_ledger();
  night->run_for(2s);
  night->start_ledger();
  night->link().replies_cut = false;

  const v1::RunResult run = result();
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_VICTORY);
  EXPECT_EQ(run.stages_cleared(), 2);
  EXPECT_EQ(run.stage_count(), 3);
  EXPECT_EQ(run.players(0).paid(0).amount(), 310);
  EXPECT_EQ(run.players(1).paid(0).amount(), 10);
  EXPECT_EQ(night->scraps_of_the_den(), 310);
  night->run_until([&] { return den.peer.results().has_value(); });
  EXPECT_EQ(den.peer.results()->players.at(0).score.rewards, 310);
}

TEST_F(ServedScripts, ADefeatWithEveryoneStandingPaysNoBonus) {
  play("on.join(function(player) player:reward(5); game.after(0.5, game.lose) end)");
  const v1::RunResult run = result();
  EXPECT_EQ(run.outcome(), v1::RUN_OUTCOME_DEFEAT);
  EXPECT_EQ(run.players(0).downs(), 0);
  EXPECT_EQ(night->scraps_of_the_den(), 0);
}

TEST_F(ServedScripts, AWinDecidesAnEncounterAndItsBonusIsPaid) {
  serve("on.join(function(player) player:reward(7); game.after(0.5, game.win) end)");
  const Guest& den = night->play();
  night->run_until([&] { return den.peer.results().has_value(); });
  EXPECT_TRUE(night->encounter().result().passed());
  EXPECT_EQ(result().players(0).paid(0).amount(), 7);
}

TEST_F(ServedScripts, ALossInTheFirstTickFailsAnEncounter) {
  serve("on.run_start(function() game.lose() end)");
  const Guest& den = night->play();
  night->run_until([&] { return den.peer.results().has_value(); });
  ASSERT_TRUE(night->encounter().has_result());
  EXPECT_FALSE(night->encounter().result().passed());
}

TEST_F(ServedScripts, AFaultInTheWinningTickGivesAnEncounterBack) {
  serve("on.join(function() game.after(0.5, game.win) end)\non.run_end(function() while true do end end)");
  const Guest& den = night->play();
  night->run_for(2s);
  ASSERT_TRUE(den.ended());
  EXPECT_EQ(den.peer.ending()->reason, "SCRIPT_OVER_BUDGET");
  EXPECT_FALSE(night->encounter().has_live());
  EXPECT_FALSE(night->encounter().has_result());
  EXPECT_THAT(log.str(), HasSubstr("of mission (encounter) is ended"));
}

}  // namespace
}  // namespace packraid::testing
