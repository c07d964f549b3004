#include "sim/pack/internal/state.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <memory>

#include "sim/session/internal/invariants.hpp"
#include "sim/session/internal/run.hpp"
#include "sim/session/internal/seats.hpp"
#include "sim/session/internal/tick.hpp"
#include "sim/session/internal/whole_hash.hpp"
#include "sim/session/movement.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

// These tests reach into the state of a session, as a bug would.
namespace packraid::testing {
namespace {

using session::SessionState;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// At tick 20: seat 0 is under fire from member 0, seat 1 is held, a third player has left, and member 1
/// patrols.
std::unique_ptr<SessionState> session_in_progress() {
  static const Fight model = [] {
    Scene scene{.players = {{0, 0, 0}, {-5, 0, -5}, {5, 0, -5}},
                .packs = R"({members = [{type = 'spitter', at = [0, 0, 12]}]},
                            {orders = 'patrol', members = [{type = 'crawler', at = [25, 0, 25]}]})",
                .tuning = "enemies.crawler.sight_range = 0"};
    scene.level.source.markers = {.containers = {{{-20, 0, 20}, "", 1, {"scrap"}}},
                                  .cover = {{{-20, 0, -20}}},
                                  .doors = {{{{20, 0, -20}}}}};
    return Fight(scene);
  }();
  auto state = std::make_unique<SessionState>();
  state->rules = model.session.rules();
  state->controller = session::controller_rules(state->rules.player);
  state->plan = model.session.plan();
  state->avatars.resize(state->rules.seats);
  start_run(*state);
  for (int seat = 0; seat < 3; ++seat) must(take_seat(*state, seat_at(seat), participant_at(seat)));
  run_tick(*state);
  hold_seat(*state, Seat{1});
  free_seat(*state, Seat{2});
  while (state->now < Ticks{20}) run_tick(*state);
  state->avatars[0].waiting.push_back({.sequence = 1});
  return state;
}

pack::EnemiesState& enemies(SessionState& state) { return state_of(state.stage->enemies); }
pack::Member& member(SessionState& state, std::size_t index) {
  return enemies(state).roster.members.at(index);
}

struct Change {
  std::string name;
  void (*make)(SessionState&);
};

const std::vector<Change> corruptions{
    {"whether the run is over", [](SessionState& s) { s.phase = session::Phase::victory; }},
    {"seat 0 is out of range or taken twice", [](SessionState& s) { s.players[1].seat = Seat{0}; }},
    {"seat 200 is out of range", [](SessionState& s) { s.players[1].seat = Seat{200}; }},
    {"participant 1 has two records", [](SessionState& s) { s.leavers[0].avatar.participant = {1}; }},
    {"seat 0 has a position or aim that is not finite",
     [](SessionState& s) { s.players[0].aim.x = not_a_number; }},
    {"seat 0 is in two places", [](SessionState& s) { s.players[0].position.x += 1; }},
    {"seat 1 is in two places", [](SessionState& s) { ++s.players[1].motion->position.y; }},
    {"door 0 is open and shut", [](SessionState& s) { s.stage->doors[0].open = true; }},
    {"seat 2 has health 1000000 and shield 51", [](SessionState& s) { s.leavers[0].player.shield = 51; }},
    {"seat 0 is standing with health 0", [](SessionState& s) { s.players[0].health = 0; }},
    {"seat 0 has a score below zero", [](SessionState& s) { s.players[0].score.items = -1; }},
    {"credit for 99 steps", [](SessionState& s) { s.avatars[0].credit = Ticks{99}; }},
    {"seat 1 is away with no record", [](SessionState& s) { s.avatars[1].absence.reset(); }},
    {"the target of pack 0 is down or gone",
     [](SessionState& s) { enemies(s).roster.packs[0].target = Seat{1}; }},
    {"targets are not the players", [](SessionState& s) { must(s.stage->enemies.set_targets({})); }},
    {"holds -1 items", [](SessionState& s) { enemies(s).stashes[0].items = -1; }},
    {"is listed twice", [](SessionState& s) { s.enemies[1].id = s.enemies[0].id; }},
    {"enemy 999 has an id that was never given out", [](SessionState& s) { member(s, 0).id = {999}; }},
    {"facing that is not finite", [](SessionState& s) { member(s, 1).at.position.z = not_a_number; }},
    {"lives with health 0", [](SessionState& s) { member(s, 1).health = 0; }},
    {"attacks seat 0 without its own contact",
     [](SessionState& s) { member(s, 1).active_attack = member(s, 0).active_attack; }},
    {"velocity that is not finite",
     [](SessionState& s) { enemies(s).roster.projectiles.at(0).velocity.y = not_a_number; }},
    {"0 pieces of cover are shown and 1 stand", [](SessionState& s) { s.stage->cover.clear(); }},
    {"path budget is overspent: 9 queries", [](SessionState& s) { enemies(s).audit.path_queries = 9; }},
    {"a sighting 3 ticks old",
     [](SessionState& s) { enemies(s).audit.attacks.push_back({.seen_at = Ticks{17}}); }},
    {"cue 999 comes where", [](SessionState& s) { s.cues.assign(1, {.number = 999}); }},
};

TEST(Invariants, NameTheTickAndWhatBroke) {
  EXPECT_EQ(message_of(check_invariants_of(*session_in_progress())), "ok");
  for (const auto& [fault, corrupt] : corruptions) {
    const std::unique_ptr<SessionState> state = session_in_progress();
    corrupt(*state);
    const Status status = check_invariants_of(*state);
    EXPECT_EQ(reason_of(status), "BROKEN_INVARIANT");
    EXPECT_THAT(message_of(status), AllOf(StartsWith("tick 20: "), HasSubstr(fault)));
  }
}

TEST(Invariants, OneThatATestBreaksStaysBrokenAndTheSessionCanStillBeEnded) {
  Fight fight({.packs = "{at = [0, 0, 20], pack = 'crawlers'}"});
  fight.session.break_invariant_for_test();
  fight.session.tick();
  EXPECT_THAT(message_of(fight.session.check_invariants()),
              AllOf(StartsWith("tick 1: "), HasSubstr("cover has kept enemies out for -")));
  fight.session.end();
  EXPECT_EQ(fight.session.results()->players.size(), 1);
}

/// At least one for each part of the state.
const std::vector<Change> small_changes{
    {"seed", [](SessionState& s) { ++s.seed; }},
    {"start", [](SessionState& s) { ++s.started_at; }},
    {"ids", [](SessionState& s) { s.ids.next(); }},
    {"core taken", [](SessionState& s) { s.core_taken_by = Seat{0}; }},
    {"results", [](SessionState& s) { s.results.emplace(); }},
    {"downs", [](SessionState& s) { ++s.players[0].score.downs; }},
    {"waiting input", [](SessionState& s) { s.avatars[0].waiting[0].buttons = 1; }},
    {"shield charge", [](SessionState& s) { ++s.avatars[0].shield_charge; }},
    {"stamina", [](SessionState& s) { ++s.players[0].motion->stamina_spent; }},
    {"steps owed", [](SessionState& s) { ++s.avatars[0].steps_owed; }},
    {"door", [](SessionState& s) { s.stage->terrain.set_door_open(0, true); }},
    {"absence", [](SessionState& s) { s.avatars[1].absence->alerted.at(0).distance += 1; }},
    {"leaver", [](SessionState& s) { ++s.leavers[0].player.score.items; }},
    {"core", [](SessionState& s) { s.stage->core = Vec3{}; }},
    {"cover's owner", [](SessionState& s) { s.stage->cover[0].owner = Seat{0}; }},
    {"terrain", [](SessionState& s) { s.stage->terrain.remove_cover({1}); }},
    {"respawn", [](SessionState& s) { enemies(s).spawn_slots[0].respawn_at = Ticks{99}; }},
    {"history", [](SessionState& s) { s.stage->history.record(Ticks{5}, s.stage->enemies.bodies()); }},
    {"container", [](SessionState& s) { enemies(s).stashes[0].position.x += 1; }},
    {"catalog", [](SessionState& s) { enemies(s).catalog.add_hunt({1}, {}); }},
    {"shunned objective", [](SessionState& s) { ++enemies(s).squads[0].shunned[7].until; }},
    {"guidance", [](SessionState& s) { enemies(s).roster.packs[0].search.guidance.emplace(); }},
    {"path", [](SessionState& s) { member(s, 1).route.path.corners.back().x += 1; }},
    {"flank slot", [](SessionState& s) { member(s, 0).flank.slot.emplace(); }},
    {"victim", [](SessionState& s) { member(s, 0).active_attack.value().victim = Seat{3}; }},
    {"missed look", [](SessionState& s) { member(s, 1).sight.withdraw(Seat{0}); }},
    {"type", [](SessionState& s) { member(s, 1).type = member(s, 0).type; }},
    {"projectile", [](SessionState& s) { ++enemies(s).roster.projectiles.at(0).damage; }},
};

TEST(WholeHash, ChangesWithEveryPartOfTheState) {
  const std::uint64_t usual = whole_hash_of(*session_in_progress());
  EXPECT_EQ(whole_hash_of(*session_in_progress()), usual);
  for (const auto& [name, change] : small_changes) {
    const std::unique_ptr<SessionState> state = session_in_progress();
    change(*state);
    EXPECT_NE(whole_hash_of(*state), usual) << name;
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
