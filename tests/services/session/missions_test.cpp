#include "client/core/raid_client.hpp"
#include "services/session/loadout_lookups.hpp"
#include "services/session/playback.hpp"
#include "tests/services/session/small_missions.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Missions : public ::testing::Test, public SimulatedHost {
 protected:
  Missions() : SimulatedHost(settings(), small_missions()) {
    ledger_routes.unary<v1::ListUnlockedLoadoutsRequest, v1::ListUnlockedLoadoutsReply>(
        client::raid_method("ListUnlockedLoadouts"), [](auto& /*caller*/, const auto& request, auto respond) {
          v1::ListUnlockedLoadoutsReply reply;
          if (request.hideout_id() == "rich") reply.add_loadout_ids("tank");
          respond(reply);
        });
    before_tick = [this] { ledger->deliver(); };
  }
  ~Missions() override { host.reset(); }  // Its calls go before their link.

  services::HostSettings settings() {
    return {
        .connect_to_raids = [this] { return ledger; },
        .record =
            [this](const std::string&) { return [this](std::string_view bytes) { recording += bytes; }; }};
  }

  Result<v1::CreateSessionReply> start(const v1::CreateSessionRequest& request, const std::string& as = {}) {
    return ask(calls_as(as).create_session(request));
  }

  Guest& join_as_tank(const v1::CreateSessionReply& session, const std::string& player) {
    return join({.ticket = session.ticket(),
                 .content_hash = session.content_hash(),
                 .rejoin_for = {},
                 .loadout_id = "tank"},
                connect(player));
  }

  static int health_of(const Guest& guest) { return guest.peer.view().player(guest.peer.seat())->health; }

  std::string recording;
  services::Router ledger_routes;
  std::shared_ptr<SimulatedChannel> ledger = std::make_shared<SimulatedChannel>(ledger_routes, clock);
};

TEST_F(Missions, TheListTellsWhatASessionOfEachWillBe) {
  const v1::ListMissionsReply list = must(ask(calls_as("ann").list_missions()));
  ASSERT_EQ(list.missions_size(), 3);
  EXPECT_EQ(list.missions(0).reward_item(), "fish");
  EXPECT_TRUE(list.missions(2).backend_only());
  EXPECT_TRUE(list.loadouts(1).locked());
  const v1::Mission::DifficultyOption& hard = list.missions(1).difficulties(1);
  EXPECT_THAT(hard.levels(), ElementsAre("arena"));
  EXPECT_THAT(hard.stage_rewards(), ElementsAre(20));

  v1::CreateSessionRequest request = mission_request("DUO");
  request.set_difficulty("Hard");
  const v1::CreateSessionReply session = must(start(request, "ann"));
  EXPECT_EQ(session.mission_id() + " " + session.difficulty(), "duo hard");
  EXPECT_EQ(session.content_hash(), hard.content_hash());
  EXPECT_EQ(must(small_missions()->game(session.setup()))->content_hash, session.content_hash());
  const Guest& ann = join(session, connect("ann"));
  EXPECT_EQ(ann.peer.welcome().seats(), 3);
  EXPECT_EQ(health_of(ann), 40);
}

TEST_F(Missions, ARequestThatNamesNoneGetsTheDefault) {
  const v1::CreateSessionReply session = must(start({}, "ann"));
  EXPECT_EQ(session.mission_id(), "default");
  EXPECT_EQ(session.setup(), "");
  EXPECT_EQ(session.content_hash(), must(ask(calls().host_status())).content_hash());
}

TEST_F(Missions, ARecordingReplaysWithItsPartyScaling) {
  const v1::CreateSessionReply session = must(start(mission_request("duo")));
  Guest& ann = join(session, connect("ann"));
  EXPECT_EQ(ann.peer.view().phase, session::Phase::waiting);
  join(session, connect("bob"));
  run_for(1s);
  EXPECT_EQ(ann.peer.view().phase, session::Phase::playing);
  ann.peer.end();
  run_until([&] { return ann.ended(); });

  services::Playback playback = must(services::Playback::open(recording, *small_missions()));
  EXPECT_EQ(playback.session().plan().party_scaling.at(1).enemy_health, 150);
  while (must(playback.step())) {
  }
  EXPECT_GT(playback.session().now(), 1s);
}

TEST_F(Missions, OnlyABackendStartsItsOwnOrGivesGuests) {
  EXPECT_EQ(reason_of(start(mission_request("vault"), "ann")), "BACKEND_ONLY");
  EXPECT_EQ(reason_of(start(mission_request("", {"ann"}), "ann")), "BACKEND_ONLY");
  EXPECT_TRUE(join(must(start(mission_request("vault", {"ann"}))), connect("ann")).playing());

  const SmallMissions files;
  files.write("missions/default.toml", "version = 1\nmission.backend_only = true");
  host->replace_library(files.library());
  EXPECT_EQ(reason_of(start({}, "ann")), "BACKEND_ONLY");
}

