#include "services/session/playback.hpp"
#include "tests/services/session/simulated_room.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;

services::RoomRules with_guests(std::vector<v1::Guest> guests) {
  services::RoomRules rules = party_room_rules();
  rules.party.guests = std::move(guests);
  return rules;
}

services::RoomRules with_ready_up() {
  services::RoomRules rules = party_room_rules();
  rules.party.ready_up = true;
  return rules;
}

std::vector<std::string> member_names(const v1::Party& party) {
  std::vector<std::string> names;
  for (const v1::Party::Member& member : party.members()) names.push_back(member.name());
  return names;
}

int own_health(const Guest& guest) { return guest.peer.view().player(guest.peer.seat())->health; }

TEST(PartyIdentity, ATokenCannotPlayAsAnotherAndABackendCanPlayAsAnyone) {
  SimulatedRoom at;
  EXPECT_EQ(at.refusal("ada", {.player_id = "bo"}), "NOT_YOURS");
  EXPECT_EQ(at.refusal("", {.player_id = "two\nlines"}), "BAD_ID");
  const Guest& own = at.join("ada", {.rejoin_for = {}, .player_id = "ada"});
  const Guest& by_backend = at.join("", {.player_id = "ada"});
  EXPECT_EQ(own.peer.ending()->reason, "SUPERSEDED");
  EXPECT_EQ(by_backend.peer.welcome().participant(), own.peer.welcome().participant());
}

TEST(PartyIdentity, EveryMemberHasANameAndNoKeyIsShown) {
  SimulatedRoom at;
  const Guest& ada = at.join("ada", {.name = " Ada <b>L</b> "});
  at.join("bo", {.name = "  "});
  at.join("", {.player_key = "secret-key"});
  EXPECT_THAT(member_names(ada.peer.party()), ElementsAre("Ada <b>L</b>", "bo", "Player 3"));
  EXPECT_EQ(ada.peer.party().members(2).player_id(), "");
  const v1::SessionStatus status = must(at.room->status());
  EXPECT_EQ(status.party().SerializeAsString(), ada.peer.party().SerializeAsString());
  EXPECT_EQ(status.SerializeAsString().find("secret-key"), std::string::npos);
  EXPECT_EQ(at.join("ada").peer.party().members(0).name(), "Ada <b>L</b>");
}

TEST(PartyIdentity, ABadNameIsRefusedByTheLibraryAndByTheServer) {
  SimulatedRoom at;
  EXPECT_EQ(at.refusal("ada", {.name = "Zo\xEB"}), "BAD_NAME");
  at.join("bo");
  v1::Join join;
  join.set_protocol_version(1);
  join.set_content_hash(must(default_library()->game(hunted_arena))->content_hash);
  join.set_player_key("key");
  join.set_name(std::string(65, 'a'));
  EXPECT_EQ(reason_of(at.room->join(join, "ada", at.last_stream)), "BAD_NAME");
}

TEST(PartyIdentity, ResultsNameThoseWhoStayedLeftAndWereKicked) {
  SimulatedRoom at;
  Guest& ada = at.join("ada", {.name = "Ada"});
  at.join("bo").peer.leave();
  const ParticipantId cy{at.join("cy").peer.welcome().participant()};
  must(at.room->kick("cy", ""));
  ada.peer.end();
  at.settle();
  std::vector<std::string> rows;
  for (const auto& row : ada.peer.named_results().players())
    rows.push_back(row.player_id() + "=" + row.name());
  EXPECT_THAT(rows, ElementsAre("ada=Ada", "bo=bo", "cy=cy"));
  EXPECT_TRUE(at.room->roster().find(cy)->kicked);
}

TEST(PartyIdentity, ThePartyIsSentOnlyAtFirstAndOnChange) {
  SimulatedRoom at;
  Guest& ada = at.join("ada");
  ada.peer.set_ready(true);
  ada.peer.reset();
  at.run_for(2s);
  EXPECT_EQ(std::ranges::count_if(at.frames, &v1::Frame::has_party), 1);
  at.drop(at.join("bo"));
  EXPECT_FALSE(ada.peer.party().members(1).connected());
  at.run_for(31s);
  EXPECT_THAT(member_names(ada.peer.party()), ElementsAre("ada"));
  EXPECT_EQ(std::ranges::count_if(at.frames, &v1::Frame::has_party), 5);
}

