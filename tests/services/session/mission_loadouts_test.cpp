#include "services/session/playback.hpp"
#include "tests/services/session/small_missions.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

constexpr auto own_loadouts = R"(
  [loadouts.tall]
  health_percent = 150
  [loadouts.short]
  health_percent = 50
  [loadouts.giant]
  locked = true
  health_percent = 400
)";

class MissionLoadouts : public ::testing::Test, public SimulatedHost {
 protected:
  MissionLoadouts() : SimulatedHost({.dev = true, .record = recorder()}, small_missions()) {
    files.write("missions/own.toml", own_loadouts);
    host->replace_library(files.library());
  }
  ~MissionLoadouts() override { host.reset(); }  // It writes to the recordings.

  std::function<services::RecordingSink(const std::string&)> recorder() {
    return [this](const std::string& id) {
      return services::RecordingSink([this, id](std::string_view bytes) { recordings[id] += bytes; });
    };
  }

  /// Gives the mission a script that takes this much health from whoever joins as "short".
  void script_toll(int toll) {
    files.write("missions/own.toml", std::string("run.scripts = ['toll']\nplayer.shield = 0") + own_loadouts);
    files.write("scripts/toll.lua",
                "on.join(function(player) if player.loadout == 'short' then player:damage(" +
                    std::to_string(toll) + ") end end)");
    host->replace_library(files.library());
  }

  Guest& join_with(const v1::CreateSessionReply& session, const std::string& player,
                   const std::string& loadout) {
    Guest& guest = join({.ticket = session.ticket(),
                         .content_hash = session.content_hash(),
                         .rejoin_for = {},
                         .loadout_id = loadout},
                        connect(player));
    run_for(Ticks(5));
    return guest;
  }

  static int health_of(const Guest& guest) { return guest.peer.view().player(guest.peer.seat())->health; }

  /// With no content at hand.
  services::Playback replayed(const v1::CreateSessionReply& session, Guest& owner) {
    owner.peer.end();
    run_until([&] { return owner.ended(); });
    auto reader = must(wire::RecordingReader::open(recordings.at(session.session_id())));
    services::Playback playback = must(services::Playback::open(std::move(reader), nullptr));
    while (playback.session().now() < Ticks(5)) must(playback.step());
    return playback;
  }

  const SmallMissions files;
  std::map<std::string, std::string> recordings;
};

TEST_F(MissionLoadouts, TheyAreListedWithTheMissionAndReplaceTheGamesInItsSessions) {
  const v1::ListMissionsReply list = must(ask(calls().list_missions()));
  EXPECT_EQ(list.missions(1).loadouts_size(), 0);
  ASSERT_EQ(list.missions(2).loadouts_size(), 3);
  EXPECT_EQ(list.missions(2).loadouts(0).loadout_id(), "tall");
  EXPECT_EQ(list.loadouts(0).loadout_id(), "standard");

  const v1::CreateSessionReply session = must(ask(calls().create_session(mission_request("own"))));
  Guest& ann = join_with(session, "ann", "");
  EXPECT_EQ(health_of(ann), 150);
  EXPECT_EQ(health_of(join_with(session, "bob", "SHORT")), 50);
  EXPECT_EQ(join_with(session, "cy", "standard").peer.ending()->reason, "LOADOUT_NOT_FOUND");
  EXPECT_EQ(join_with(session, "cy", "giant").peer.ending()->reason, "LOADOUT_LOCKED");
  EXPECT_EQ(replayed(session, ann).session().loadout(Seat{0}), session::Loadout{.health_percent = 150});
}

TEST_F(MissionLoadouts, AGuestListGivesThoseOfADevelopmentSetup) {
  v1::CreateSessionRequest request = mission_request("", {"ann"});
  request.set_setup(own_loadouts);
  request.mutable_guests(0)->set_loadout_id("Giant");
  EXPECT_EQ(health_of(join_with(must(ask(calls().create_session(request))), "ann", "")), 400);

  request.mutable_guests(0)->set_loadout_id("tank");
  const auto refused = ask(calls().create_session(request));
  EXPECT_EQ(reason_of(refused), "LOADOUT_NOT_FOUND");
  EXPECT_THAT(message_of(refused), HasSubstr("guests[0]"));
}

TEST_F(MissionLoadouts, AScriptReadsTheIdAndASessionKeepsItsScriptsThroughAReloadAndInItsRecording) {
  script_toll(10);
  const v1::CreateSessionReply older = must(ask(calls().create_session(mission_request("own"))));
  script_toll(30);
  const v1::CreateSessionReply newer = must(ask(calls().create_session(mission_request("own"))));
  EXPECT_NE(older.content_hash(), newer.content_hash());

  Guest& ann = join_with(older, "ann", "short");
  EXPECT_EQ(health_of(ann), 40);
  EXPECT_EQ(health_of(join_with(newer, "bob", "short")), 20);
  EXPECT_EQ(health_of(join_with(newer, "cy", "tall")), 150);
  const services::Playback playback = replayed(older, ann);
  EXPECT_EQ(playback.session().player(Seat{0})->health, 40);
}

}  // namespace
}  // namespace packraid::testing
