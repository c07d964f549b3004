#include "sim/session/internal/invariants.hpp"

#include <algorithm>
#include <functional>

#include "sim/core/internal/first_fault.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/session.hpp"

namespace packraid::session {
namespace {

class InvariantCheck : FirstFault {
 public:
  explicit InvariantCheck(const SessionState& state)
      : FirstFault(state.now), state_(state), stage_(*state.stage) {
    for (const Player& player : state.players) {
      if (is_standing(player) && player.seat.value < max_seats) in_play_ |= bit_of(player.seat);
    }
  }

  Status run() {
    check_run();
    check_seats();
    for (const Leaver& leaver : state_.leavers) check_player(leaver.player, leaver.avatar);
    check_stage();
    check_cues();
    if (state_.game) check_game(*state_.game);
    return found_fault() ? take_status() : stage_.enemies.check_invariants();
  }

 private:
  static unsigned bit_of(Seat seat) { return 1U << seat.value; }

  void check_run() {
    const bool over = state_.phase != Phase::waiting && state_.phase != Phase::playing;
    require(over == state_.results.has_value(),
            "the phase and the results disagree on whether the run is over");
    require(state_.stage_index < state_.plan.stages.size(), "there is no stage {}", state_.stage_index);
    const std::size_t records = state_.players.size() + state_.leavers.size();
    require(records <= max_participants, "the run has {} players' records", records);
  }

  void check_seats() {
    int last_seat = -1;
    for (const Player& player : state_.players) {
      const int seat = player.seat.value;
      require(is_between(seat, last_seat + 1, state_.rules.seats - 1),
              "seat {} is out of range or taken twice", seat);
      if (found_fault()) return;
      last_seat = seat;
      const Avatar& avatar = state_.avatar(player);
      check_player(player, avatar);
      const auto is_same = [&](const Avatar& other) { return other.participant == avatar.participant; };
      require(avatar.participant == ParticipantId{} ||
                  (std::ranges::count_if(state_.avatars, is_same) == 1 &&
                   std::ranges::none_of(state_.leavers, is_same, &Leaver::avatar)),
              "participant {} has two records", avatar.participant.value);
    }
  }

  void check_player(const Player& player, const Avatar& avatar) {
    const PlayerRules& rules = state_.rules.player;
    const int seat = player.seat.value;
    require(is_finite(player.position) && is_finite(player.aim),
            "the player of seat {} has a position or aim that is not finite", seat);
    require(player.position == avatar.at.position &&
                player.motion.has_value() == rules.movement.has_value() &&
                (!player.motion || player.position == to_metres(player.motion->position)),
            "the player of seat {} is in two places", seat);
    require(is_between(player.health, 0, max_health(rules, avatar.loadout)) &&
                is_between(player.shield, 0, max_shield(rules, avatar.loadout)),
            "the player of seat {} has health {} and shield {}", seat, player.health, player.shield);
    require(player.down == (player.health == 0), "the player of seat {} is {} with health {}", seat,
            player.down ? "down" : "standing", player.health);
    require(player.weapon < state_.rules.weapons.size() && carries(avatar.loadout, player.weapon),
            "the player of seat {} holds weapon {}", seat, player.weapon);
    const auto& [rewards, items, kills, dealt, taken, downs, revives] = player.score;
    require(std::min({rewards, items, kills, dealt, taken, downs, revives}) >= 0,
            "the player of seat {} has a score below zero", seat);
    require(is_between(avatar.credit.count(), 0, rules.step_credit.count() + 1) &&
                avatar.waiting.size() <= max_waiting_inputs,
            "the player of seat {} has credit for {} steps and {} inputs waiting", seat,
            avatar.credit.count(), avatar.waiting.size());
    require(player.connected || avatar.absence, "the player of seat {} is away with no record of that", seat);
    require(std::ssize(avatar.cover) <= state_.rules.cover.per_player,
            "the player of seat {} has {} pieces of cover", seat, avatar.cover.size());
  }

  void check_stage() {
    unsigned targeted = 0;
    for (const pack::Target& target : stage_.enemies.targets()) targeted |= bit_of(target.seat);
    require(targeted == in_play_, "the enemies' targets are not the players who are connected and standing");
    const auto twice = std::ranges::adjacent_find(state_.enemies, std::greater_equal{}, &pack::Enemy::id);
    if (twice != state_.enemies.end())
      require(false, "enemy {} is listed twice or out of order", twice->id.value);
    require(stage_.cover.size() == stage_.terrain.cover().size(), "{} pieces of cover are shown and {} stand",
            stage_.cover.size(), stage_.terrain.cover().size());
    for (const Door& door : stage_.doors)
      require(door.open == stage_.terrain.is_door_open(door.index), "door {} is open and shut", door.index);
    require(stage_.sealed_for >= Ticks{}, "cover has kept enemies out for {} ticks",
            stage_.sealed_for.count());
  }

  void check_cues() {
    std::size_t due = state_.last_cue - state_.cues.size();
    for (const Cue& cue : state_.cues) {
      ++due;
      require(cue.number == due, "cue {} comes where cue {} is due", cue.number, due);
    }
  }

  void check_game(const GameState& game) {
    require(game.untold.empty(), "the rules have not been told of {} events", game.untold.size());
    for (const GameEntity& entity : game.stage.entities)
      require(is_finite(entity.position), "entity {} has a position that is not finite", entity.id.value);
  }

  const SessionState& state_;
  const Stage& stage_;
  unsigned in_play_ = 0;  ///< A bit for each seat whose player is connected and standing.
};

}  // namespace

Status check_invariants_of(const SessionState& state) {
  if (state.game && state.game->fault) return *state.game->fault;
  return InvariantCheck(state).run();
}

}  // namespace packraid::session
