#include <set>

#include "tests/services/session/party.hpp"
#include "wire/session_messages.hpp"

namespace packraid::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using Seats = Party;

TEST_F(Seats, JoiningChecksTheTicketTheContentAndTheSeat) {
  create();
  join();
  EXPECT_EQ(refusal({.ticket = "guess", .content_hash = session.content_hash()}), "BAD_TICKET");
  EXPECT_EQ(refusal({.ticket = session.ticket(), .content_hash = "other"}), "CONTENT_MISMATCH");
  EXPECT_EQ(refusal({session.ticket(), session.content_hash(), Seat{0}}), "SEAT_TAKEN");
  EXPECT_EQ(refusal({session.ticket(), session.content_hash(), Seat{4}}), "BAD_SEAT");
  EXPECT_EQ(host_status().seats(), 1);
}

TEST_F(Seats, AStreamMustOpenWithAJoinOfThisProtocol) {
  create();
  v1::ClientMessage later;
  later.mutable_join()->set_ticket(session.ticket());
  later.mutable_join()->set_protocol_version(wire::protocol_version + 1);
  for (const auto& [bytes, reason] :
       std::vector<std::pair<std::string, std::string>>{{later.SerializeAsString(), "PROTOCOL_MISMATCH"},
                                                        {"", "BAD_REQUEST"},
                                                        {"\xFF\xFF", "MALFORMED_REQUEST"}}) {
    const auto call = channel->open(wire::session_method("Play"), {});
    call->send(bytes);
    run_until([&] { return !call->receive() && call->ended(); });
    EXPECT_EQ(reason_of(*call->ended()), reason);
  }
}

TEST_F(Seats, OfSixteenJoinsThatRaceForFourSeatsExactlyFourSucceed) {
  create();
  for (int i = 0; i < 16; ++i) knock(options());
  run_until(
      [&] { return std::ranges::all_of(guests, [](const Guest& g) { return g.playing() || g.ended(); }); });
  std::multiset<std::string> outcomes;
  for (const Guest& g : guests)
    outcomes.insert(g.ended() ? g.peer.ending()->reason : std::to_string(g.peer.seat().value));
  EXPECT_EQ(outcomes.count("SESSION_FULL"), 12);
  for (const char* seat : {"0", "1", "2", "3"}) EXPECT_EQ(outcomes.count(seat), 1);
}

TEST_F(Seats, JoinsCancelledPartWayLeaveNoSeatAndNoGhost) {
  create();
  bool seated_one = false;
  for (int i = 0; i < 200; ++i) {
    const client::Peer cancelled(channel, options());
    channel->wait(0ms);
    run_for(Ticks(i % 3));
    if (i % 50 == 49) seated_one |= host_status().seats() > 0;
  }
  run_until([&] { return host_status().streams() == 0; });
  EXPECT_TRUE(seated_one);
  const v1::SessionStatus before = status();
  run_for(2s);
  const v1::SessionStatus after = status();
  EXPECT_EQ(before.seats_size(), 0);
  EXPECT_FALSE(after.enemies(0).has_target_seat());
  EXPECT_EQ(after.enemies(0).position().z(), before.enemies(0).position().z());
}

TEST_F(Seats, ARejoinBeforeTheServerNoticedKeepsTheSeatAndTheOldCloseEvictsNobody) {
  create();
  join();
  Guest& old = join();
  old.polling = false;
  client::JoinOptions again = options();
  again.player_key = old.peer.player_key();
  Guest& fresh = knock(again);
  run_until([&] { return fresh.playing(); });
  EXPECT_EQ(fresh.peer.seat(), old.peer.seat());

  old.polling = true;
  run_until([&] { return old.ended() && host_status().streams() == 2; });
  EXPECT_EQ(old.peer.ending()->reason, "SUPERSEDED");
  const Vec3 before = fresh.position();
  const std::uint32_t step = fresh.peer.send({.move = {1, 0}});
  run_until([&] { return fresh.updates.back().last_input == step; });
  EXPECT_NEAR(fresh.position().x - before.x, 5.0 / 30, 0.02);
}

