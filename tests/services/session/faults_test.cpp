#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <map>
#include <sstream>

#include "services/common/metrics.hpp"
#include "services/session/playback.hpp"
#include "tests/services/session/simulated_encounter.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

/// Two sessions with a player each. Something is about to go wrong in the first.
class SessionFaults : public ::testing::Test {
 protected:
  SessionFaults() {
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  }
  ~SessionFaults() override { spdlog::set_default_logger(usual_logger_); }

  /// Each session's recording throws while its id is `throwing`.
  services::HostSettings settings() {
    return {.dev = true, .record = [this](const std::string& id) {
              return [this, id](std::string_view bytes) {
                if (id == throwing) throw std::runtime_error("the sink threw");
                recordings[id] += bytes;
              };
            }};
  }

  void expect_only_the_first_to_end(const std::string& cause) {
    server.run_for(1s);
    ASSERT_TRUE(victim.ended());
    EXPECT_EQ(victim.peer.ending()->reason, "SESSION_FAULT");
    EXPECT_THAT(victim.peer.ending()->message, ::testing::Not(HasSubstr("threw")));
    EXPECT_THAT(log.str(),
                ::testing::ContainsRegex("session " + first.session_id() + ".* tick [0-9]+: " + cause));
    EXPECT_EQ(services::metrics().session_faults.Value(), faults_before_ + 1);
    EXPECT_EQ(server.host->tally().sessions, 1);

    const Vec3 before = bystander.position();
    bystander.peer.send({.move = {1, 0}});
    server.run_for(Ticks(3));
    EXPECT_NEAR(bystander.position().x - before.x, 5.0 / 30, 0.02);
  }

  std::ostringstream log;
  std::string throwing;
  std::map<std::string, std::string> recordings;
  SimulatedHost server{settings()};
  const v1::CreateSessionReply first = server.create();
  const std::shared_ptr<SimulatedChannel> victims_channel = server.connect();
  Guest& victim = server.join(first, victims_channel);
  Guest& bystander = server.join(server.create(), server.connect());

 private:
  const std::shared_ptr<spdlog::logger> usual_logger_ = spdlog::default_logger();
  const double faults_before_ = services::metrics().session_faults.Value();
};

TEST_F(SessionFaults, ABrokenInvariantEndsThatSessionAloneAndItsRecordingHoldsWhatLedUpToIt) {
  Ticks last_sound{};
  server.host->inspect([&](std::span<const services::LiveSession> live) {
    last_sound = live.front().session.now();
    const_cast<session::Session&>(live.front().session).break_invariant_for_test();
  });
  expect_only_the_first_to_end("");
  EXPECT_THAT(log.str(), HasSubstr("at tick " + std::to_string(last_sound.count() + 1) + ": "));
  EXPECT_LE(victim.peer.view().tick, last_sound);

  auto playback = must(services::Playback::open(recordings.at(first.session_id()), *default_library()));
  while (playback.session().now() < last_sound) ASSERT_TRUE(must(playback.step()));
  const auto recording = must(wire::RecordingReader::open(recordings.at(first.session_id())));
  ASSERT_EQ(recording.marks().size(), 1);
  EXPECT_EQ(recording.marks()[0].kind(), v1::RecordedMark::FAULT);
  EXPECT_EQ(recording.marks()[0].tick(), last_sound.count() + 1);
}

TEST_F(SessionFaults, AnExceptionInATickEndsThatSessionAlone) {
  throwing = first.session_id();
  expect_only_the_first_to_end("the sink threw");
}

TEST_F(SessionFaults, AnExceptionOverAMessageEndsThatSessionAlone) {
  victims_channel->faults.writes_throw = true;
  victim.peer.leave();
  expect_only_the_first_to_end("the write threw");
}

TEST_F(SessionFaults, AnExceptionInAJoinEndsThatSessionAlone) {
  const auto channel = server.connect();
  channel->faults.writes_throw = true;
  EXPECT_EQ(server.join(first, channel).peer.ending()->reason, "SESSION_FAULT");
  expect_only_the_first_to_end("the write threw");
}

TEST_F(SessionFaults, ASessionThatCannotStartIsRefused) {
  SimulatedHost other({.dev = true, .record = [](const std::string&) -> services::RecordingSink {
                         throw std::runtime_error("no sink");
                       }});
  v1::CreateSessionRequest request;
  request.set_setup(hunted_arena);
  EXPECT_EQ(reason_of(other.ask(other.calls().create_session(request))), "SESSION_FAULT");
  EXPECT_THAT(log.str(), HasSubstr("no sink"));
}

TEST_F(SessionFaults, AnEncounterThatEndsInOneCostsNothing) {
  SimulatedEncounter night(settings());
  const Guest& guest = night.play();
  night.run_for(25s);
  const std::int64_t window_left_ms = night.encounter().live().window_left_ms();
  throwing = night.session.session_id();
  night.run_for(Ticks(5));
  EXPECT_EQ(guest.peer.ending()->reason, "SESSION_FAULT");
  EXPECT_FALSE(night.encounter().has_live());

  night.run_for(std::chrono::floor<Ticks>(Millis(window_left_ms)) - 1s);
  night.play().peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  night.run_for(1s);
  EXPECT_TRUE(night.encounter().result().passed());
}

TEST_F(SessionFaults, OneThatComesAfterAWinDoesNotClaimThatTheWinIsVoid) {
  SimulatedEncounter night(settings());
  Guest& guest = night.play();
  night.link().replies_cut = true;
  guest.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  night.run_for(1s);
  throwing = night.session.session_id();
  night.run_for(1s);
  EXPECT_EQ(guest.peer.ending()->reason, "OUTCOME_UNKNOWN");
  EXPECT_TRUE(night.encounter().result().passed());
}

}  // namespace
}  // namespace packraid::testing