TEST_F(Missions, ARequestThatCouldNeverBePlayedIsRefusedWithItsCause) {
  const auto refusal = [&](const std::vector<std::string>& guests, auto change) {
    v1::CreateSessionRequest request = mission_request("duo", guests);
    change(request);
    const auto started = start(request);
    return reason_of(started) + ": " + message_of(started);
  };
  const auto as_it_is = [](auto& /*request*/) {};
  EXPECT_THAT(refusal({}, [](auto& r) { r.set_mission_id("dou"); }), HasSubstr("MISSION_NOT_FOUND"));
  EXPECT_THAT(refusal({}, [](auto& r) { r.set_difficulty("x"); }), HasSubstr("DIFFICULTY_NOT_FOUND"));
  EXPECT_THAT(refusal({}, [](auto& r) { r.set_start_players(1); }), HasSubstr("needs at least 2"));
  EXPECT_THAT(refusal({}, [](auto& r) { r.set_start_players(4); }), HasSubstr("there are 3 seats"));
  EXPECT_THAT(refusal({"a", "b"}, [](auto& r) { r.set_start_players(3); }), HasSubstr("has only 2"));
  EXPECT_THAT(refusal({"a"}, as_it_is), HasSubstr("BAD_REQUEST: play begins with 2"));
  EXPECT_THAT(refusal({"a", "a"}, as_it_is), HasSubstr("BAD_REQUEST: guests[1]"));
  EXPECT_THAT(refusal({"a", ""}, as_it_is), HasSubstr("BAD_ID: guests[1]"));
  EXPECT_THAT(refusal(std::vector<std::string>(33, "a"), as_it_is), HasSubstr("the limit is 32"));
  EXPECT_THAT(refusal({"a", "b"}, [](auto& r) { r.mutable_guests(0)->set_name("A\n"); }),
              HasSubstr("BAD_NAME"));
  EXPECT_THAT(refusal({"a", "b"}, [](auto& r) { r.mutable_guests(0)->set_loadout_id("x"); }),
              HasSubstr("LOADOUT_NOT_FOUND"));
  EXPECT_EQ(must(ask(calls().host_status())).sessions(), 0);
}

TEST(MissionsUnderDev, ASetupIsNoMission) {
  SimulatedHost server({.dev = true}, small_missions());
  EXPECT_EQ(server.create(standing_dog).mission_id(), "");
  v1::CreateSessionRequest request = mission_request("duo");
  request.set_setup(standing_dog);
  EXPECT_EQ(reason_of(server.ask(server.calls().create_session(request))), "BAD_REQUEST");
}

TEST_F(Missions, AClientThatKnowsNoneStillStartsWithFewerPlayersThanTheRunAsksFor) {
  const SmallMissions files;
  files.write("missions/default.toml", "version = 1\nmission.min_players = 2");
  host->replace_library(files.library());
  v1::CreateSessionRequest request;
  request.set_start_players(1);
  const Guest& ann = join(must(start(request)), connect("ann"));
  run_for(1s);
  EXPECT_EQ(ann.peer.view().phase, session::Phase::playing);
}

TEST_F(Missions, ASessionAndItsRetryOutliveAReloadThatRemovesTheirMissionAndLoadout) {
  v1::CreateSessionRequest request = mission_request("duo", {"ann", "bob"});
  request.set_request_id("once");
  request.mutable_guests(0)->set_loadout_id("TANK");
  const v1::CreateSessionReply first = must(start(request));

  const SmallMissions files;
  std::filesystem::remove(files.path() / "missions/duo.toml");
  std::filesystem::remove(files.path() / "sessions/party.toml");
  host->replace_library(files.library());
  EXPECT_EQ(must(start(request)).SerializeAsString(), first.SerializeAsString());
  EXPECT_EQ(reason_of(start(mission_request("duo"))), "MISSION_NOT_FOUND");
  EXPECT_EQ(health_of(join(first, connect("ann"))), 120);
  EXPECT_EQ(join(first, connect("eve")).peer.ending()->reason, "NOT_INVITED");
}

TEST_F(Missions, TheLedgerSaysWhoMayUseALockedLoadout) {
  const v1::CreateSessionReply session = must(start(mission_request("duo")));
  EXPECT_EQ(health_of(join_as_tank(session, "rich")), 120);
  EXPECT_EQ(join_as_tank(session, "poor").peer.ending()->reason, "LOADOUT_LOCKED");
}

TEST_F(Missions, LookupsOfLoadoutsAreBoundedAndGiveUpOnASilentLedger) {
  using services::LoadoutLookups;
  ledger->faults.replies_cut = true;
  services::RaidConnection raids([this] { return ledger; });
  LoadoutLookups lookups(raids);
  std::map<std::string, std::size_t> answers;
  for (std::size_t i = 0; i <= LoadoutLookups::max_in_flight; ++i)
    lookups.unlocked_loadouts()("rich", [&](const auto& answer) { ++answers[reason_of(answer)]; });
  before_tick = [&] {
    ledger->deliver();
    lookups.tick();
  };
  run_for(Ticks(85));
  EXPECT_THAT(answers, ElementsAre(std::pair("LEDGER_BUSY", 1)));
  run_for(Ticks(10));
  EXPECT_EQ(answers["LEDGER_UNREACHABLE"], LoadoutLookups::max_in_flight);
}

}  // namespace
}  // namespace packraid::testing
