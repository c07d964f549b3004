#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>

#include <limits>
#include <numeric>
#include <random>

#include "content/files/files.hpp"
#include "packraid/v1/console.pb.h"
#include "services/common/metrics.hpp"
#include "services/session/playback.hpp"
#include "services/session/recorded_session.hpp"
#include "services/session/recording_folder.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "tests/services/session/party.hpp"
#include "tests/support/frozen_file.hpp"
#include "tests/support/scratch.hpp"
#include "wire/session_messages.hpp"
#include "wire/snapshot.hpp"
#include "wire/state_reader.hpp"

namespace packraid::testing {
namespace {

using services::Playback;
using services::RecordedSession;
using ::testing::AllOf;
using ::testing::HasSubstr;
using wire::RecordingReader;
using wire::RecordKind;

class Recordings : public ::testing::Test {
 protected:
  RecordedSession start(const std::string& setup, services::RecordingSink sink = {},
                        content::GameLibrary& library = *default_library()) {
    const auto game = must(library.game(setup));
    v1::RecordingHeader header;
    header.set_build("0.0.1+elsewhere");
    header.set_content_hash(game->content_hash);
    header.set_setup(setup);
    header.set_seed(7);
    header.set_breaks_stalls(game->rules.tactics.breaks_stalls);
    services::carry_rules(*game, header);
    if (!sink) sink = [this](std::string_view bytes) { recording += bytes; };
    RecordedSession live(game->start(header.seed()), header, std::move(sink));
    for (const std::uint8_t seat : {0, 1}) must(live.join(Seat{seat}, ParticipantId{seat + 5U}));
    return live;
  }

  /// Seat 0 weaves, and shoots at the first enemy. Seat 1 stands.
  static void play(RecordedSession& live, int ticks) {
    for (int i = 0; i < ticks; ++i) {
      const int now = live->now().count();
      const session::Player& self = *live->player(Seat{0});
      const Vec3 aim =
          live->enemies().empty() ? Vec3() : live->enemies()[0].position - self.position - Vec3(0, 1, 0);
      v1::PlayerInput input;
      wire::write_input({.sequence = now + 1U,
                         .move = {now % 80 < 40 ? 1 : -1, 0},
                         .aim = aim,
                         .buttons = session::button::fire},
                        input);
      must(live.submit(Seat{0}, input));
      live.tick(false);
    }
  }

  /// How a replay ends: "N ticks", or its error.
  static std::string replay(std::string bytes, content::GameLibrary* library = default_library().get()) {
    const Result<int> ticks = [&]() -> Result<int> {
      RecordingReader reader = TRY(RecordingReader::open(std::move(bytes)));
      Playback playback = TRY(Playback::open(std::move(reader), library));
      for (bool more = true; more;) more = TRY(playback.step());
      return playback.session().now().count();
    }();
    return ticks ? std::to_string(*ticks) + " ticks" : ticks.error().reason + ": " + ticks.error().message;
  }

  struct Changes {
    std::function<void(v1::RecordingHeader&)> header = [](auto&) {};
    std::function<void(v1::RecordedLevel&, std::string& mesh)> level = [](auto&, auto&) {};
    std::function<void(v1::RecordedTick&, int number)> tick = [](auto&, int) {};
  };

  /// A recording of one level written again, with right checksums.
  std::string rewritten(const Changes& change) const {
    RecordingReader reader = must(RecordingReader::open(recording));
    v1::RecordingHeader header = reader.header();
    change.header(header);
    v1::RecordedLevel level;
    must(reader.parse(RecordKind::level, 0, level));
    level.clear_hash();  // Or the library's baked level would stand in for it.
    std::string mesh = must(reader.payload(RecordKind::mesh, 0, wire::max_description_bytes));
    change.level(level, mesh);
    std::string bytes = wire::encode_start(header) +
                        wire::encode_record(RecordKind::level, level.SerializeAsString()) +
                        wire::encode_record(RecordKind::mesh, mesh);
    wire::TickEncoder encoder;
    while (auto tick = must(reader.next())) {
      change.tick(*tick, reader.position());
      bytes += must(encoder.encode(*tick)).compress();
    }
    return bytes;
  }

