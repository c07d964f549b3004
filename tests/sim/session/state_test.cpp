#include <gmock/gmock.h>

#include <limits>
#include <memory>

#include "sim/session/invariants.hpp"
#include "sim/session/run.hpp"
#include "sim/session/seats.hpp"
#include "sim/session/tick.hpp"
#include "sim/session/whole_hash.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

// These tests reach into the state of a session, as a bug would.
namespace packraid::testing {
namespace {

using session::Game;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// At tick 20: seat 0 is under fire from member 0, seat 1 is held, a third player has left, and member 1
/// patrols.
std::unique_ptr<Game> game_in_progress() {
  static const Fight model = [] {
    Scene scene{.players = {{0, 0, 0}, {-5, 0, -5}, {5, 0, -5}},
                .packs = R"({members = [{type = 'spitter', at = [0, 0, 12]}]},
                            {orders = 'patrol', members = [{type = 'crawler', at = [25, 0, 25]}]})",
                .tuning = "enemies.crawler.sight_range = 0"};
    scene.level.source.markers = {.containers = {{{-20, 0, 20}, "", 1, {"scrap"}}},
                                  .cover = {{{-20, 0, -20}}}};
    return Fight(scene);
  }();
  auto game = std::make_unique<Game>();
  game->rules = model.session.rules();
  game->plan = model.session.plan();
  game->avatars.resize(game->rules.seats);
  start_run(*game);
  for (int seat = 0; seat < 3; ++seat) must(take_seat(*game, seat_at(seat), participant_at(seat)));
  run_tick(*game);
  hold_seat(*game, Seat{1});
  free_seat(*game, Seat{2});
  while (game->now < Ticks{20}) run_tick(*game);
  game->avatars[0].waiting.push_back({.sequence = 1});
  return game;
}

pack::Member& member(Game& game, std::size_t index) { return game.stage->horde.members.at(index); }

struct Change {
  std::string name;
  void (*make)(Game&);
};

const std::vector<Change> corruptions{
    {"whether the run is over", [](Game& g) { g.phase = session::Phase::victory; }},
    {"seat 0 is out of range or taken twice", [](Game& g) { g.players[1].seat = Seat{0}; }},
    {"seat 200 is out of range", [](Game& g) { g.players[1].seat = Seat{200}; }},
    {"participant 1 has two records", [](Game& g) { g.leavers[0].avatar.participant = {1}; }},
    {"seat 0 has a position or aim that is not finite", [](Game& g) { g.players[0].aim.x = not_a_number; }},
    {"seat 0 is in two places", [](Game& g) { g.players[0].position.x += 1; }},
    {"seat 2 has health 1000000 and shield 51", [](Game& g) { g.leavers[0].player.shield = 51; }},
    {"seat 0 is standing with health 0", [](Game& g) { g.players[0].health = 0; }},
    {"seat 0 has a score below zero", [](Game& g) { g.players[0].score.items = -1; }},
    {"credit for 99 steps", [](Game& g) { g.avatars[0].credit = Ticks{99}; }},
    {"seat 1 is away with no record", [](Game& g) { g.avatars[1].absence.reset(); }},
    {"the target of pack 0 is down or gone", [](Game& g) { g.stage->horde.packs[0].target = Seat{1}; }},
    {"is listed twice", [](Game& g) { g.enemies[1].id = g.enemies[0].id; }},
    {"enemy 999 has an id that was never given out", [](Game& g) { member(g, 0).id = {999}; }},
    {"facing that is not finite", [](Game& g) { member(g, 1).at.position.z = not_a_number; }},
    {"lives with health 0", [](Game& g) { member(g, 1).health = 0; }},
    {"attacks seat 0 without its own contact", [](Game& g) { member(g, 1).assault = member(g, 0).assault; }},
    {"velocity that is not finite",
     [](Game& g) { g.stage->horde.projectiles.at(0).velocity.y = not_a_number; }},
    {"0 pieces of cover are shown and 1 stand", [](Game& g) { g.stage->cover.clear(); }},
    {"path budget is overspent: 9 queries", [](Game& g) { g.audit.path_queries = 9; }},
    {"a sighting 3 ticks old", [](Game& g) { g.audit.attacks.push_back({.seen_at = Ticks{17}}); }},
    {"cue 999 comes where", [](Game& g) { g.cues.assign(1, {.number = 999}); }},
};

TEST(Invariants, NameTheTickAndWhatBroke) {
  EXPECT_EQ(message_of(check_invariants_of(*game_in_progress())), "ok");
  for (const auto& [fault, corrupt] : corruptions) {
    const std::unique_ptr<Game> game = game_in_progress();
    corrupt(*game);
    const Status status = check_invariants_of(*game);
    EXPECT_EQ(reason_of(status), "BROKEN_INVARIANT");
    EXPECT_THAT(message_of(status), AllOf(StartsWith("tick 20: "), HasSubstr(fault)));
  }
}

TEST(Invariants, OneThatATestBreaksStaysBrokenAndTheSessionCanStillBeEnded) {
  Fight fight({.packs = "{at = [0, 0, 20], pack = 'crawlers'}"});
  fight.session.break_invariant_for_test();
  fight.session.tick();
  EXPECT_THAT(message_of(fight.session.check_invariants()),
              AllOf(StartsWith("tick 1: "), HasSubstr("-1 items")));
  fight.session.end();
  EXPECT_EQ(fight.session.results()->players.size(), 1);
}

/// At least one for each part of the state.
const std::vector<Change> small_changes{
    {"seed", [](Game& g) { ++g.seed; }},
    {"start", [](Game& g) { ++g.started_at; }},
    {"ids", [](Game& g) { g.ids.next(); }},
    {"core taken", [](Game& g) { g.core_taken_by = Seat{0}; }},
    {"results", [](Game& g) { g.results.emplace(); }},
    {"downs", [](Game& g) { ++g.players[0].score.downs; }},
    {"waiting input", [](Game& g) { g.avatars[0].waiting[0].buttons = 1; }},
    {"shield charge", [](Game& g) { ++g.avatars[0].shield_charge; }},
    {"absence", [](Game& g) { g.avatars[1].absence->alerted.at(0).distance += 1; }},
    {"leaver", [](Game& g) { ++g.leavers[0].player.score.items; }},
    {"core", [](Game& g) { g.stage->core = Vec3{}; }},
    {"cover's owner", [](Game& g) { g.stage->cover[0].owner = Seat{0}; }},
    {"terrain", [](Game& g) { g.stage->terrain.remove_cover({1}); }},
    {"respawn", [](Game& g) { g.stage->berths[0].respawn_at = Ticks{99}; }},
    {"history", [](Game& g) { g.stage->history.record(Ticks{5}, g.stage->horde.members); }},
    {"container", [](Game& g) { g.stage->stashes[0].position.x += 1; }},
    {"catalog", [](Game& g) { g.stage->catalog.add_hunt({1}, {}); }},
    {"shunned objective", [](Game& g) { ++g.stage->squads[0].shunned[7].until; }},
    {"guidance", [](Game& g) { g.stage->horde.packs[0].search.guidance.emplace(); }},
    {"path", [](Game& g) { member(g, 1).route.path.corners.back().x += 1; }},
    {"flank slot", [](Game& g) { member(g, 0).flank.slot.emplace(); }},
    {"victim", [](Game& g) { member(g, 0).assault.value().victim = Seat{3}; }},
    {"missed look", [](Game& g) { member(g, 1).sight.withdraw(Seat{0}); }},
    {"type", [](Game& g) { member(g, 1).breed = member(g, 0).breed; }},
    {"projectile", [](Game& g) { ++g.stage->horde.projectiles.at(0).damage; }},
};

TEST(WholeHash, ChangesWithEveryPartOfTheState) {
  const std::uint64_t usual = whole_hash_of(*game_in_progress());
  EXPECT_EQ(whole_hash_of(*game_in_progress()), usual);
  for (const auto& [name, change] : small_changes) {
    const std::unique_ptr<Game> game = game_in_progress();
    change(*game);
    EXPECT_NE(whole_hash_of(*game), usual) << name;
  }
}

TEST(WholeHash, TellsApartSessionsThatTheFormat1HashDoesNot) {
  Fight one({});
  Fight other({});
  must(one.session.submit(Seat{0}, {.sequence = 1, .move = {1, 0}}));
  must(other.session.submit(Seat{0}, {.sequence = 1, .move = {-1, 0}}));
  EXPECT_EQ(one.session.format1_hash(), other.session.format1_hash());
  EXPECT_NE(one.session.hash(), other.session.hash());
}

}  // namespace
}  // namespace packraid::testing
