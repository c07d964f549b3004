#pragma once

#include <string>

#include "services/raid/transaction.hpp"

// How a stage's reward reaches a player.
namespace packraid::services {

/// Puts it in the player's hideout, and logs it. If there is none, or it is damaged or at its limits of loot,
/// the reward is held. So this cannot fail, and one player's hideout never stops another's pay.
void pay_reward(Transaction& transaction, const std::string& player_id, const RewardedStage& stage,
                const raid::Loot& reward);

/// Grants a hideout all the rewards held for it that it can take, as one event. Returns their sum.
raid::Loot deliver_held_rewards(Transaction& transaction, const std::string& hideout_id);

}  // namespace packraid::services
