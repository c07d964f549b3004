#include "services/raid/rewards.hpp"

#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

/// Adds `loot` to the hideout and to what `event` tells of, or changes neither.
Status deposit_reward(const Transaction& transaction, raid::Hideout& hideout, const raid::Loot& loot,
                      LoggedEvent& event) {
  TRY(hideout.store.check_grant(loot));
  add_all(event.loot, loot);
  add_all(event.overflow, hideout.store.deposit(loot, hideout.store_capacity(transaction.game().hideout)));
  return {};
}

}  // namespace

void pay_reward(Transaction& transaction, const std::string& player_id, const RewardedStage& stage,
                const raid::Loot& reward) {
  LoggedEvent event{.kind = EventKind::stage_rewarded, .at = transaction.now(), .rewarded = stage};
  const Status paid = catching_bugs([&]() -> Status {
    raid::Hideout hideout = TRY(transaction.hideout(player_id));
    LoggedEvent deposited = event;
    TRY(deposit_reward(transaction, hideout, reward, deposited));
    return transaction.save(player_id, hideout, deposited);
  });
  if (paid) return;
  event.loot = reward;
  event.rewarded->held = true;
  transaction.hold(player_id, event);
}

raid::Loot deliver_held_rewards(Transaction& transaction, const std::string& hideout_id) {
  const std::vector<persistence::KeyedRecord> held = transaction.tables().held_rewards(hideout_id);
  if (held.empty()) return {};
  Result<raid::Hideout> hideout = transaction.hideout(hideout_id);
  if (!hideout) return {};

  LoggedEvent event{EventKind::loot_granted, transaction.now()};
  std::vector<RecordKey> delivered;
  for (const persistence::KeyedRecord& row : held) {
    const Result<raid::Loot> reward = transaction.held_reward(row);
    if (reward && deposit_reward(transaction, *hideout, *reward, event)) delivered.push_back(row.key);
  }
  if (delivered.empty() || !transaction.save(hideout_id, *hideout, event)) return {};
  for (const RecordKey& key : delivered) transaction.tables().remove_held_reward(key);
  return event.loot;
}

}  // namespace packraid::services
