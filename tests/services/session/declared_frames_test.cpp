#include "services/session/recorded_game.hpp"
#include "tests/client/obstacle_course.hpp"
#include "tests/services/session/ruled_game.hpp"
#include "tests/services/session/simulated_room.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/snapshot.hpp"
#include "wire/state_reader.hpp"

namespace packraid::testing {
namespace {

using session::FieldValue;
using session::GameControls;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::uint8_t shared_field = 0;
constexpr std::uint8_t secret_field = 1;
constexpr EntityId first_player{1};
constexpr EntityId second_player{2};

std::string declared_course() {
  return R"(
    buttons.salute = { key = "g" }
    kinds.flag = { colour = "#ff8800" }
    fields.score = { of = ["session", "player", "flag"] }
    fields.secret = { of = ["player", "flag"], owner_only = true }
    cues.horn = {}
  )" + obstacle_course_stage() +
         "reward = 1\n" + obstacle_course_stage();
}

class DeclaredFrames : public ::testing::Test {
 protected:
  explicit DeclaredFrames(services::HostSettings settings = {})
      : host(with_lanes(std::move(settings)), game.library()), session(host.create({})) {}

  services::HostSettings with_lanes(services::HostSettings settings) const {
    net->up = net->down = {.delay = 40ms, .jitter = 20ms, .loss = 0.1};
    settings.dev = true;
    settings.datagrams = net;
    return settings;
  }

  Guest& join(const std::string& key, wire::Lane lane) {
    return host.join({.ticket = session.ticket(),
                      .content_hash = session.content_hash(),
                      .player_key = key,
                      .datagrams = lane == wire::Lane::datagram},
                     host.connect());
  }

  /// Each of the two players has a flag, and the secrets of seat N are all 1000 × (N + 1) and a bit.
  void keep_changing_fields() {
    game.in_each_tick = [this](GameControls& rules) {
      const int tick = rules.now().count();
      must(rules.set_field(session::session_entity, shared_field, tick / 7));
      for (const EntityId player : {first_player, second_player}) {
        EntityId& flag = flags[player.value - 1];
        if (flag.value != 0 && tick % 20 == 0) must(rules.remove(std::exchange(flag, {})));
        if (flag.value == 0) flag = must(rules.spawn(0, {player.value, 0, 0}, player));
        for (const EntityId holder : {player, flag}) {
          must(rules.set_field(holder, shared_field, tick % 5));
          must(rules.set_field(holder, secret_field, static_cast<int>(player.value) * 1000 + tick / 3));
        }
      }
      must(rules.cue(0, first_player, {}, tick, {1, 2, 3}));
    };
  }

  static void expect_no_secret(const Guest& guest) {
    ASSERT_FALSE(guest.updates.empty());
    for (const client::Update& update : guest.updates)
      EXPECT_EQ(std::ranges::count(update.snapshot.fields, secret_field, &FieldValue::field), 0);
  }

  /// For the first player and a flag of its own.
  void tell_a_secret() {
    game.in_next_tick([](GameControls& rules) {
      for (const EntityId holder : {first_player, must(rules.spawn(0, {}, first_player))})
        must(rules.set_field(holder, secret_field, 42));
    });
    host.run_for(Ticks{10});
  }

