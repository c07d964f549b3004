#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "services/session/playback.hpp"
#include "services/session/recorded_session.hpp"
#include "tests/services/session/party.hpp"
#include "wire/session_messages.hpp"

namespace packraid::testing {
namespace {

constexpr int held_ticks = 10;
constexpr int party_ticks = 60;

/// Two players with loadouts wait, and then seat 0 shoots at a crawler that strikes it. With `scaling` in the
/// header, whatever that holds.
std::string record_party(const std::vector<session::PartyScale>& scaling) {
  const std::string setup = R"(
    enemies.crawler = { health = 1000, speed = 0, lunge_range = 0 }
    [[stages]]
    level = "arena"
    goal = "cleared"
    player_spawns = [[0, 0, 20], [5, 0, 20]]
    packs = [{ members = [{ type = "crawler", at = [0, 0, 18.8] }] }])";
  const auto game = must(default_library()->game(setup));
  v1::RecordingHeader header;
  header.set_content_hash(game->content_hash);
  header.set_setup(setup);
  services::carry_rules(*game, header);
  services::carry_party_scaling(scaling, header);
  std::string recording;
  services::RecordedSession live(services::start_recorded(*game, header), header,
                                 [&](std::string_view bytes) { recording += bytes; });
  must(live.call(v1::RecordedCall::HOLD_START));
  must(live.join(Seat{0}, ParticipantId{1}, {0b100, 150, 0, 300}));
  must(live.join(Seat{1}, ParticipantId{2}, {.health_percent = 10}));
  must(live.join(Seat{1}, ParticipantId{2}));
  for (std::uint32_t tick = 1; tick <= party_ticks; ++tick) {
    if (tick == held_ticks + 1) must(live.call(v1::RecordedCall::ALLOW_START));
    v1::PlayerInput input;
    const std::uint8_t buttons = tick == party_ticks ? session::button::fire : 0;
    wire::write_input({.sequence = tick, .aim = {0, -1, -1.2F}, .buttons = buttons}, input);
    must(live.submit(Seat{0}, input));
    live.tick(tick == party_ticks);
  }
  return recording;
}

void expect_the_party_to_replay(std::string recording) {
  services::Playback playback = must(services::Playback::open(std::move(recording), *default_library()));
  const session::Session& session = playback.session();
  while (must(playback.step()))
    EXPECT_EQ(session.phase() == session::Phase::waiting, session.now() <= Ticks(held_ticks));
  EXPECT_EQ(session.now(), Ticks(party_ticks));
  EXPECT_EQ(session.player(Seat{0})->health, 150 - 30);
  EXPECT_EQ(session.player(Seat{1})->health, 100);
  EXPECT_EQ(session.enemies()[0].health, 1000 - 6);
}

TEST(RecordedParties, ReplayWithTheirLoadoutsHeldStartAndScaling) {
  expect_the_party_to_replay(record_party({{100, 100}, {200, 150}}));
}

// The file is what `record_party` once wrote. Never write it again.
TEST(RecordedParties, AStoredOneStillReplays) {
  expect_the_party_to_replay(must(content::read_file("tests/wire/party-v2.recording", 1U << 20U)));
}

TEST(RecordedParties, ScalingThatIsOutOfRangeIsDamage) {
  using Scaling = std::vector<session::PartyScale>;
  for (const Scaling& scaling : {Scaling{{0, 100}}, Scaling{{100, -1}}, Scaling(17)})
    EXPECT_EQ(reason_of(services::Playback::open(record_party(scaling), *default_library())),
              "RECORDING_DAMAGED");
}

TEST(RecordedParties, ALoadoutThatIsOutOfRangeIsRefused) {
  session::Session session = must(default_library()->game())->start(1);
  v1::RecordedCall join;
  join.set_kind(v1::RecordedCall::JOIN);
  wire::write_loadout({.health_percent = -5}, join);
  EXPECT_EQ(reason_of(wire::apply(join, session)), "BAD_REQUEST");
  EXPECT_THAT(session.players(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace packraid::testing
