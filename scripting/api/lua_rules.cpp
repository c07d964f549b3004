#include "scripting/api/lua_rules.hpp"

#include <algorithm>
#include <utility>

#include "scripting/api/bindings.hpp"
#include "sim/core/try.hpp"

namespace packraid::scripting::api {
namespace {

/// Lends the run the session's controls for as long as it lives.
class LentControls {
 public:
  LentControls(Run& run, session::GameControls& game) : run_(run), outer_(std::exchange(run.game, &game)) {}
  ~LentControls() { run_.game = outer_; }
  LentControls(const LentControls&) = delete;
  LentControls& operator=(const LentControls&) = delete;

 private:
  Run& run_;
  session::GameControls* outer_;
};

/// "a/b" for "scripts/a/b.lua".
std::string_view module_name(std::string_view path) {
  constexpr std::string_view folder = "scripts/";
  constexpr std::string_view extension = ".lua";
  if (path.starts_with(folder)) path.remove_prefix(folder.size());
  if (path.ends_with(extension)) path.remove_suffix(extension.size());
  return path;
}

}  // namespace

LuaRules::LuaRules(const session::Rules& rules, const session::RunPlan& plan,
                   std::shared_ptr<const Modules> modules, std::uint64_t seed)
    : run_(rules, plan, std::move(modules), seed) {}

Status LuaRules::load(std::span<const std::string> entries) {
  TRY(run_.protect([&] { install(run_); }));
  for (const std::string& path : entries) TRY(run_.sandbox.run_module(module_name(path)));
  run_.sandbox.finish_loading();
  return {};
}

template <class Work>
Status LuaRules::enter(const Work& work) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = depth_++ == 0 ? Clock::now() : Clock::time_point{};
  Status status = run_.protect(work);
  if (--depth_ == 0) time_ += Clock::now() - start;
  return status;
}

template <class... Arguments>
Status LuaRules::tell(HookList list, const Arguments&... arguments) {
  if (!is_hooked(list)) return {};
  return enter([&] {
    (push(run_, arguments), ...);
    call_hooks(run_, list, sizeof...(arguments));
  });
}

void LuaRules::begin_tick() {
  run_.sandbox.begin_tick();
  forget_retired_entities(run_);
  tick_is_new_ = true;
}

Status LuaRules::notify(session::GameControls& game, const session::GameEvent& event) {
  const LentControls lent(run_, game);
  if (std::exchange(tick_is_new_, false)) run_.log_waiting_lines();
  if (!std::holds_alternative<session::event::Gone>(event)) forget_retired_entities(run_);
  return handle(event);
}

Status LuaRules::handle(const session::GameEvent& event) {
  using namespace session::event;
  const auto button = [&](const ButtonChanged& e) {
    return tell({e.pressed ? Hook::press : Hook::release, static_cast<std::size_t>(e.button)}, e.player);
  };
  const auto contact = [&](const ContactChanged& e) {
    if (e.spotter == EntityId{}) return tell(Hook::contact_lost, e.pack, e.player);
    return tell(Hook::contact, e.pack, e.player, e.spotter);
  };
  const auto intent = [&](const IntentChanged& e) {
    return tell(Hook::intent, e.enemy, pack::name_of(e.intent), pack::name_of(e.before));
  };
  return std::visit(
      Overloaded{
          [&](const RunStarted&) { return tell(Hook::run_start); },
          [&](const RunEnded& e) { return tell(Hook::run_end, e.victory); },
          [&](const StageStarted& e) { return tell(Hook::stage_start, e.stage + 1); },
          [&](const StageCleared& e) { return tell(Hook::stage_clear, e.stage + 1); },
          [&](const Joined& e) { return tell(Hook::join, e.player, e.returning); },
          [&](const Left& e) { return tell(Hook::leave, e.player); }, [&](const Ticked&) { return tick(); },
          [&](const EnemySpawned& e) { return spawned(e.enemy); },
          [&](const EnemyDied& e) { return tell(Hook::death, e.enemy, e.killer); },
          [&](const PlayerDowned& e) { return tell(Hook::down, e.player, e.by); },
          [&](const PlayerRevived& e) { return tell(Hook::revive, e.player, e.by); },
          [&](const Looted& e) { return tell(Hook::loot, e.taker, e.stash, e.items); },
          [&](const DoorMoved& e) { return tell(Hook::door, e.door, e.by); },
          [&](const AreaCrossed& e) { return tell(e.entered ? Hook::enter : Hook::exit, e.who, e.area); },
          [&](const Landed& e) { return tell(Hook::impact, e.projectile, e.struck); },
          [&](const Gone& e) { return gone(e.entity); }, button, contact, intent},
      event);
}

Status LuaRules::tick() {
  if (run_.game->now().count() % ticks_per_second == 0 && !run_.packs.empty()) {
    TRY(enter([&] { retire_packs(run_); }));
  }
  if (is_timer_due(run_)) TRY(enter([&] { run_due_timers(run_); }));
  return tell(Hook::tick);
}

Status LuaRules::spawned(EntityId enemy) {
  if (const auto view = run_.game->view(enemy)) note_pack(run_, view->pack);
  return tell(Hook::spawn, enemy);
}

Status LuaRules::gone(EntityId entity) {
  run_.just_gone.push_back(entity);
  if (!has_handle(run_, entity)) return {};
  return enter([&] { retire_entity(run_, entity); });
}

Result<bool> LuaRules::allows_shot(session::GameControls& game, EntityId player) {
  bool allowed = true;
  if (!is_hooked(Hook::fire)) return allowed;
  const LentControls lent(run_, game);
  TRY(enter([&] {
    push(run_, player);
    push(run_, run_.rules.weapons.at(game.view(player).value_or(session::EntityView{}).type).name);
    allowed = call_hooks(run_, Hook::fire, 2, true);
  }));
  return allowed;
}

Result<bool> LuaRules::allows_interaction(session::GameControls& game, EntityId player,
                                          std::optional<EntityId> target) {
  bool allowed = true;
  if (!is_hooked(Hook::interact)) return allowed;
  const LentControls lent(run_, game);
  TRY(enter([&] {
    push(run_, player);
    target ? push_entity(run_, *target) : lua_pushnil(run_.lua);
    allowed = call_hooks(run_, Hook::interact, 2, true);
  }));
  return allowed;
}

Result<int> LuaRules::adjust_damage(session::GameControls& game, const session::Hit& hit) {
  int amount = hit.amount;
  if (!is_hooked(Hook::damage)) return amount;
  const LentControls lent(run_, game);
  TRY(enter([&] {
    push_object(run_, HitObject{hit.amount});
    const auto keep = [&](int slot, const auto& value) {
      push(run_, value);
      lua_setiuservalue(run_.lua, -2, slot);
    };
    keep(hit_slot::target, hit.target);
    keep(hit_slot::source, hit.source);
    keep(hit_slot::cause, hit.cause);
    call_hooks(run_, Hook::damage, 1);
    amount = object_at<HitObject>(run_.lua, -1)->amount;
  }));
  return amount;
}

session::RulesCost LuaRules::cost() const {
  return {time_, static_cast<std::uint64_t>(run_.sandbox.total_instructions()), run_.sandbox.bytes_in_use()};
}

}  // namespace packraid::scripting::api
