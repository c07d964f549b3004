#include "sim/session/session.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/pack/explain.hpp"
#include "sim/session/format1_hash.hpp"
#include "sim/session/invariants.hpp"
#include "sim/session/patrols.hpp"
#include "sim/session/run.hpp"
#include "sim/session/seats.hpp"
#include "sim/session/tick.hpp"
#include "sim/session/whole_hash.hpp"

namespace packraid::session {

struct Session::State : Game {
  Result<pack::Member*> member(EntityId id) {
    if (const auto index = stage->find_member(id)) return &stage->horde.members[*index];
    return fail("NO_SUCH_ENEMY", "there is no living enemy {}", id.value);
  }

  Status apply(pack::Member& member, const pack::Script& script) const {
    const Vec3 point = script.walk_to.value_or(Vec3{});
    const bool near =
        std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <= world::farthest_coordinate_m;
    if (!is_finite(point) || !near || script.duration < Ticks{} || script.duration > pack::max_duration) {
      return fail("BAD_SCRIPT", "a script needs a finite point within {} m, and lasts 24 hours at most",
                  world::farthest_coordinate_m);
    }
    member.script = pack::ActiveScript{script.walk_to, now + script.duration + Ticks{1}};
    return {};
  }

  static Status apply(pack::Member& member, const pack::SetEnabled& order) {
    member.enabled = order.enabled;
    if (!order.enabled) member.sight.withdraw_all();
    return {};
  }

  Status apply(pack::Member& member, const pack::SetType& order) const {
    if (order.type >= stage->breeds.size())
      return fail("BAD_ENEMY_TYPE", "there is no enemy type {}", order.type);
    const pack::Breed& breed = stage->breeds[order.type];
    const auto at = stage->terrain.project(breed.agent, member.position(), {breed.radius, 1}, member.areas);
    if (!at) {
      // The same order may succeed where there is more room.
      return with_code(Code::failed_precondition,
                       fail("BAD_ENEMY_TYPE", "{} does not fit where enemy {} stands", in_quotes(breed.name),
                            member.id.value));
    }
    member.breed = &breed;
    member.at = *at;
    member.health = std::min(member.health, breed.health);
    // An attack of the old type cannot go on, and the next tick cancels that of a member who is stunned.
    if (member.assault) member.stunned_until = std::max(member.stunned_until, now + Ticks{2});
    return {};
  }

  static Status apply(pack::Member& member, const pack::SetAreas& order) {
    member.areas = order.areas;
    return {};
  }

  /// After a change from outside, the member plans anew.
  Status redirect(pack::Member& member) {
    member.drop_combat_plans();
    member.drop_route();
    member.route.goal.reset();
    member.spot.reset();
    pack::assign_roles(stage->horde, stage->horde.packs[member.pack]);
    publish_enemies();
    return {};
  }
};

Session::Session(Rules rules, RunPlan plan, std::uint64_t seed) : state_(std::make_unique<State>()) {
  state_->rules = std::move(rules);
  state_->plan = std::move(plan);
  state_->seed = seed;
  state_->avatars.resize(state_->rules.seats);
  start_run(*state_);
}

Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Status Session::join(Seat seat, ParticipantId participant) { return take_seat(*state_, seat, participant); }

void Session::disconnect(Seat seat) { hold_seat(*state_, seat); }

void Session::leave(Seat seat) { free_seat(*state_, seat); }

void Session::reset() { start_run(*state_); }

void Session::end() {
  if (!state_->results) finish_run(*state_, Phase::ended);
}

Status Session::submit(Seat seat, const Input& input) {
  const Player* player = state_->find_player(seat);
  if (player == nullptr || !player->connected) {
    return fail("NOT_JOINED", "nobody is connected to seat {}", seat.value);
  }
  if (!is_finite({input.move, input.viewed_fraction}) || !is_finite(input.aim)) {
    return fail("BAD_INPUT", "input {} has a number that is not finite", input.sequence);
  }
  if (input.weapon >= rules().weapons.size()) {
    return fail("BAD_INPUT", "input {} asks for weapon {}, but the last is {}", input.sequence, input.weapon,
                rules().weapons.size() - 1);
  }
  Avatar& avatar = state_->avatar(*player);
  if (input.sequence <= avatar.last_submitted) {
    return fail("STALE_INPUT", "input {} does not come after input {}", input.sequence,
                avatar.last_submitted);
  }
  if (avatar.waiting.size() >= max_waiting_inputs) {
    return fail("TOO_MANY_INPUTS", "{} inputs are waiting already; send {} a second", max_waiting_inputs,
                ticks_per_second);
  }
  avatar.last_submitted = input.sequence;
  avatar.waiting.push_back(input);
  return {};
}

void Session::tick() { run_tick(*state_); }

Status Session::order(const pack::Order& order) {
  pack::Member& member = *TRY(state_->member(order.member));
  TRY(std::visit([&](const auto& what) { return state_->apply(member, what); }, order.what));
  return state_->redirect(member);
}

Status Session::script(EntityId member, std::optional<Vec3> walk_to, Ticks duration) {
  return order({member, pack::Script{walk_to, duration}});
}

Status Session::set_enabled(EntityId member, bool enabled) {
  return order({member, pack::SetEnabled{enabled}});
}

Status Session::set_type(EntityId member, std::size_t type) { return order({member, pack::SetType{type}}); }

Status Session::set_areas(EntityId member, world::AreaMask areas) {
  return order({member, pack::SetAreas{areas}});
}

const Rules& Session::rules() const { return state_->rules; }
const RunPlan& Session::plan() const { return state_->plan; }
Ticks Session::now() const { return state_->now; }
std::uint32_t Session::epoch() const { return state_->epoch; }
Phase Session::phase() const { return state_->phase; }
std::size_t Session::stage() const { return state_->stage_index; }
const world::Terrain& Session::terrain() const { return state_->stage->terrain; }
std::span<const Player> Session::players() const { return state_->players; }
const Player* Session::player(Seat seat) const { return state_->find_player(seat); }
std::span<const pack::Enemy> Session::enemies() const { return state_->enemies; }
std::span<const pack::Projectile> Session::projectiles() const { return state_->stage->horde.projectiles; }
std::span<const Cover> Session::cover() const { return state_->stage->cover; }
std::span<const squad::Stash> Session::stashes() const { return state_->stage->stashes; }
std::optional<Vec3> Session::core() const { return state_->stage->core; }
const std::optional<Results>& Session::results() const { return state_->results; }
std::span<const Cue> Session::cues() const { return state_->cues; }
const pack::Audit& Session::audit() const { return state_->audit; }
squad::Report Session::squads() const { return report_squads(*state_); }
bool Session::remembers(ParticipantId participant) const { return has_record(*state_, participant); }
std::uint64_t Session::hash() const { return whole_hash_of(*state_); }
std::uint64_t Session::format1_hash() const { return format1_hash_of(*state_); }
Status Session::check_invariants() const { return check_invariants_of(*state_); }

void Session::break_invariant_for_test() {
  state_->stage->stashes.push_back({.id = state_->ids.next(), .items = -1});
}

std::optional<pack::Explanation> Session::explain(EntityId member) const {
  const auto index = state_->stage->find_member(member);
  if (!index) return std::nullopt;
  return pack::explain(state_->stage->horde, *index, state_->quarry, now());
}

}  // namespace packraid::session
