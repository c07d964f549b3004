#include <set>

#include "services/session/guess_limit.hpp"
#include "services/session/join_code.hpp"
#include "sim/core/text.hpp"
#include "tests/services/session/small_missions.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;

class FindingSessions : public ::testing::Test, public SimulatedHost {
 protected:
  FindingSessions() : SimulatedHost({}, small_missions()) {}

  v1::CreateSessionReply start(const v1::CreateSessionRequest& request = {}, const std::string& as = {}) {
    return must(ask(calls_as(as).create_session(request)));
  }
  Result<v1::CreateSessionReply> find(const std::string& code, const std::string& as) {
    return ask(calls_as(as).find_session_by_code(code));
  }
  void end(const std::string& session_id) {
    v1::EndSessionRequest request;
    request.set_session_id(session_id);
    must(ask(calls().end_session(request)));
  }
  static std::vector<std::string> ids_in(const auto& list) {
    std::vector<std::string> ids;
    for (const v1::LiveSessionInfo& info : list.sessions()) ids.push_back(info.session().session_id());
    return ids;
  }
  std::vector<std::string> sessions_of(const std::string& player) {
    return ids_in(must(ask(calls_as(player).list_player_sessions(player))));
  }
};

TEST(JoinCodes, UseEveryCharacterInEveryPlaceAndForgiveTyping) {
  std::set<std::pair<std::size_t, char>> seen;
  for (int i = 0; i < 2000; ++i) {
    const std::string code = services::new_join_code();
    ASSERT_EQ(services::normalized_join_code(code), code);
    for (std::size_t place = 0; place < code.size(); ++place) seen.emplace(place, code[place]);
  }
  EXPECT_EQ(seen.size(), 8 * 32 + 1);
  EXPECT_EQ(services::normalized_join_code(" 7kqm oIl-d\r\n"), "7KQM-011D");
  EXPECT_EQ(services::normalized_join_code("7KQM-X2T"), "");
  EXPECT_EQ(services::normalized_join_code("7KQM-X2TDD"), "");
}

TEST(JoinCodes, ACrowdOfGuessersResetsNobodysCount) {
  services::GuessLimit limit(3);
  for (int i = 0; i < 10; ++i) limit.count_wrong_guess("eve", 0s);
  for (const char* caller : {"a", "b"}) limit.count_wrong_guess(caller, 0s);
  EXPECT_EQ(reason_of(limit.check("c", 1s)), "TOO_MANY_GUESSES");
  EXPECT_EQ(reason_of(limit.check("eve", 1s)), "TOO_MANY_GUESSES");
  EXPECT_EQ(reason_of(limit.check("c", 7s)), "ok");
  limit.count_wrong_guess("eve", 7s);
  EXPECT_EQ(reason_of(limit.check("eve", 7s)), "TOO_MANY_GUESSES");
}

TEST_F(FindingSessions, ACodeLeadsToASeatForAsLongAsItsSessionLasts) {
  const v1::CreateSessionReply session = start({}, "ann");
  const Guest& bob = join(must(find(lower_case(session.join_code()), "bob")), connect("bob"));
  EXPECT_EQ(bob.peer.welcome().session_id(), session.session_id());
  EXPECT_EQ(bob.peer.party().join_code(), session.join_code());
  end(session.session_id());
  EXPECT_EQ(reason_of(find(session.join_code(), "bob")), "BAD_JOIN_CODE");
}

TEST_F(FindingSessions, ACodeGivesNoTicketToAPlayerWhoIsNotInvited) {
  const v1::CreateSessionReply session = start(mission_request("", {"ann"}));
  EXPECT_EQ(reason_of(find(session.join_code(), "eve")), "NOT_INVITED");
  EXPECT_EQ(must(find(session.join_code(), "ann")).ticket(), session.ticket());
}