  std::string recording;
};

/// Empty if they are the same, but for the rounding of positions to a centimetre.
std::string status_difference(const v1::SessionStatus& shown, const v1::SessionStatus& live) {
  google::protobuf::util::DefaultFieldComparator nearly;
  nearly.set_float_comparison(google::protobuf::util::DefaultFieldComparator::APPROXIMATE);
  nearly.SetDefaultFractionAndMargin(0, 0.02);
  std::string report;
  google::protobuf::util::MessageDifferencer differencer;
  differencer.set_field_comparator(&nearly);
  differencer.set_message_field_comparison(google::protobuf::util::MessageDifferencer::EQUIVALENT);
  differencer.ReportDifferencesToString(&report);
  differencer.Compare(shown, live);
  return report;
}

TEST_F(Recordings, EveryTickIsShownAsItWasLiveInAnyOrderWithNoSimulation) {
  RecordedSession live = start(R"(
    player.health = 100000
    [[stages]]
    level = "arena"
    goal = "cleared"
    packs = [{ spawn = "north", members = [{ type = "crawler", count = 2 }] }]
    [[stages]]
    level = "yard"
    goal = "none"
    packs = [{ members = [{ type = "crawler", count = 2 }, { type = "spitter" }, { type = "lobber" }] },
             { orders = "patrol", members = [{ type = "crawler", count = 3 }] }]
  )");
  std::vector<std::pair<wire::Snapshot, v1::SessionStatus>> truth;
  std::vector<session::Cue> cues;
  for (int tick = 1; tick <= 640; ++tick) {
    if (tick == 400) must(live.call(v1::RecordedCall::DISCONNECT, Seat{1}));
    if (tick == 620) must(live.call(v1::RecordedCall::RESET));
    play(live, 1);
    truth.emplace_back(wire::snapshot_of(*live), wire::status_of(*live, {}));
    cues.insert(cues.end(), live->cues().begin(), live->cues().end());
  }
  ASSERT_GT(truth[600].second.squads_size(), 0);

  std::vector<int> order(truth.size());
  std::iota(order.begin(), order.end(), 1);
  order.insert(order.end(), {151, 150, 1, 640, 301, 301, 330, 331, 149, 619, 452, 2});
  wire::StateReader states(must(RecordingReader::open(recording)));
  for (const int tick : order) {
    const wire::TickState shown = must(states.at(tick));
    ASSERT_EQ(shown.snapshot, truth[tick - 1].first) << tick;
    ASSERT_EQ(status_difference(shown.status, truth[tick - 1].second), "") << tick;
    const auto is_recent = [&](Ticks at) {
      return at <= Ticks(tick) && at >= Ticks(tick) - wire::recent_cue_span;
    };
    ASSERT_EQ(shown.recent_cues.size(), std::ranges::count_if(cues, is_recent, &session::Cue::tick)) << tick;
  }
  EXPECT_EQ(reason_of(states.at(641)), "NO_SUCH_TICK");
  EXPECT_EQ(replay(recording), "640 ticks");
}

TEST_F(Recordings, OneStandsAloneWhenItsRulesAndALevelNamedByPathAreGone) {
  {
    const Scratch folder;
    std::filesystem::copy(content::shipped("content") / "", folder.path() / "game",
                          std::filesystem::copy_options::recursive);
    const std::filesystem::path players = folder.path() / "game/sessions/players.toml";
    must(content::write_file(players, "\xEF\xBB\xBF" + must(content::read_file(players, 100'000))));
    folder.write("art/floor.obj", "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n");
    const std::filesystem::path level = folder.write("maps/own.toml", R"(
      mesh = "../art/floor.obj"
      max_slope_degrees = 30
      bounds = { min = [-15, -1, -15], max = [15, 5, 15] }
      areas = [{ min = [2, -1, 2], max = [6, 1, 6], area = 3 }]
      cover = [{ position = [-4, 0, 0], yaw_degrees = 30 }]
      containers = [{ position = [5, 0, -5], priority = 2, items = ["tin"] }]
    )");
    const auto library = must(content::GameLibrary::open(folder.path() / "game"));
    RecordedSession live = start(
        fmt::format(R"(stages = [{{ level = "{}", packs = [{{ members = [{{ type = "crawler" }}] }}] }}])",
                    level.string()),
        {}, *library);
    play(live, 90);
  }
  EXPECT_EQ(replay(recording, nullptr), "90 ticks");
  v1::StageLayout stage;
  must(must(RecordingReader::open(recording)).parse(RecordKind::stage, 0, stage));
  EXPECT_EQ(stage.scenery().tops_size(), 2);
}

TEST_F(Recordings, OneThatIsCutAnywhereShowsEveryTickThatIsWhole) {
  RecordedSession live = start(hunted_arena);
  std::vector<std::size_t> ends{recording.size()};
  for (int tick = 1; tick <= 160; ++tick) {
    play(live, 1);
    ends.push_back(recording.size());
  }
  for (std::size_t size = ends[147]; size <= ends[153]; size += 11) {
    const int whole = static_cast<int>(std::ranges::upper_bound(ends, size) - ends.begin()) - 1;
    wire::StateReader states(must(RecordingReader::open(recording.substr(0, size))));
    ASSERT_EQ(must(states.at(whole)).status.tick(), whole);
    ASSERT_EQ(reason_of(states.at(whole + 1)), size == ends[whole] ? "NO_SUCH_TICK" : "RECORDING_DAMAGED");
  }
  for (std::size_t size = wire::first_record_offset; size < ends[0]; size += ends[0] / 7)
    EXPECT_THAT(replay(recording.substr(0, size)), HasSubstr("is cut short")) << size;
}

TEST_F(Recordings, AReplayNamesTheFirstTickThatDiffersAndPlaysOn) {
  RecordedSession live = start(hunted_arena);
  play(live, 100);
  const std::string altered = rewritten({.tick = [](v1::RecordedTick& tick, int number) {
    if (number == 50) tick.add_calls()->set_kind(v1::RecordedCall::LEAVE);
  }});
  EXPECT_THAT(replay(altered), AllOf(HasSubstr("REPLAY_DIVERGED: tick 50 is the first"),
                                     HasSubstr("recorded by build \"0.0.1+elsewhere\"")));

  Playback playback = must(Playback::open(altered, *default_library()));
  for (bool more = true; more;) more = must(playback.play_on());
  EXPECT_EQ(playback.session().now(), Ticks(100));
  EXPECT_EQ(playback.divergence().value().tick, 50);
}

TEST_F(Recordings, OneThatCannotBeReplayedSaysWhy) {
  RecordedSession live = start(hunted_arena);
  play(live, 10);
  std::string flipped = recording;
  flipped[flipped.size() - 3] ^= 1;
  std::string newer = recording;
  newer[recording.find('\n') + 1] = wire::recording_version + 1;
  EXPECT_THAT(replay(flipped), HasSubstr("tick 10 does not match its checksum"));
  EXPECT_THAT(replay(newer), HasSubstr("RECORDING_TOO_NEW"));
  EXPECT_THAT(replay("v 0 0 0\n"), HasSubstr("NOT_A_RECORDING"));
  EXPECT_THAT(replay(rewritten({.header = [](auto& header) { header.set_content_hash("0123"); }})),
              HasSubstr("CONTENT_MISMATCH"));
}

TEST_F(Recordings, WhatOneCarriesIsCheckedAndNoNameInItIsOpened) {
  const std::string path = content::shipped("content") / "levels/arena.toml";
  RecordedSession live = start(fmt::format("stages = [{{ level = \"{}\", goal = \"none\" }}]", path));
  play(live, 3);
  const auto with_level = [&](auto change) { return replay(rewritten({.level = change})); };
  constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(with_level([](auto&, auto&) {}), "3 ticks");
  EXPECT_THAT(with_level([](auto& level, auto&) { level.set_key("other"); }),
              HasSubstr("it lacks the level"));
  EXPECT_THAT(with_level([](auto& level, auto&) { level.set_cell_size_m(1e-6F); }),
              HasSubstr("cell size out of range"));
  EXPECT_THAT(with_level([&](auto& level, auto&) {
                level.mutable_marker_lists(0)->mutable_markers(0)->mutable_position()->set_x(not_a_number);
              }),
              HasSubstr("a point out of range"));
  EXPECT_THAT(with_level([](auto&, auto& mesh) { mesh.pop_back(); }), HasSubstr("a mesh's size"));
  EXPECT_THAT(with_level([](auto&, auto& mesh) { mesh.assign(mesh.size(), '\xFF'); }),
              HasSubstr("a triangle is not within"));
  EXPECT_THAT(replay(rewritten({.header =
                                    [](auto& header) {
                                      header.mutable_rule_files(0)->set_name("../sessions/enemies.toml");
                                    }})),
              HasSubstr("CONTENT_MISMATCH"));
}

v1::EnemyOrder order_to(EntityId enemy, const std::string& text) {
  v1::EnemyOrder order;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &order)) << text;
  order.set_enemy(enemy.value);
  return order;
}

TEST_F(Recordings, EachKindOfOrderIsReplayedAndTheReplayDiffersWithoutIt) {
  RecordedSession live =
      start(R"(stages = [{ level = "arena", packs = [{ members = [{ type = "matriarch" }] }] }])");
  const std::vector<std::string> orders{"script { walk_to { x: 9 z: 9 } ticks: 60 }",
                                        "script { ticks: 5 }",
                                        "enabled: false",
                                        "enabled: true",
                                        "type: 'lobber'",
                                        "areas: 1"};
  for (const std::string& order : orders) {
    must(live.order(order_to(live->enemies()[0].id, order)));
    play(live, 10);
  }
  EXPECT_EQ(replay(recording), "60 ticks");

  for (int tick = 1; tick < 60; tick += 10) {
    const std::string without = rewritten({.tick = [tick](v1::RecordedTick& recorded, int number) {
      // The order comes just before the tick's one input.
      if (number == tick) recorded.mutable_calls()->DeleteSubrange(recorded.calls_size() - 2, 1);
    }});
    EXPECT_THAT(replay(without), HasSubstr(fmt::format("tick {} is the first that differs", tick)));
  }
}

TEST_F(Recordings, ABadOrderChangesNothingLiveAndIsNamedInAReplay) {
  RecordedSession live = start(hunted_arena);
  const EntityId enemy = live->enemies()[0].id;
  play(live, 3);
  for (const auto& [order, reason] : std::vector<std::pair<v1::EnemyOrder, std::string>>{
           {order_to(enemy, ""), "BAD_REQUEST"},
           {order_to(enemy, "areas: 65536"), "BAD_REQUEST"},
           {order_to(enemy, "type: 'dragon'"), "BAD_ENEMY_TYPE"},
           {order_to(enemy, "script { walk_to { x: nan } ticks: 1 }"), "BAD_SCRIPT"},
           {order_to(enemy, "script { walk_to { z: 3e38 } ticks: 1 }"), "BAD_SCRIPT"},
           {order_to(enemy, "script { ticks: 2147483647 }"), "BAD_SCRIPT"},
           {order_to(enemy, "script { ticks: 4294967295 }"), "BAD_SCRIPT"},
           {order_to(entity_of(Seat{0}), "enabled: false"), "NO_SUCH_ENEMY"}}) {
    const std::uint64_t before = live->hash();
    const Status given = live.order(order);
    ASSERT_EQ(reason_of(given), reason) << order.DebugString();
    EXPECT_EQ(live->hash(), before);

    v1::RecordedCall call;
    call.set_kind(v1::RecordedCall::ORDER);
    *call.mutable_order() = order;
    const std::string forged = rewritten({.tick = [&](v1::RecordedTick& tick, int number) {
      if (number == 2) *tick.add_calls() = call;
    }});
    EXPECT_THAT(replay(forged), HasSubstr("tick 2 is the first that differs: a recorded call is refused: " +
                                          given.error().message));
  }
  play(live, 1);
  EXPECT_EQ(replay(recording), "4 ticks");
}

TEST_F(Recordings, ACallFromALaterReleaseIsNotSkipped) {
  RecordedSession live = start(hunted_arena);
  play(live, 3);
  const std::string later = rewritten({.tick = [](v1::RecordedTick& tick, int number) {
    if (number == 2) tick.add_calls()->set_kind(static_cast<v1::RecordedCall::Kind>(99));
  }});
  EXPECT_THAT(replay(later), AllOf(HasSubstr("REPLAY_DIVERGED: tick 2"), HasSubstr("call 99 is not known")));
  EXPECT_EQ(must(wire::StateReader(must(RecordingReader::open(later))).at(3)).status.tick(), 3);
}

TEST_F(Recordings, OrdersBetweenTwoTicksAreLimited) {
  RecordedSession live = start(hunted_arena);
  const v1::EnemyOrder order = order_to(live->enemies()[0].id, "script { ticks: 9 }");
  for (int i = 0; i < services::max_orders_per_tick; ++i) must(live.order(order));
  EXPECT_EQ(reason_of(live.order(order)), "TOO_MANY_MESSAGES");
  play(live, 1);
  must(live.order(order));
  play(live, 1);
  EXPECT_EQ(replay(recording), "2 ticks");
}

TEST_F(Recordings, RandomOrdersInAFightBreakNoInvariantAndReplay) {
  RecordedSession live = start(R"(
    player.health = 100000
    [[stages]]
    level = "yard"
    goal = "none"
    packs = [{ members = [{ type = "crawler", count = 4 }, { type = "spitter" }, { type = "matriarch" }] },
             { orders = "patrol", members = [{ type = "crawler", count = 3 }, { type = "lobber" }] }]
  )");
  const std::vector<std::string> orders{"script { walk_to { x: 3 z: -8 } ticks: 20 }",
                                        "script { walk_to { x: 40000 y: -900 } ticks: 9 }",
                                        "script {}",
                                        "enabled: false",
                                        "enabled: true",
                                        "enabled: true",
                                        "type: 'crawler'",
                                        "type: 'spitter'",
                                        "type: 'matriarch'",
                                        "areas: 0",
                                        "areas: 2",
                                        "areas: 1",
                                        "areas: 65535",
                                        "areas: 65535"};
  std::mt19937 random(12);
  int accepted = 0;
  for (int tick = 1; tick <= 1500; ++tick) {
    if (random() % 4 == 0) {
      const EntityId enemy = live->enemies()[random() % live->enemies().size()].id;
      accepted += live.order(order_to(enemy, orders[random() % orders.size()])).ok() ? 1 : 0;
    }
    live.tick(false);
    must(live->check_invariants());
  }
  EXPECT_GT(accepted, 250);
  EXPECT_GT(live->player(Seat{0})->score.damage_taken + live->player(Seat{1})->score.damage_taken, 0);
  EXPECT_EQ(replay(recording), "1500 ticks");
}

TEST_F(Recordings, AFaultIsMarkedWithTheCallsThatLetItsTickBeRunAgain) {
  RecordedSession live = start(hunted_arena);
  play(live, 20);
  must(live.call(v1::RecordedCall::LEAVE, Seat{1}));
  live.end_by_fault("tick 21: something broke");
  live.tick(false);

  const RecordingReader reader = must(RecordingReader::open(recording));
  ASSERT_EQ(reader.marks().size(), 1);
  const v1::RecordedMark& mark = reader.marks()[0];
  EXPECT_EQ(std::tuple(mark.kind(), mark.tick(), mark.text()),
            std::tuple(v1::RecordedMark::FAULT, 21U, std::string("tick 21: something broke")));
  Playback playback = must(Playback::open(recording, *default_library()));
  for (bool more = true; more;) more = must(playback.step());
  EXPECT_EQ(playback.session().now(), Ticks(20));
  must(playback.repeat(mark));
  EXPECT_EQ(playback.hash(), live->hash());
}

TEST_F(Recordings, ASessionPlaysOnWhileTheDiskIsFrozenAndItsRecordingCatchesUp) {
  const Scratch folder;
  const FrozenFile frozen(folder.path() / "id.recording");
  const auto record = must(services::record_in_folder(folder.path()));
  {
    RecordedSession live = start(hunted_arena, record("id"));
    play(live, 6 * ticks_per_second);
  }
  EXPECT_EQ(replay(frozen.thaw()), "180 ticks");
}

TEST_F(Recordings, OneThatCannotBeWrittenIsCountedOnceAndItsSessionPlaysOn) {
  const Scratch folder;
  std::filesystem::create_directory(folder.path() / "id.recording");
  const double stopped_before = services::metrics().recordings_stopped.Value();
  {
    const auto record = must(services::record_in_folder(folder.path()));
    RecordedSession live = start(hunted_arena, record("id"));
    play(live, 60);
    EXPECT_EQ(live->now(), Ticks(60));
  }
  EXPECT_EQ(services::metrics().recordings_stopped.Value(), stopped_before + 1);
}

}  // namespace
}  // namespace packraid::testing