TEST(PartyGuests, OnlyGuestsJoinAndTheListOverridesWhatTheyClaim) {
  SimulatedRoom at(with_guests({invited("ada", "Ada", "tank"), invited("bo"), invited("cy")}));
  EXPECT_EQ(at.refusal("eve", {.player_key = "ada"}), "NOT_INVITED");
  EXPECT_EQ(at.refusal(""), "NOT_INVITED");
  const Guest& ada = at.join("ada", {.name = "Admin", .loadout_id = "scout"});
  const Guest& bo = at.join("", {.player_key = "bo", .name = "Ada", .loadout_id = "scout"});
  EXPECT_THAT(member_names(ada.peer.party()), ElementsAre("Ada", "bo"));
  EXPECT_EQ(own_health(ada), 300'000);
  EXPECT_EQ(own_health(bo), 50'000);
  ASSERT_EQ(ada.peer.party().expected_size(), 1);
  EXPECT_EQ(ada.peer.party().expected(0).name(), "cy");
}

TEST(PartyGuests, OnlyABackendKicksAGuestEvenBeforeItCame) {
  SimulatedRoom at(with_guests({invited("ada"), invited("bo"), invited("cy")}));
  Guest& ada = at.join("ada");
  ada.peer.kick(at.join("bo").peer.seat());
  EXPECT_FALSE(must(at.room->kick("cy", "")));
  EXPECT_EQ(at.refusal("", {.player_key = "cy"}), "KICKED");
  EXPECT_THAT(ada.answers(), ElementsAre("BACKEND_ONLY"));
  EXPECT_EQ(ada.peer.party().expected_size(), 0);
  EXPECT_FALSE(at.room->is_guest("cy"));
}

TEST(PartyKicks, AKickedPlayerIsToldWhyAndStaysOutThroughAReset) {
  SimulatedRoom at;
  const Guest& ada = at.join("ada");
  Guest& bo = at.join("bo");
  EXPECT_TRUE(must(at.room->kick("ada", "be nice")));
  EXPECT_EQ(at.room->seats_taken(), 1);
  bo.peer.reset();
  at.settle();
  ASSERT_TRUE(ada.ended());
  EXPECT_EQ(ada.peer.ending()->reason, "KICKED");
  EXPECT_EQ(ada.peer.ending()->message, "be nice");
  EXPECT_THAT(bo.answers(), ElementsAre("ok"));
  EXPECT_TRUE(at.join("ada", {.player_key = "another"}).ended());
  EXPECT_EQ(at.refusal("", {.player_id = "ada"}), "KICKED");
}

TEST(PartyKicks, AHeldSeatIsFreedAtOnce) {
  SimulatedRoom at;
  at.drop(at.join("", {.player_key = "key"}));
  EXPECT_TRUE(must(at.room->kick(Seat{0}, "")));
  EXPECT_EQ(reason_of(at.room->kick(Seat{0}, "")), "BAD_SEAT");
  EXPECT_EQ(at.refusal("", {.player_key = "key"}), "KICKED");
}

TEST(PartyKicks, ThePlayerWhoseRaidItIsKicksAndCannotBeKicked) {
  services::RoomRules rules = party_room_rules();
  rules.purpose = services::Purpose::encounter;
  rules.owning_player = "den";
  SimulatedRoom at(rules);
  Guest& first = at.join("first");
  Guest& den = at.join("den");
  first.peer.kick(den.peer.seat());
  at.settle();
  for (const Seat seat : {den.peer.seat(), Seat{3}, first.peer.seat()}) den.peer.kick(seat);
  at.settle();
  EXPECT_THAT(first.answers(), ElementsAre("NOT_OWNER"));
  EXPECT_THAT(den.answers(), ElementsAre("BAD_SEAT", "BAD_SEAT", "ok"));
  EXPECT_EQ(first.peer.ending()->reason, "KICKED");
}

TEST(PartyKicks, AFullListLetsNobodyBackInAndTheSeatedCanStillBeKicked) {
  SimulatedRoom at;
  at.join("ada");
  for (std::size_t i = 0; i < services::max_kicked_players; ++i) must(at.room->kick(std::to_string(i), ""));
  EXPECT_EQ(reason_of(at.room->kick("one more", "")), "TOO_MANY_PLAYERS");
  EXPECT_EQ(at.refusal("one more"), "TOO_MANY_PLAYERS");
  EXPECT_EQ(at.refusal("ada"), "admitted");
  EXPECT_TRUE(must(at.room->kick("ada", "")));
  EXPECT_EQ(at.refusal("0"), "KICKED");
  EXPECT_EQ(at.refusal("ada"), "KICKED");
}

TEST(PartyLoadouts, OneChangesInTheLobbyAndNotInPlay) {
  SimulatedRoom at(with_ready_up());
  EXPECT_EQ(at.refusal("ada", {.loadout_id = "scuot"}), "LOADOUT_NOT_FOUND");
  EXPECT_EQ(at.refusal("ada", {.loadout_id = "tank"}), "LOADOUT_LOCKED");
  EXPECT_EQ(own_health(at.join("ada")), 100'000);
  Guest& scout = at.join("ada", {.loadout_id = "SCOUT"});
  EXPECT_EQ(own_health(scout), 50'000);
  EXPECT_THAT(scout.peer.party().members(0).weapons(), ElementsAre(1));
  scout.peer.set_ready(true);
  at.settle();
  scout.peer.leave();
  const v1::Party party = at.join("ada", {.loadout_id = "standard"}).peer.party();
  EXPECT_EQ(party.members(0).loadout_id(), "scout");
  EXPECT_EQ(party.members(0).max_health(), 50'000);
}

TEST(PartyLoadouts, TheCrewAddsToEach) {
  services::RoomRules rules = party_room_rules();
  rules.party.crew = content::CrewHelp{.on_site = 3, .health_percent = 20};
  SimulatedRoom at(rules);
  const Guest& ada = at.join("ada", {.loadout_id = "scout"});
  EXPECT_EQ(own_health(ada), 70'000);
  EXPECT_EQ(ada.peer.party().crew().on_site(), 3);
}

/// A ledger that answers when the test says so.
class LockedLoadouts : public ::testing::Test {
 protected:
  services::RoomRules with_ledger() {
    services::RoomRules rules = party_room_rules();
    rules.unlocked_loadouts = [this](const std::string&, services::LoadoutsCallback answer) {
      asked.push_back(std::move(answer));
    };
    return rules;
  }
  Guest& ask_for_tank(const std::string& player) {
    return at.join(player, {.rejoin_for = {}, .loadout_id = "tank"});
  }
  void answer_all(const Result<std::vector<std::string>>& answer = std::vector<std::string>{"tank"}) {
    for (const auto& call_back : std::exchange(asked, {})) call_back(answer);
    at.settle();
  }

  std::vector<services::LoadoutsCallback> asked;
  SimulatedRoom at{with_ledger()};
};

TEST_F(LockedLoadouts, TheSeatWaitsForTheLedgerAndARejoinDoesNot) {
  const Guest& ada = ask_for_tank("ada");
  EXPECT_EQ(at.room->seats_taken(), 0);
  answer_all();
  EXPECT_EQ(own_health(ada), 300'000);
  at.drop(ada);
  EXPECT_TRUE(ask_for_tank("ada").playing());
  EXPECT_TRUE(asked.empty());
}

TEST_F(LockedLoadouts, OneThatWasNotBoughtOrCannotBeCheckedIsRefused) {
  EXPECT_EQ(ask_for_tank("").peer.ending()->reason, "LOADOUT_LOCKED");
  const Guest& ada = ask_for_tank("ada");
  answer_all(std::vector<std::string>{"scout"});
  EXPECT_EQ(ada.peer.ending()->reason, "LOADOUT_LOCKED");
  const Guest& bo = ask_for_tank("bo");
  answer_all(services::ledger_unreachable());
  EXPECT_EQ(bo.peer.ending()->reason, "LEDGER_UNREACHABLE");
  EXPECT_EQ(at.room->seats_taken(), 0);
}

TEST_F(LockedLoadouts, AJoinThatEndsMeanwhileTakesNoSeat) {
  at.drop(ask_for_tank("gone"));
  const Guest& kicked = ask_for_tank("kicked");
  must(at.room->kick("kicked", ""));
  const Guest& left = ask_for_tank("left");
  v1::SessionCommand command;
  for (const auto kind : {v1::SessionCommand::END, v1::SessionCommand::LEAVE}) {
    command.set_kind(kind);
    at.send_unchecked(command);
  }
  const Guest& earlier = ask_for_tank("ada");
  const Guest& later = at.join("ada");
  answer_all();
  EXPECT_EQ(kicked.peer.ending()->reason, "KICKED");
  EXPECT_EQ(left.peer.ending()->reason, "LEFT");
  EXPECT_EQ(earlier.peer.ending()->reason, "SUPERSEDED");
  ASSERT_THAT(member_names(later.peer.party()), ElementsAre("ada"));
  EXPECT_EQ(later.peer.party().members(0).loadout_id(), "standard");
}

TEST_F(LockedLoadouts, TheLastSeatMayGoMeanwhile) {
  const Guest& slow = ask_for_tank("slow");
  for (const char* player : {"a", "b", "c", "d"}) at.join(player);
  answer_all();
  EXPECT_EQ(slow.peer.ending()->reason, "SESSION_FULL");
}

TEST_F(LockedLoadouts, TheRoomMayEndBeforeTheAnswer) {
  const Guest& ada = ask_for_tank("ada");
  at.room->close("SESSION_ENDED", "");
  at.settle();
  EXPECT_EQ(ada.peer.ending()->reason, "BAD_TICKET");
  at.room.reset();
  asked.at(0)(std::vector<std::string>{"tank"});
}

TEST(PartyReadiness, PlayWaitsForEveryoneAtFirstAndAfterAResetAndReplays) {
  SimulatedRoom at(with_ready_up(), hunted_arena, 2);
  const session::Session& game = at.room->session();
  Guest& ada = at.join("ada");
  ada.peer.set_ready(true);
  at.run_for(65s);
  Guest& bo = at.join("bo", {.loadout_id = "scout"});
  EXPECT_TRUE(bo.peer.party().members(0).ready());
  ada.peer.set_ready(false);
  bo.peer.set_ready(true);
  at.settle();
  EXPECT_EQ(game.phase(), session::Phase::waiting);
  ada.peer.set_ready(true);
  at.settle();
  EXPECT_EQ(game.phase(), session::Phase::playing);

  ada.peer.reset();
  bo.peer.set_ready(true);  // For the run that has just gone.
  at.settle();
  EXPECT_EQ(bo.answers().back(), "STALE_EPOCH");
  EXPECT_FALSE(bo.peer.party().members(0).ready());
  EXPECT_EQ(game.phase(), session::Phase::waiting);

  at.room->close("SESSION_ENDED", "");
  at.settle();
  services::Playback playback = must(services::Playback::open(at.recording, *default_library()));
  while (must(playback.step())) continue;
  EXPECT_EQ(playback.hash(), game.hash());
}

TEST(PartyReadiness, ADisconnectTakesItBackAndHoldsNobodyUp) {
  SimulatedRoom at(with_ready_up());
  Guest& ada = at.join("ada");
  Guest& bo = at.join("bo");
  bo.peer.set_ready(true);
  at.settle();
  at.drop(bo);
  EXPECT_FALSE(ada.peer.party().members(1).ready());
  ada.peer.set_ready(true);
  at.settle();
  EXPECT_EQ(ada.peer.view().phase, session::Phase::playing);
}

TEST(PartyReadiness, WithoutReadyUpItChangesNothing) {
  SimulatedRoom told;
  SimulatedRoom untold;
  Guest& ada = told.join("ada");
  untold.join("ada");
  ada.peer.set_ready(true);
  ada.peer.set_ready(false);
  told.settle();
  untold.settle();
  EXPECT_THAT(ada.answers(), ElementsAre("ok", "ok"));
  EXPECT_EQ(told.recording, untold.recording);
}

}  // namespace
}  // namespace packraid::testing