TEST_F(FindingSessions, AfterTenWrongCodesEvenTheRightOneWaitsSixSeconds) {
  const std::string right = start().join_code();
  for (int i = 0; i < 20; ++i) must(find(right, "eve"));
  for (int i = 0; i < 10; ++i) EXPECT_EQ(reason_of(find("0000-0000", "eve")), "BAD_JOIN_CODE");
  EXPECT_THAT(message_of(find(right, "eve")), ::testing::HasSubstr("try again in 6 s"));
  EXPECT_EQ(reason_of(find(right, "bob")), "ok");
  run_for(6s);
  EXPECT_EQ(reason_of(find(right, "eve")), "ok");
  EXPECT_EQ(reason_of(find("", "eve")), "BAD_JOIN_CODE");
  EXPECT_EQ(reason_of(find(right, "eve")), "TOO_MANY_GUESSES");
}

TEST_F(FindingSessions, APlayerWhoCrashedFindsItsSeatFirst) {
  const v1::CreateSessionReply seated = start();
  const v1::CreateSessionReply started = start({}, "ann");
  const v1::CreateSessionReply invited = start(mission_request("", {"ann"}));
  start(mission_request("", {"bob"}));
  drop(join(seated, connect("ann")));
  EXPECT_THAT(sessions_of("ann"),
              ElementsAre(seated.session_id(), invited.session_id(), started.session_id()));
  EXPECT_THAT(sessions_of("eve"), ElementsAre());
  EXPECT_EQ(reason_of(ask(calls_as("eve").list_player_sessions("ann"))), "NOT_YOURS");
  EXPECT_EQ(reason_of(ask(calls().list_player_sessions(""))), "BAD_ID");

  const v1::LiveSessionInfo info = must(ask(calls_as("ann").list_player_sessions("ann"))).sessions(0);
  EXPECT_FALSE(info.party().members(0).connected());
  EXPECT_EQ(join(info.session(), connect("ann")).peer.welcome().participant(),
            info.party().members(0).participant());
}

TEST_F(FindingSessions, APlayersListHasTheNewest32) {
  std::string newest;
  for (int i = 0; i < 33; ++i) newest = start(mission_request("", {"ann"})).session_id();
  const std::vector<std::string> listed = sessions_of("ann");
  EXPECT_EQ(listed.size(), 32);
  EXPECT_EQ(listed.front(), newest);
}

TEST_F(FindingSessions, PagesSkipAndRepeatNothingAsSessionsComeAndGo) {
  std::vector<std::string> ids;
  for (const char* mission : {"", "duo", "", "duo", ""})
    ids.push_back(start(mission_request(mission)).session_id());
  v1::ListLiveSessionsRequest request;
  request.set_page_size(2);
  const auto page = [&] {
    const v1::ListLiveSessionsReply reply = must(ask(calls().list_live_sessions(request)));
    request.set_page_token(reply.next_page_token());
    return ids_in(reply);
  };
  EXPECT_THAT(page(), ElementsAre(ids[0], ids[1]));
  end(ids[0]);
  end(ids[2]);
  ids.push_back(start().session_id());
  EXPECT_THAT(page(), ElementsAre(ids[3], ids[4]));

  SimulatedHost restarted({}, small_missions());
  EXPECT_EQ(reason_of(restarted.ask(restarted.calls().list_live_sessions(request))), "BAD_PAGE");
  EXPECT_THAT(page(), ElementsAre(ids[5]));
  EXPECT_EQ(request.page_token(), "");

  request.set_mission_id("Duo");
  EXPECT_THAT(page(), ElementsAre(ids[1], ids[3]));
  EXPECT_EQ(request.page_token(), "");
  request.set_page_size(-1);
  EXPECT_EQ(reason_of(ask(calls().list_live_sessions(request))), "BAD_PAGE");
}

TEST_F(FindingSessions, ABackendInspectsWithoutTakingASeat) {
  const v1::CreateSessionReply session = start({}, "ann");
  join(session, connect("bob"));
  const v1::InspectSessionReply seen = must(ask(calls().inspect_session(session.session_id())));
  EXPECT_EQ(seen.info().started_by(), "ann");
  EXPECT_EQ(seen.info().run().phase(), v1::RunState::PLAYING);
  EXPECT_EQ(seen.info().party().members(0).player_id(), "bob");
  EXPECT_EQ(seen.status().seats_size(), 1);
  EXPECT_EQ(seen.status().enemies_size(), 1);
  EXPECT_EQ(reason_of(ask(calls().inspect_session(session.ticket()))), "SESSION_NOT_FOUND");
}

}  // namespace
}  // namespace packraid::testing
