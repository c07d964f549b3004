#include "services/session/recent_replies.hpp"
#include "tests/services/session/simulated_encounter.hpp"
#include "tests/services/session/small_missions.hpp"
#include "wire/session_messages.hpp"

namespace packraid::testing {
namespace {

v1::KickPlayerRequest kick_request(const v1::CreateSessionReply& session, const std::string& player) {
  v1::KickPlayerRequest request;
  request.set_session_id(session.session_id());
  request.set_player_id(player);
  return request;
}

v1::EndSessionRequest end_request(const v1::CreateSessionReply& session) {
  v1::EndSessionRequest request;
  request.set_request_id("end");
  request.set_session_id(session.session_id());
  request.set_message("Back in five minutes");
  return request;
}

std::string ending_of(const Guest& guest) {
  return guest.ended() ? guest.peer.ending()->reason + ": " + guest.peer.ending()->message : "playing";
}

class BackendControl : public ::testing::Test, public SimulatedHost {
 protected:
  BackendControl() : SimulatedHost({}, small_missions()) {}

  Result<v1::KickPlayerReply> kick(const v1::KickPlayerRequest& request) {
    return ask(calls().kick_player(request));
  }

  const v1::CreateSessionReply session = must(ask(calls_as("ann").create_session()));
};

TEST_F(BackendControl, AKickedPlayerIsToldWhyAndFindsNoWayBack) {
  const Guest& ann = join(session, connect("ann"));
  const Guest& bob = join(session, connect("bob"));
  v1::KickPlayerRequest request = kick_request(session, "ann");
  request.set_message("Be nice");
  EXPECT_TRUE(must(kick(request)).had_seat());
  run_for(1s);
  EXPECT_EQ(ending_of(ann), "KICKED: Be nice");
  EXPECT_EQ(bob.peer.view().players.size(), 1);
  EXPECT_EQ(join(session, connect("ann")).peer.ending()->reason, "KICKED");
  EXPECT_EQ(reason_of(ask(calls_as("ann").find_session_by_code(session.join_code()))), "KICKED");
  EXPECT_EQ(must(ask(calls_as("ann").list_player_sessions("ann"))).sessions_size(), 0);

  EXPECT_FALSE(must(kick(kick_request(session, "eve"))).had_seat());
  EXPECT_EQ(join(session, connect("eve")).peer.ending()->reason, "KICKED");
}

TEST_F(BackendControl, AFriendWhoSatFirstCannotKickWhoStartedTheSession) {
  Guest& bob = join(session, connect("bob"));
  const Guest& ann = join(session, connect("ann"));
  bob.peer.kick(ann.peer.seat());
  run_for(1s);
  EXPECT_THAT(bob.answers(), ::testing::ElementsAre("BAD_SEAT"));
  EXPECT_EQ(bob.peer.view().players.size(), 2);
}

TEST_F(BackendControl, ReadyUpWaitsForEveryGuestAndAKickSaysIfTooFewAreLeft) {
  v1::CreateSessionRequest request;
  request.set_ready_up(true);
  for (const char* player : {"ann", "bob"}) request.add_guests()->set_player_id(player);
  const v1::CreateSessionReply lobby = must(ask(calls().create_session(request)));
  Guest& ann = join(lobby, connect("ann"));
  ann.peer.set_ready(true);
  run_for(1s);
  EXPECT_EQ(ann.peer.view().phase, session::Phase::waiting);
  EXPECT_FALSE(must(kick(kick_request(lobby, "eve"))).too_few_guests());
  EXPECT_TRUE(must(kick(kick_request(lobby, "bob"))).too_few_guests());
}

TEST_F(BackendControl, ARetriedKickSparesWhoeverHasTheSeatByThen) {
  join(session, connect());
  v1::KickPlayerRequest request = kick_request(session, "");
  request.set_request_id("kick");
  request.set_seat(0);
  EXPECT_TRUE(must(kick(request)).had_seat());
  const Guest& bob = join(session, connect("bob"), Seat{0});
  EXPECT_TRUE(must(kick(request)).had_seat());
  run_for(1s);
  EXPECT_EQ(ending_of(bob), "playing");
  request.set_seat(1);
  EXPECT_EQ(reason_of(kick(request)), "REQUEST_ID_REUSED");
}

TEST_F(BackendControl, ABadKickRemovesNobody) {
  const Guest& ann = join(session, connect("ann"));
  v1::KickPlayerRequest request = kick_request(session, "");
  EXPECT_EQ(reason_of(kick(request)), "BAD_REQUEST");
  request.clear_who();
  EXPECT_EQ(reason_of(kick(request)), "BAD_REQUEST");
  for (const int seat : {1, 256}) {
    request.set_seat(seat);
    EXPECT_EQ(reason_of(kick(request)), "BAD_SEAT");
  }
  request.set_seat(0);
  request.set_message(std::string(257, 'x'));
  EXPECT_EQ(reason_of(kick(request)), "BAD_REQUEST");
  EXPECT_EQ(reason_of(kick(kick_request({}, "ann"))), "SESSION_NOT_FOUND");
  EXPECT_EQ(ending_of(ann), "playing");
}

TEST_F(BackendControl, AnEndedSessionIsGoneAndTheRetryStillSucceeds) {
  const Guest& ann = join(session, connect("ann"));
  v1::EndSessionRequest request = end_request(session);
  must(ask(calls().end_session(request)));
  run_for(1s);
  EXPECT_EQ(ending_of(ann), "SESSION_ENDED: Back in five minutes");
  EXPECT_EQ(must(ask(calls().host_status())).sessions(), 0);
  run_for(9min);
  EXPECT_EQ(reason_of(ask(calls().end_session(request))), "ok");
  run_for(1min);
  EXPECT_EQ(reason_of(ask(calls().end_session(request))), "SESSION_NOT_FOUND");
}

TEST(RecentReplies, OnlyTheNewestAreKept) {
  services::RecentReplies replies(2);
  std::string acted;
  for (const char* id : {"a", "b", "a", "c", "b", "a"}) {
    v1::EndSessionRequest request;
    request.set_request_id(id);
    must(replies.once<v1::EndSessionReply>(request, 0s, [&]() -> Result<v1::EndSessionReply> {
      acted += id;
      return v1::EndSessionReply();
    }));
  }
  EXPECT_EQ(acted, "abca");
}

TEST(LiveEncounters, OneThatABackendEndsGetsItsWindowBack) {
  SimulatedEncounter night;
  const Guest& guest = night.play();
  night.run_for(1s);
  const v1::LiveSessionInfo info =
      must(night.ask(night.calls().inspect_session(night.session.session_id()))).info();
  EXPECT_EQ(info.hideout_id() + " " + info.raid_id(), "den raid-1");
  must(night.ask(night.calls().end_session(end_request(night.session))));
  night.run_for(1s);
  EXPECT_EQ(ending_of(guest), "SESSION_ENDED: Back in five minutes");
  EXPECT_FALSE(night.encounter().has_live());
  EXPECT_FALSE(night.encounter().has_result());
  EXPECT_TRUE(night.play().playing());
}

TEST(LiveEncounters, AWinThatTheLedgerDoesNotHaveYetCountsThoughABackendEndsTheSession) {
  SimulatedEncounter night;
  Guest& guest = night.play();
  night.link().requests_cut = true;
  guest.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  night.run_for(1s);
  must(night.ask(night.calls().end_session(end_request(night.session))));
  night.link() = {};
  night.run_until([&] { return guest.ended(); });
  EXPECT_TRUE(night.encounter().result().passed());
  EXPECT_EQ(guest.peer.view().phase, session::Phase::victory);
}

TEST(LiveEncounters, TheCrewHelpsAndThePartyGetsReadyFirst) {
  const SmallMissions files;
  files.write("sessions/party.toml", R"(version = 1
    crew.health = { per_speed = 100, per_luck = 10, max_percent = 900 }
    encounters.party_scaling.enemy_health_percent = [70]
  )");
  SimulatedEncounter night;
  night.host->replace_library(files.library());
  v1::PlayEncounterRequest request;
  request.set_request_id("play");
  request.set_hideout_id("den");
  request.set_raid_id("raid-1");
  request.set_ready_up(true);
  const std::string code = must(night.ask(client::Pending<v1::CreateSessionReply>(
                                    night.connect("den"), wire::session_method("PlayEncounter"), request)))
                               .join_code();
  Guest& friend_of_den =
      night.join(must(night.ask(night.calls_as("bob").find_session_by_code(code))), night.connect("bob"));

  // Each of the two raccoons has a Speed of 4 and a Luck of 5, and a player has 1 health of its own.
  EXPECT_EQ(friend_of_den.peer.party().crew().on_site(), 2);
  EXPECT_EQ(friend_of_den.peer.view().players.at(0).health, 10);
  night.host->inspect([](std::span<const services::LiveSession> live) {
    EXPECT_EQ(live[0].session.plan().party_scaling.at(0).enemy_health, 70);
  });
  night.run_for(1s);
  EXPECT_EQ(friend_of_den.peer.view().phase, session::Phase::waiting);
  friend_of_den.peer.set_ready(true);
  night.run_for(1s);
  EXPECT_EQ(friend_of_den.peer.view().phase, session::Phase::playing);
}

}  // namespace
}  // namespace packraid::testing
