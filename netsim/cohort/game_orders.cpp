#include "netsim/cohort/game_orders.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

Result<Press> press_of(const ScenarioStep& step, const content::Game& game, const world::Level& level) {
  Press press{.buttons = step.button, .duration = step.duration};
  if (step.facing) press.facing = TRY(find_in_level(*step.facing, level));
  if (step.game_button.empty()) return press;
  const std::optional<std::size_t> index =
      session::index_of_name(game.rules.declared.buttons, step.game_button);
  if (!index) return fail("BAD_SCENARIO", "this case declares no button {}", in_quotes(step.game_button));
  press.game_buttons = 1U << *index;
  return press;
}

Condition condition_of(const ScenarioStep& step, int peer, const content::Game& game) {
  if (step.claim.bounds.empty()) return {};
  Claim claim = step.claim;
  // Entities are anyone's, unless the claim is of what only their owner is shown.
  const bool is_owners =
      std::ranges::any_of(claim.bounds, [](const Bound& one) { return one.measure->owner_only; });
  claim.peers = claim.about == about_game_entity && !is_owners
                    ? PeerSet{}
                    : PeerSet{static_cast<std::uint16_t>(1U << peer)};
  return [claim = std::move(claim), &game](const Snapshot& frame) {
    ClaimEvaluator evaluator(claim, game, frame.tick);
    evaluator.add(frame, frame);
    return evaluator.holds();
  };
}

}  // namespace packraid::netsim