TEST_F(Seats, ASeatIsHeldForThirtySecondsAndThenOwnershipPassesOn) {
  create();
  guests.emplace_front(Guest{client::Peer(channel, options())});
  run_until([&] { return guests[0].playing(); });
  const Guest& second = join();
  guests.pop_front();
  run_until([&] { return !second.peer.view().player(Seat{0})->connected; });
  const Ticks gone_at = second.peer.view().tick;
  EXPECT_EQ(second.peer.owner(), Seat{0});

  run_until([&] { return second.peer.view().player(Seat{0}) == nullptr; });
  EXPECT_NEAR(to_seconds(second.peer.view().tick - gone_at), 30, 1);
  EXPECT_EQ(second.peer.owner(), second.peer.seat());
}

TEST_F(Seats, OnlyTheOwnerResetsOrEndsAndTheNextPlayerOwnsOnceItLeaves) {
  create();
  Guest& owner = join();
  Guest& other = join();
  other.peer.reset();
  other.peer.end();
  run_until([&] { return other.answers().size() == 2; });
  EXPECT_THAT(other.answers(), ElementsAre("NOT_OWNER", "NOT_OWNER"));
  EXPECT_EQ(status().run().epoch(), 1);

  owner.peer.leave();
  run_until([&] { return owner.ended() && other.peer.owner() == other.peer.seat(); });
  EXPECT_EQ(owner.peer.ending()->reason, "LEFT");
  other.peer.end();
  run_until([&] { return other.ended() && host_status().streams() == 0; });
  EXPECT_EQ(other.peer.ending()->reason, "SESSION_ENDED");
  EXPECT_EQ(other.peer.results()->outcome, session::Phase::ended);
  EXPECT_EQ(host_status().sessions(), 0);
}

TEST_F(Seats, InputsOfTheEpochBeforeAResetMoveNobody) {
  create();
  Guest& owner = join();
  const Vec3 spawn = owner.position();
  owner.peer.reset();
  for (int i = 0; i < 5; ++i) owner.peer.send({.move = {1, 0}});
  run_until([&] { return owner.answers().size() > 1; });
  run_for(Ticks(10));
  EXPECT_THAT(owner.answers(), Contains("STALE_EPOCH"));
  EXPECT_EQ(owner.peer.view().epoch, 2);
  EXPECT_EQ(owner.position(), spawn);
}

TEST_F(Seats, ASessionThatNobodyJoinsExpires) {
  start({.dev = true, .empty_expiry = 10s});
  create();
  run_for(5s);
  EXPECT_EQ(host_status().sessions(), 1);
  run_for(5s);
  EXPECT_EQ(host_status().sessions(), 0);
  EXPECT_EQ(refusal(options()), "BAD_TICKET");
}

TEST_F(Seats, CreatingIsIdempotentAndLimited) {
  start({.dev = true, .max_sessions = 1});
  v1::CreateSessionRequest request;
  request.set_request_id("once");
  request.set_setup(hunted_arena);
  EXPECT_EQ(must(ask(calls().create_session(request))).ticket(),
            must(ask(calls().create_session(request))).ticket());
  request.set_start_players(2);
  EXPECT_EQ(reason_of(ask(calls().create_session(request))), "REQUEST_ID_REUSED");
  request.set_request_id("another");
  EXPECT_EQ(reason_of(ask(calls().create_session(request))), "TOO_MANY_SESSIONS");
  request.set_setup("player.sped = 1");
  EXPECT_THAT(message_of(ask(calls().create_session(request))),
              ::testing::HasSubstr("did you mean \"speed\""));
}

TEST_F(Seats, AProductionServerRefusesSetupsAndSeeds) {
  start({});
  v1::CreateSessionRequest arena;
  arena.set_setup(hunted_arena);
  v1::CreateSessionRequest seeded;
  seeded.set_seed(0);
  EXPECT_EQ(reason_of(ask(calls().create_session(arena))), "DEV_ONLY");
  EXPECT_EQ(reason_of(ask(calls().create_session(seeded))), "DEV_ONLY");
  EXPECT_EQ(reason_of(ask(calls().create_session())), "ok");
}

}  // namespace
}  // namespace packraid::testing
