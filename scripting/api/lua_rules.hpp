#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>

#include "scripting/api/hooks.hpp"
#include "sim/session/game_rules.hpp"

namespace packraid::scripting::api {

/// Tells a run's scripts what happens in it.
class LuaRules final : public session::GameRules {
 public:
  LuaRules(const session::Rules& rules, const session::RunPlan& plan, std::shared_ptr<const Modules> modules,
           std::uint64_t seed);

  /// Runs the top level of each of these paths.
  Status load(std::span<const std::string> entries);
  const std::vector<std::string>& modules_used() const { return run_.sandbox.modules_used(); }

  void begin_tick() override;
  Status notify(session::GameControls& game, const session::GameEvent& event) override;
  Result<bool> allows_shot(session::GameControls& game, EntityId player) override;
  Result<bool> allows_interaction(session::GameControls& game, EntityId player,
                                  std::optional<EntityId> target) override;
  Result<int> adjust_damage(session::GameControls& game, const session::Hit& hit) override;
  void add_to(StateHash& hash) const override { run_.add_to(hash); }
  session::RulesCost cost() const override;

 private:
  bool is_hooked(HookList list) const { return run_.hooked.test(list.number); }
  template <class Work>
  Status enter(const Work& work);
  template <class... Arguments>
  Status tell(HookList list, const Arguments&... arguments);
  Status handle(const session::GameEvent& event);
  Status tick();
  Status spawned(EntityId enemy);
  Status gone(EntityId entity);

  Run run_;
  bool tick_is_new_ = true;
  int depth_ = 0;
  std::chrono::nanoseconds time_{};  ///< Only for the metric: no script can see it.
};

}  // namespace packraid::scripting::api
