#include "sim/session/invariants.hpp"

#include <algorithm>
#include <functional>

#include "sim/core/fail.hpp"
#include "sim/session/session.hpp"

namespace packraid::session {
namespace {

/// Keeps the first thing that it finds broken.
class InvariantCheck {
 public:
  explicit InvariantCheck(const Game& game) : game_(game), stage_(*game.stage) {
    for (const Player& player : game.players) {
      if (player.connected && !player.down && player.seat.value < max_seats) in_play_ |= bit_of(player.seat);
    }
  }

  Status run() {
    check_run();
    check_seats();
    for (const Leaver& leaver : game_.leavers) check_player(leaver.player, leaver.avatar);
    check_packs();
    for (const pack::Member& member : stage_.horde.members) {
      if (member.alive) check_member(member);
    }
    check_objects();
    check_last_tick();
    return std::move(status_);
  }

 private:
  static unsigned bit_of(Seat seat) { return 1U << seat.value; }
  static bool is_between(int value, int low, int high) { return value >= low && value <= high; }
  bool is_in_play(Seat seat) const { return seat.value < max_seats && (in_play_ & bit_of(seat)) != 0; }
  bool was_issued(EntityId id) const { return id.value > max_seats && id <= game_.ids.last(); }

  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> fault, Args&&... args) {
    if (holds || !status_) [[likely]]
      return;
    status_ = fail("BROKEN_INVARIANT", "tick {}: {}", game_.now.count(),
                   fmt::format(fault, std::forward<Args>(args)...));
  }

  void check_run() {
    const bool over = game_.phase != Phase::waiting && game_.phase != Phase::playing;
    require(over == game_.results.has_value(),
            "the phase and the results disagree on whether the run is over");
    require(game_.stage_index < game_.plan.stages.size(), "there is no stage {}", game_.stage_index);
    const std::size_t records = game_.players.size() + game_.leavers.size();
    require(records <= max_participants, "the run has {} players' records", records);
  }

  void check_seats() {
    int last_seat = -1;
    for (const Player& player : game_.players) {
      const int seat = player.seat.value;
      require(is_between(seat, last_seat + 1, game_.rules.seats - 1),
              "seat {} is out of range or taken twice", seat);
      if (!status_) return;
      last_seat = seat;
      const Avatar& avatar = game_.avatar(player);
      check_player(player, avatar);
      const auto is_same = [&](const Avatar& other) { return other.participant == avatar.participant; };
      require(avatar.participant == ParticipantId{} ||
                  (std::ranges::count_if(game_.avatars, is_same) == 1 &&
                   std::ranges::none_of(game_.leavers, is_same, &Leaver::avatar)),
              "participant {} has two records", avatar.participant.value);
    }
  }

  void check_player(const Player& player, const Avatar& avatar) {
    const PlayerRules& rules = game_.rules.player;
    const int seat = player.seat.value;
    require(is_finite(player.position) && is_finite(player.aim),
            "the player of seat {} has a position or aim that is not finite", seat);
    require(player.position == avatar.at.position, "the player of seat {} is in two places", seat);
    require(is_between(player.health, 0, rules.health) && is_between(player.shield, 0, rules.shield),
            "the player of seat {} has health {} and shield {}", seat, player.health, player.shield);
    require(player.down == (player.health == 0), "the player of seat {} is {} with health {}", seat,
            player.down ? "down" : "standing", player.health);
    require(player.weapon < game_.rules.weapons.size(), "the player of seat {} holds weapon {}", seat,
            player.weapon);
    const auto& [rewards, items, kills, dealt, taken, downs, revives] = player.score;
    require(std::min({rewards, items, kills, dealt, taken, downs, revives}) >= 0,
            "the player of seat {} has a score below zero", seat);
    require(is_between(avatar.credit.count(), 0, rules.step_credit.count() + 1) &&
                avatar.waiting.size() <= max_waiting_inputs,
            "the player of seat {} has credit for {} steps and {} inputs waiting", seat,
            avatar.credit.count(), avatar.waiting.size());
    require(player.connected || avatar.absence, "the player of seat {} is away with no record of that", seat);
    require(std::ssize(avatar.cover) <= game_.rules.cover.per_player,
            "the player of seat {} has {} pieces of cover", seat, avatar.cover.size());
  }

  void check_packs() {
    for (std::size_t i = 0; i < stage_.horde.packs.size(); ++i) {
      const pack::Pack& pack = stage_.horde.packs[i];
      require(!pack.target || is_in_play(*pack.target), "the target of pack {} is down or gone", i);
      require(pack.target || !pack.engaged, "pack {} is engaged with no target", i);
    }
    const auto twice = std::ranges::adjacent_find(game_.enemies, std::greater_equal{}, &pack::Enemy::id);
    if (twice != game_.enemies.end())
      require(false, "enemy {} is listed twice or out of order", twice->id.value);
  }

  void check_member(const pack::Member& member) {
    const std::uint32_t id = member.id.value;
    require(was_issued(member.id), "enemy {} has an id that was never given out", id);
    require(is_finite(member.position()) && is_finite({member.facing, 0}),
            "enemy {} has a position or facing that is not finite", id);
    require(is_between(member.health, 1, member.breed->health) && member.items >= 0,
            "enemy {} lives with health {} and {} items", id, member.health, member.items);
    require((member.sight.seen() & ~in_play_) == 0, "enemy {} sees a player who is down or gone", id);
    // An attack on a player who has just gone down is cancelled in the next tick, if there is one to play.
    if (member.assault && game_.phase == Phase::playing && is_in_play(member.assault->victim)) {
      require(member.sight.sees(member.assault->victim), "enemy {} attacks seat {} without its own contact",
              id, member.assault->victim.value);
    }
  }

  void check_objects() {
    for (const pack::Projectile& shot : stage_.horde.projectiles) {
      require(was_issued(shot.id) && is_finite(shot.position) && is_finite(shot.velocity),
              "projectile {} has a bad id, or a position or velocity that is not finite", shot.id.value);
    }
    for (const squad::Stash& stash : stage_.stashes) {
      require(was_issued(stash.id), "container {} has an id that was never given out", stash.id.value);
      require(stash.items >= 0, "container {} holds {} items", stash.id.value, stash.items);
    }
    require(stage_.cover.size() == stage_.terrain.cover().size(), "{} pieces of cover are shown and {} stand",
            stage_.cover.size(), stage_.terrain.cover().size());
  }

  void check_last_tick() {
    const pack::Audit& audit = game_.audit;
    const pack::Tactics& tactics = game_.rules.tactics;
    require(audit.path_queries <= tactics.queries_per_tick &&
                audit.most_queries_in_a_call <= tactics.queries_per_call,
            "the path budget is overspent: {} queries, {} of them in one call", audit.path_queries,
            audit.most_queries_in_a_call);
    for (const pack::AttackStart& attack : audit.attacks) {
      const Ticks age = game_.now - attack.seen_at;
      require(age < pack::decision_interval, "enemy {} attacked on a sighting {} ticks old",
              attack.member.value, age.count());
    }
    std::size_t due = game_.last_cue - game_.cues.size();
    for (const Cue& cue : game_.cues) {
      ++due;
      require(cue.number == due, "cue {} comes where cue {} is due", cue.number, due);
    }
  }

  const Game& game_;
  const Stage& stage_;
  unsigned in_play_ = 0;  ///< A bit for each seat whose player is connected and standing.
  Status status_;
};

}  // namespace

Status check_invariants_of(const Game& game) { return InvariantCheck(game).run(); }

}  // namespace packraid::session
