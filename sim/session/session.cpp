#include "sim/session/session.hpp"

#include <bit>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/format1_hash.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/session/internal/game/orders.hpp"
#include "sim/session/internal/invariants.hpp"
#include "sim/session/internal/run.hpp"
#include "sim/session/internal/seats.hpp"
#include "sim/session/internal/tick.hpp"
#include "sim/session/internal/whole_hash.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {

struct Session::State : SessionState {
  const GameState& game_or_none() const {
    static const GameState none;
    return game ? *game : none;
  }
};

Session::Session(Rules rules, RunPlan plan, std::uint64_t seed) : state_(std::make_unique<State>()) {
  state_->rules = std::move(rules);
  state_->controller = controller_rules(state_->rules.player);
  state_->plan = std::move(plan);
  state_->seed = seed;
  state_->avatars.resize(state_->rules.seats);
  start_run(*state_);
}

Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Status Session::join(Seat seat, ParticipantId participant) { return take_seat(*state_, seat, participant); }

Status Session::join(Seat seat, ParticipantId participant, const Loadout& loadout) {
  return take_seat(*state_, seat, participant, loadout);
}

void Session::hold_start(bool held) { state_->start_held = held; }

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
  const std::size_t declared = rules().declared.buttons.size();
  if (const std::uint32_t undeclared = input.game_buttons >> declared << declared; undeclared != 0) {
    return fail("UNDECLARED_BUTTON", "input {} holds the game button {}, but this mission declares {}",
                input.sequence, 1U << std::countr_zero(undeclared),
                declared == 0 ? "none" : fmt::format("none above {}", 1U << (declared - 1)));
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
  TRY(state_->stage->enemies.order(order));
  forget_replaced_order(*state_, order);
  state_->publish_enemies();
  return {};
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
const Loadout& Session::loadout(Seat seat) const { return state_->avatars.at(seat.value).loadout; }
int Session::max_health(Seat seat) const { return session::max_health(rules().player, loadout(seat)); }
int Session::max_shield(Seat seat) const { return session::max_shield(rules().player, loadout(seat)); }
bool Session::start_held() const { return state_->start_held; }
std::span<const pack::Enemy> Session::enemies() const { return state_->enemies; }
std::span<const pack::Projectile> Session::projectiles() const {
  return state_->stage->enemies.projectiles();
}
std::span<const Cover> Session::cover() const { return state_->stage->cover; }
std::span<const Door> Session::doors() const { return state_->stage->doors; }
std::span<const squad::Stash> Session::stashes() const { return state_->stage->enemies.stashes(); }
std::optional<Vec3> Session::core() const { return state_->stage->core; }
const std::optional<Results>& Session::results() const { return state_->results; }
std::span<const Cue> Session::cues() const { return state_->cues; }
const pack::Audit& Session::audit() const { return state_->audit; }
squad::Report Session::squads() const { return state_->stage->enemies.squads(); }
bool Session::remembers(ParticipantId participant) const { return has_record(*state_, participant); }
std::uint64_t Session::hash() const { return whole_hash_of(*state_); }
std::uint64_t Session::format1_hash() const { return format1_hash_of(*state_); }
Status Session::check_invariants() const { return check_invariants_of(*state_); }

std::span<const GameEntity> Session::game_entities() const { return state_->game_or_none().stage.entities; }
std::span<const FieldValue> Session::fields() const { return state_->game_or_none().fields; }
std::span<const GameGoal> Session::goals() const { return state_->game_or_none().stage.goals; }
std::uint32_t Session::goals_revision() const { return state_->game_or_none().goals_revision; }
Goal Session::stage_goal() const { return state_->stage_goal(); }
std::span<const ScriptLine> Session::script_lines() const { return state_->game_or_none().lines; }
bool Session::was_placed(Seat seat) const { return state_->game_or_none().tick.placed.test(seat.value); }
RulesCost Session::rules_cost() const { return cost_of(state_->game_or_none()); }
const std::optional<Error>& Session::rules_fault() const { return state_->game_or_none().fault; }

Results Session::standings() const { return results() ? *results() : results_of(*state_, phase()); }

void Session::break_invariant_for_test() { state_->stage->sealed_for = -pack::max_duration; }

std::optional<pack::Explanation> Session::explain(EntityId member) const {
  std::optional<pack::Explanation> explanation = state_->stage->enemies.explain(member);
  if (explanation) add_orders_to_why(*state_, *explanation);
  return explanation;
}

}  // namespace packraid::session
