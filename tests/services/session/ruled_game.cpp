#include "tests/services/session/ruled_game.hpp"

#include "content/files/files.hpp"
#include "tests/services/session/party.hpp"

namespace packraid::testing {

class RuledGame::Rules final : public session::GameRules {
 public:
  explicit Rules(RuledGame& test) : test_(test) {}

  void begin_tick() override {}
  Status notify(session::GameControls& game, const session::GameEvent& event) override {
    if (const auto* change = std::get_if<session::event::ButtonChanged>(&event))
      test_.button_changes.push_back(*change);
    if (!std::holds_alternative<session::event::Ticked>(event)) return {};
    for (const Act& act : std::exchange(test_.once_, {})) act(game);
    if (test_.in_each_tick) test_.in_each_tick(game);
    return {};
  }
  Result<bool> allows_shot(session::GameControls& /*game*/, EntityId /*player*/) override { return true; }
  Result<bool> allows_interaction(session::GameControls& /*game*/, EntityId /*player*/,
                                  std::optional<EntityId> /*target*/) override {
    return true;
  }
  Result<int> adjust_damage(session::GameControls& /*game*/, const session::Hit& hit) override {
    return hit.amount;
  }
  void add_to(StateHash& /*hash*/) const override {}
  session::RulesCost cost() const override { return {}; }

 private:
  RuledGame& test_;
};

class RuledGame::Factory final : public session::GameRulesFactory {
 public:
  explicit Factory(RuledGame& test) : test_(test) {}

  Result<std::unique_ptr<session::GameRules>> start(const session::Rules& /*rules*/,
                                                    const session::RunPlan& /*plan*/,
                                                    std::uint64_t /*seed*/) const override {
    return std::unique_ptr<session::GameRules>(std::make_unique<Rules>(test_));
  }

 private:
  RuledGame& test_;
};

RuledGame::RuledGame(const std::string& setup) {
  content::SessionContent content = must(content::parse_setup(setup, "setup", default_library()->content()));
  content.rules.game_rules = std::make_shared<Factory>(*this);
  library_ =
      std::make_shared<content::GameLibrary>(content::shipped("content"), std::move(content),
                                             content::EncounterSetups(), std::vector<content::Problem>());
}

}  // namespace packraid::testing
