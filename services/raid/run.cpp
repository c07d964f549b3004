#include "services/raid/run.hpp"

#include <algorithm>

namespace packraid::services {

RunPlayer* RunState::find(const std::string& player_id) {
  const auto found = std::ranges::find(players, player_id, &RunPlayer::id);
  return found == players.end() ? nullptr : &*found;
}

void add_all(raid::Loot& sum, const raid::Loot& more) {
  for (const auto& [item, amount] : more) sum[item] += amount;
}

}  // namespace packraid::services