  RuledGame game{declared_course()};
  std::shared_ptr<SimulatedDatagrams> net = std::make_shared<SimulatedDatagrams>();
  SimulatedHost host;
  v1::CreateSessionReply session;
  std::array<EntityId, 2> flags{};
};

class DeclaredFramesOnALane : public DeclaredFrames, public ::testing::WithParamInterface<wire::Lane> {};
INSTANTIATE_TEST_SUITE_P(Either, DeclaredFramesOnALane,
                         ::testing::Values(wire::Lane::stream, wire::Lane::datagram));

TEST_P(DeclaredFramesOnALane, EachPlayerGetsEveryCueAndFieldButTheOthersSecrets) {
  const std::array guests{&join("a", GetParam()), &join("b", GetParam())};
  keep_changing_fields();
  host.run_for(3s);
  for (const Guest* guest : guests) {
    EXPECT_EQ(guest->peer.lane(), GetParam());
  }
  net->break_open_lanes();
  host.run_for(2s);

  for (const Guest* guest : guests) {
    const EntityId own = entity_of(guest->peer.seat());
    int checked = 0;
    for (const client::Update& update : guest->updates) {
      const wire::View view = wire::view_of(update.snapshot);
      if (view.game_entities.empty()) continue;
      const int tick = view.tick.count();
      const int secret = static_cast<int>(own.value) * 1000 + tick / 3;
      ASSERT_EQ(view.game_entities.size(), 2);
      ASSERT_EQ(view.field(session::session_entity, shared_field), tick / 7);
      for (const session::GameEntity& flag : view.game_entities) {
        ASSERT_EQ(flag.position, Vec3(flag.source.value, 0, 0));
        for (const EntityId holder : {flag.id, flag.source}) {
          ASSERT_EQ(view.field(holder, shared_field), tick % 5);
          ASSERT_EQ(view.field(holder, secret_field), flag.source == own ? secret : 0) << tick;
        }
      }
      ++checked;
    }
    EXPECT_GT(checked, 70);
    std::vector<session::Cue> horns = guest->cues();
    std::erase_if(horns, [](const session::Cue& cue) { return cue.kind != session::game_cue(0); });
    ASSERT_GT(horns.size(), 140);
    for (int tick = horns[0].tick.count(); const session::Cue& horn : horns) ASSERT_EQ(horn.amount, tick++);
    EXPECT_EQ(name_of(horns[0].kind, guest->peer.declarations()), "horn");
  }
}

TEST_P(DeclaredFramesOnALane, ASecretComesBackWithItsOwnerAndDoesNotGoWithItsSeat) {
  const Guest& first = join("a", GetParam());
  const Guest& other = join("b", GetParam());
  tell_a_secret();
  host.drop(first);
  Guest& again = join("a", GetParam());
  EXPECT_EQ(std::ranges::count(again.updates.at(0).snapshot.fields, 42, &FieldValue::value), 2);

  again.peer.leave();
  const Guest& heir = join("c", GetParam());
  host.run_for(1s);
  EXPECT_EQ(heir.peer.seat(), Seat{0});
  expect_no_secret(heir);
  expect_no_secret(other);
}

TEST_P(DeclaredFramesOnALane, GoalsComeWhenTheyChange) {
  const Guest& guest = join("a", GetParam());
  host.run_for(1s);
  const session::GameGoal goal{"hold", "Hold on", Vec3(1, 2, 3), 4, Ticks{900}};
  game.in_next_tick([&](GameControls& rules) { must(rules.set_goal(goal)); });
  host.run_for(Ticks{4});
  EXPECT_THAT(guest.peer.goals(), ElementsAre(goal));
  EXPECT_THAT(join("late", GetParam()).peer.goals(), ElementsAre(goal));
  game.in_next_tick([](GameControls& rules) { rules.clear_goal("hold"); });
  host.run_for(Ticks{4});
  EXPECT_THAT(guest.peer.goals(), IsEmpty());
  EXPECT_EQ(guest.peer.lane(), GetParam());
}

TEST_P(DeclaredFramesOnALane, AnUndeclaredButtonIsAnsweredAndHoldsUpNoInput) {
  Guest& guest = join("a", GetParam());
  host.run_for(1s);
  ASSERT_EQ(guest.peer.declarations().buttons.size(), 1);
  const std::uint32_t refused = guest.peer.send({.game_buttons = 0b10});
  host.run_for(1s);
  EXPECT_THAT(guest.answers(), ElementsAre("UNDECLARED_BUTTON"));
  EXPECT_EQ(guest.updates.back().last_input, refused);
  EXPECT_THAT(game.button_changes, IsEmpty());

  guest.peer.send({.game_buttons = 0b01});
  host.run_for(1s);
  EXPECT_EQ(game.button_changes.at(0).button, session::first_game_button);
  EXPECT_EQ(guest.peer.lane(), GetParam());
}

/// The ledger never answers, so the end of a stage is held.
class HeldDeclaredFrames : public DeclaredFrames {
 protected:
  HeldDeclaredFrames() : DeclaredFrames({.connect_to_raids = silent_ledger}) {}

  static std::shared_ptr<client::Channel> silent_ledger() {
    static const services::Router nothing;
    static const Micros never{};
    return std::make_shared<SimulatedChannel>(nothing, never);
  }
};

TEST_F(HeldDeclaredFrames, WhoeverTakesASeatIsNotShownItsLastOccupantsSecrets) {
  const client::JoinOptions den{session.ticket(), session.content_hash()};
  const Guest& first = host.join(den, host.connect("den"));
  tell_a_secret();
  game.in_next_tick([](GameControls& rules) { rules.complete_stage(); });
  host.run_for(1s);
  ASSERT_EQ(first.peer.notice().reason(), "OUTCOME_PENDING");

  host.drop(first);
  Guest& again = host.join(den, host.connect("den"));
  EXPECT_EQ(again.peer.view().field(first_player, secret_field), 42);
  host.leave(again);
  const Guest& heir = join("c", wire::Lane::datagram);
  host.run_for(1s);
  EXPECT_EQ(heir.peer.seat(), Seat{0});
  EXPECT_EQ(heir.peer.view().game_entities.size(), 1);
  expect_no_secret(heir);
}

TEST(DeclaredFramesInARecording, EveryFieldAndGoalIsThere) {
  RuledGame game(declared_course());
  game.in_each_tick = [](GameControls& rules) {
    must(rules.set_field(first_player, secret_field, rules.now().count() / 50));
    must(rules.set_field(session::session_entity, shared_field, 7));
    must(rules.set_goal({"hold", "Hold on"}));
  };
  const auto played = must(game.library()->game());
  v1::RecordingHeader header;
  services::carry_rules(*played, header);
  std::string recording;
  services::RecordedSession live(played->start(1), header,
                                 [&](std::string_view bytes) { recording += bytes; });
  must(live.join(Seat{0}, ParticipantId{1}));
  for (int tick = 1; tick <= 160; ++tick) live.tick(tick == 160);

  wire::StateReader states(must(wire::RecordingReader::open(recording)));
  for (const int tick : {160, 50, 149, 151}) {
    const wire::TickState shown = must(states.at(tick));
    EXPECT_THAT(shown.snapshot.fields, ElementsAre(FieldValue{first_player, secret_field, tick / 50},
                                                   FieldValue{session::session_entity, shared_field, 7}));
    EXPECT_EQ(wire::read_goals(shown.status.run()).at(0).text, "Hold on");
  }
}

TEST(DeclaredFramesWithNoRules, NothingOfThemIsSent) {
  SimulatedRoom at;
  Guest& guest = at.join("");
  guest.peer.send({.move = {1, 0}});
  at.settle();
  EXPECT_FALSE(guest.peer.welcome().has_game());
  for (const wire::EntityRow& row : guest.updates.back().snapshot.entities)
    EXPECT_NE(row.fields[v1::Entity::KIND], v1::Entity::SESSION);
  ASSERT_FALSE(at.frames.empty());
  for (const v1::Frame& frame : at.frames)
    EXPECT_FALSE(frame.has_own_movement() || !frame.game_fields().empty() || !frame.run().goals().empty());
}

}  // namespace
}  // namespace packraid::testing
