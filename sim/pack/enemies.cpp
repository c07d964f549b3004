#include "sim/pack/enemies.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/pack/internal/arguments.hpp"
#include "sim/pack/internal/attacks.hpp"
#include "sim/pack/internal/destination.hpp"
#include "sim/pack/internal/explain.hpp"
#include "sim/pack/internal/hashing.hpp"
#include "sim/pack/internal/intent.hpp"
#include "sim/pack/internal/invariants.hpp"
#include "sim/pack/internal/knowledge.hpp"
#include "sim/pack/internal/obey.hpp"
#include "sim/pack/internal/paths.hpp"
#include "sim/pack/internal/patrols.hpp"
#include "sim/pack/internal/projectiles.hpp"
#include "sim/pack/internal/spawning.hpp"
#include "sim/pack/internal/stalls.hpp"
#include "sim/pack/internal/stashes.hpp"
#include "sim/pack/internal/walking.hpp"

namespace packraid::pack {
namespace {

/// Leaves the clock over a year to run before it would overflow.
constexpr Ticks latest_start = Ticks::max() / 2;

Error no_such_enemy(EntityId id) { return fail("NO_SUCH_ENEMY", "there is no living enemy {}", id.value); }

Result<std::size_t> living_member(const EnemiesState& state, EntityId id) {
  if (const auto index = state.find_member(id)) return *index;
  return no_such_enemy(id);
}

/// Of something that a player did at a place.
Status check_report(const EnemiesState& state, Seat seat, Vec3 position) {
  if (!state.is_target(seat)) return fail("BAD_SEAT", "seat {} is not a target", seat.value);
  if (is_near_level(position)) return {};
  return fail("BAD_ARGUMENT", "the position of seat {} is not finite, or far outside any level", seat.value);
}

/// A bit for each target's seat.
Result<unsigned> seats_of(std::span<const Target> targets) {
  unsigned seats = 0;
  for (const auto& [seat, body, eye] : targets) {
    if (seat.value >= max_seats || seats >> seat.value != 0) {
      return fail("BAD_SEAT", "seat {} is out of order, listed twice, or not below {}", seat.value,
                  max_seats);
    }
    if (!is_near_level(body.feet) || !is_near_level(eye) || !is_quantity(body.radius) ||
        !is_quantity(body.height))
      return fail("BAD_ARGUMENT", "the target of seat {} has a position or size out of range", seat.value);
    seats |= 1U << seat.value;
  }
  return seats;
}

/// What a tick that is not stepped still owes. A stun could otherwise run out with the attack still under
/// way.
void pass_frozen(EnemiesState& state) {
  if (is_decision_tick(state.now)) state.decision_missed = true;
  for (Member& member : state.roster.members) {
    if (member.stunned(state.now)) cancel_attack(member, state.context());
  }
}

}  // namespace

Result<Enemies> Enemies::create(Config config, const world::Terrain& terrain, EntityIds& ids, Random& random,
                                Ticks now) {
  const world::Level& level = terrain.level();
  TRY(check_config(config, level));
  if (now < Ticks{} || now > latest_start)
    return fail("BAD_ARGUMENT", "the clock cannot start at tick {}", now.count());
  std::vector<squad::Stash> stashes = containers_of(level, ids);
  squad::Catalog catalog(level.markers(), stashes);
  auto state = std::make_unique<EnemiesState>(EnemiesState{.terrain = terrain,
                                                           .ids = ids,
                                                           .random = random,
                                                           .tactics = config.tactics,
                                                           .squad_settings = config.squads,
                                                           .now = now,
                                                           .stashes = std::move(stashes),
                                                           .catalog = std::move(catalog)});
  state->types.reserve(config.types.size());
  for (EnemyType& type : config.types) {
    const world::Agent agent = level.agent_of(size_to_bake(type)).value();
    state->types.emplace_back(std::move(type), state->types.size(), agent);
  }
  state->targets.reserve(max_seats);
  reserve_for(*state, config.expected_members);
  return Enemies(std::move(state));
}

Enemies::Enemies(std::unique_ptr<EnemiesState> state) : state_(std::move(state)) {}
Enemies::Enemies(Enemies&&) noexcept = default;
Enemies& Enemies::operator=(Enemies&&) noexcept = default;
Enemies::~Enemies() = default;

void Enemies::begin_tick() {
  EnemiesState& state = *state_;
  if (state.tick_begun) pass_frozen(state);
  ++state.now;
  state.tick_begun = true;
  state.attacks_settled = false;
  state.events.erase(state.events.begin(), state.events.begin() + std::ssize(events()));
  state.events_stepped = 0;
  state.lootings.clear();
  clear(state.audit);
}

void Enemies::step() {
  EnemiesState& state = *state_;
  if (!state.tick_begun) begin_tick();
  Roster& roster = state.roster;
  const TickContext context = state.context();
  const bool deciding = is_decision_tick(state.now);

  if (std::exchange(state.decision_missed, false)) renew_contacts(roster, context);
  if (deciding) sample_sight(roster, context);  // Every member looks before any acts.
  resolve_intents(roster, context);
  if (deciding) review_stalls(roster, context);
  if (deciding) direct_squads(state);
  choose_destinations(roster, context);
  plan_paths(roster, context);
  move_members(roster, context);
  run_attacks(roster, context);
  fly_projectiles(roster, context);
  add_hunts(state);

  for (auto body = state.bodies.begin(); const Member& member : roster.members)
    (body++)->shape.feet = member.position();
  state.events_stepped = state.events.size();
  state.tick_begun = false;
  state.attacks_settled = true;
}

Result<SpawnedPack> Enemies::spawn(const PackSpawn& pack) { return spawn_pack(*state_, pack); }

Status Enemies::remove(EntityId member) {
  const auto body = std::ranges::find(state_->bodies, member, &Body::id);
  const std::size_t index = body - state_->bodies.begin();
  if (body == state_->bodies.end() || (!body->alive && !state_->spawn_slots[index].respawn_at))
    return no_such_enemy(member);
  end_life(*state_, index);
  return {};
}

void Enemies::respawn_due() {
  EnemiesState& state = *state_;
  for (const SpawnSlot& slot : state.spawn_slots) {
    if (slot.respawn_at && state.now >= *slot.respawn_at) begin_life(state, &slot - state.spawn_slots.data());
  }
}

void Enemies::start_clocks() {
  for (Pack& pack : state_->roster.packs) pack.search.refresh_at = now() + state_->tactics.guidance_refresh;
  for (std::size_t i = 0; i < state_->spawn_slots.size(); ++i) start_script(*state_, i);
}

Status Enemies::set_targets(std::span<const Target> targets) {
  EnemiesState& state = *state_;
  const unsigned seats = TRY(seats_of(targets));
  const unsigned before = std::exchange(state.target_seats, seats);
  // A forward copy, since the span may be part of `targets()`. Room for every seat is reserved.
  if (targets.size() > state.targets.size()) state.targets.resize(targets.size());
  for (auto kept = state.targets.begin(); const Target& target : targets) *kept++ = target;
  state.targets.resize(targets.size());
  if (seats == before) return {};
  if ((seats & ~before) != 0) state.attacks_settled = false;
  for (Seat seat; seat.value < max_seats; ++seat.value) {
    if (((before & ~seats) >> seat.value & 1U) == 0) continue;
    withdraw_player(state.roster, seat);
    call_off_hunt(state, seat);
  }
  return {};
}

Result<Wound> Enemies::damage(EntityId member, const Damage& damage) {
  const std::size_t index = TRY(living_member(*state_, member));
  if (damage.amount < 0) return fail("BAD_ARGUMENT", "damage cannot be {}", damage.amount);
  if (damage.attacker) TRY(check_report(*state_, *damage.attacker, damage.from));
  Member& victim = state_->roster.members[index];
  const int lost = std::min(victim.health, damage.amount);
  victim.health -= lost;
  if (damage.attacker)
    notice_damage(state_->roster.packs[victim.pack], state_->context(), *damage.attacker, damage.from);
  if (victim.health == 0) kill(*state_, index);
  return Wound{lost, !victim.alive};
}

Result<int> Enemies::heal(EntityId member, int amount) {
  Member& patient = state_->roster.members[TRY(living_member(*state_, member))];
  if (amount < 0) return fail("BAD_ARGUMENT", "healing cannot be {}", amount);
  const int gained = std::min(amount, patient.type->health - patient.health);
  patient.health += gained;
  return gained;
}

Status Enemies::noise(Seat seat, Vec3 position, float range_m) {
  TRY(check_report(*state_, seat, position));
  if (!is_quantity(range_m)) return fail("BAD_ARGUMENT", "a noise cannot carry for {} m", range_m);
  hear(state_->roster, state_->context(), seat, position, range_m);
  return {};
}

Status Enemies::stun(EntityId member, Ticks duration) {
  Member& victim = state_->roster.members[TRY(living_member(*state_, member))];
  if (!is_duration(duration)) return fail("BAD_ARGUMENT", "a stun lasts 0 to 24 hours");
  const Ticks next_step = state_->tick_begun ? now() : now() + Ticks{1};
  victim.stunned_until = std::max(victim.stunned_until, next_step + duration);
  return {};
}

Status Enemies::order(const Order& order) {
  const std::size_t index = TRY(living_member(*state_, order.member));
  return obey(*state_, index, order);
}

Status Enemies::set_orders(std::size_t pack, Orders orders, std::optional<Vec3> post) {
  if (!has_members(pack)) return fail("BAD_ARGUMENT", "there is no pack {}", pack);
  if (post && (orders != Orders::guard || !is_near_level(*post)))
    return fail("BAD_ARGUMENT", "only a pack that guards has a post, which must be near the level");
  change_orders(*state_, pack, orders, post);
  return {};
}

bool Enemies::spend_path_query() {
  int& spent = state_->audit.path_queries;
  if (spent >= state_->tactics.queries_per_tick) return false;
  ++spent;
  return true;
}

Result<int> Enemies::take_items(EntityId stash) {
  if (const auto items = empty_stash(*state_, stash)) return *items;
  return fail("BAD_ARGUMENT", "there is no container or corpse {}", stash.value);
}

Ticks Enemies::now() const { return state_->now; }
std::span<const Event> Enemies::events() const { return {state_->events.data(), state_->events_stepped}; }
std::span<const Looting> Enemies::lootings() const { return state_->lootings; }
const Audit& Enemies::audit() const { return state_->audit; }
std::span<const Body> Enemies::bodies() const { return state_->bodies; }
std::size_t Enemies::pack_count() const { return state_->roster.packs.size(); }
std::span<const Target> Enemies::targets() const { return state_->targets; }
std::span<const Projectile> Enemies::projectiles() const { return state_->roster.projectiles; }
std::span<const squad::Stash> Enemies::stashes() const { return state_->stashes; }
squad::Report Enemies::squads() const { return report_squads(*state_); }

std::vector<Enemy> Enemies::living() const {
  std::vector<Enemy> enemies;
  list_living(enemies);
  return enemies;
}

void Enemies::list_living(std::vector<Enemy>& out) const { list_enemies(state_->roster, now(), out); }

std::optional<Enemy> Enemies::find(EntityId member) const {
  const auto index = state_->find_member(member);
  return index ? std::optional(view_of(state_->roster, *index, now())) : std::nullopt;
}

bool Enemies::has_members(std::size_t pack) const {
  return pack < pack_count() && has_remaining(*state_, state_->roster.packs[pack]);
}

std::span<const Body> Enemies::bodies_of(std::size_t pack) const {
  if (pack >= pack_count()) return {};
  return bodies().subspan(state_->roster.packs[pack].first, state_->roster.packs[pack].count);
}

std::optional<Explanation> Enemies::explain(EntityId member) const {
  const auto index = state_->find_member(member);
  if (!index) return std::nullopt;
  return explain_member(state_->roster, *index, targets(), now());
}

bool Enemies::is_aware_of(std::size_t pack, Seat seat) const {
  return pack < pack_count() && state_->is_target(seat) &&
         knows_of(state_->roster, state_->roster.packs[pack], seat);
}

bool Enemies::is_hunting(std::size_t pack, Seat seat) const {
  return state_->is_target(seat) && std::ranges::any_of(state_->squads, [&](const squad::Squad& squad) {
           return squad.pack == pack && hunts(squad, seat);
         });
}

bool Enemies::could_see(std::size_t pack, Vec3 eye) const {
  return pack < pack_count() && is_near_level(eye) &&
         would_see(state_->roster, state_->roster.packs[pack], eye, state_->terrain);
}

std::optional<Event> Enemies::hit_under_way(Seat seat) const {
  if (!state_->is_target(seat)) return std::nullopt;
  TickContext context = state_->context();
  if (state_->tick_begun) --context.now;  // Projectiles have yet to fly in this tick.
  return sum_attacks_on(state_->roster, context, seat);
}

Status Enemies::alert(std::size_t pack, Seat seat, Vec3 position) {
  if (pack >= pack_count()) return fail("BAD_ARGUMENT", "there is no pack {}", pack);
  TRY(check_report(*state_, seat, position));
  notice_alert(state_->roster.packs[pack], state_->context(), seat, position);
  return {};
}

void Enemies::cancel_attacks_on(Seat seat) {
  for (Member& member : state_->roster.members) {
    if (member.alive && member.active_attack && member.active_attack->victim == seat)
      cancel_attack(member, state_->context());
  }
}

const world::Path* Enemies::find_way_to_attack(EntityId member, Seat seat, const world::Terrain& terrain) {
  EnemiesState& state = *state_;
  const auto index = state.find_member(member);
  const Target* target = state.context().player(seat);
  if (!index || target == nullptr || &terrain.level() != &state.terrain.level()) return nullptr;
  const Member& attacker = state.roster.members[*index];
  const auto place = place_to_attack_from(attacker, *target, terrain, state.tactics);
  if (!place) return nullptr;
  if (state.tick_begun) spend_path_query();
  const world::PathOutcome outcome = terrain.find_path(attacker.type->agent, attacker.at, *place,
                                                       state.roster.found, {.areas = attacker.areas});
  return outcome == world::PathOutcome::found ? &state.roster.found : nullptr;
}

std::uint64_t Enemies::hash() const { return hash_of(*state_); }
void Enemies::add_to(StateHash& hash, HashPart part) const { add_part(hash, *state_, part); }
Status Enemies::check_invariants() const { return check_invariants_of(*state_); }

void clear(Audit& audit) {
  audit.attacks.clear();
  audit.path_queries = audit.most_queries_in_a_call = 0;
}

}  // namespace packraid::pack
