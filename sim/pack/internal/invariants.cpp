#include "sim/pack/internal/invariants.hpp"

#include "sim/core/internal/first_fault.hpp"

namespace packraid::pack {
namespace {

class InvariantCheck : FirstFault {
 public:
  explicit InvariantCheck(const EnemiesState& state) : FirstFault(state.now), state_(state) {}

  Status run() {
    check_packs();
    for (const Member& member : state_.roster.members) {
      if (member.alive) check_member(member);
    }
    check_objects();
    check_last_step();
    return take_status();
  }

 private:
  bool was_issued(EntityId id) const { return id.value > max_seats && id <= state_.ids.last(); }

  void check_packs() {
    for (std::size_t i = 0; i < state_.roster.packs.size(); ++i) {
      const Pack& pack = state_.roster.packs[i];
      require(!pack.target || state_.is_target(*pack.target), "the target of pack {} is down or gone", i);
      require(pack.target || !pack.engaged, "pack {} is engaged with no target", i);
    }
  }

  void check_member(const Member& member) {
    const std::uint32_t id = member.id.value;
    require(was_issued(member.id), "enemy {} has an id that was never given out", id);
    require(is_finite(member.position()) && is_finite({member.facing, 0}),
            "enemy {} has a position or facing that is not finite", id);
    require(is_between(member.health, 1, member.type->health) && member.items >= 0,
            "enemy {} lives with health {} and {} items", id, member.health, member.items);
    require((member.sight.seen() & ~state_.target_seats) == 0, "enemy {} sees a player who is down or gone",
            id);
    require(!member.transit || !member.active_attack, "enemy {} attacks from a link", id);
    // An attack on a player who has just gone down is cancelled in the next step.
    if (member.active_attack && state_.attacks_settled && state_.is_target(member.active_attack->victim)) {
      const Seat victim = member.active_attack->victim;
      require(member.sight.sees(victim), "enemy {} attacks seat {} without its own contact", id,
              victim.value);
    }
  }

  void check_objects() {
    for (const Projectile& shot : state_.roster.projectiles) {
      require(was_issued(shot.id) && is_finite(shot.position) && is_finite(shot.velocity),
              "projectile {} has a bad id, or a position or velocity that is not finite", shot.id.value);
    }
    for (const squad::Stash& stash : state_.stashes) {
      require(was_issued(stash.id), "container {} has an id that was never given out", stash.id.value);
      require(stash.items >= 0, "container {} holds {} items", stash.id.value, stash.items);
    }
  }

  void check_last_step() {
    const Audit& audit = state_.audit;
    require(audit.path_queries <= state_.tactics.queries_per_tick &&
                audit.most_queries_in_a_call <= state_.tactics.queries_per_call,
            "the path budget is overspent: {} queries, {} of them in one call", audit.path_queries,
            audit.most_queries_in_a_call);
    for (const AttackStart& attack : audit.attacks) {
      const Ticks age = state_.now - attack.seen_at;
      require(age < decision_interval, "enemy {} attacked on a sighting {} ticks old", attack.member.value,
              age.count());
    }
  }

  const EnemiesState& state_;
};

}  // namespace

Status check_invariants_of(const EnemiesState& state) { return InvariantCheck(state).run(); }

}  // namespace packraid::pack
