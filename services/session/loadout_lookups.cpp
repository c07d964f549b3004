#include "services/session/loadout_lookups.hpp"

#include "client/core/raid_client.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {

UnlockedLoadouts LoadoutLookups::unlocked_loadouts() {
  if (!raids_.check_configured()) return nullptr;
  return std::bind_front(&LoadoutLookups::ask, this);
}

void LoadoutLookups::ask(const std::string& player_id, LoadoutsCallback answer) {
  const std::lock_guard lock(asked_mutex_);
  asked_.emplace_back(player_id, std::move(answer));
}

void LoadoutLookups::send() {
  std::unique_lock lock(asked_mutex_);
  auto asked = std::exchange(asked_, {});
  lock.unlock();
  for (auto& [player_id, answer] : asked) {
    if (in_flight_.size() == max_in_flight) {
      answer(fail("LEDGER_BUSY", "{} players are waiting to have their loadouts checked", max_in_flight));
      continue;
    }
    const client::RaidClient ledger(raids_.channel(), {.attempt_timeout = timeout, .give_up_after = timeout});
    in_flight_.push_back(
        {ledger.list_unlocked_loadouts(player_id), raids_.channel()->now() + timeout, std::move(answer)});
  }
}

std::optional<Result<std::vector<std::string>>> LoadoutLookups::poll(Lookup& lookup) {
  const std::optional<Result<v1::ListUnlockedLoadoutsReply>> reply = lookup.call.poll();
  if (reply && reply->ok())
    return std::vector<std::string>((*reply)->loadout_ids().begin(), (*reply)->loadout_ids().end());
  if (!reply && raids_.channel()->now() < lookup.give_up_at) return std::nullopt;
  return fail("LEDGER_UNREACHABLE", "the raid server has not said which loadouts this player has bought{}",
              reply ? ": " + reply->error().message : "");
}

void LoadoutLookups::tick() {
  send();
  for (auto lookup = in_flight_.begin(); lookup != in_flight_.end();) {
    const auto loadouts = poll(*lookup);
    if (loadouts) lookup->answer(*loadouts);
    lookup = loadouts ? in_flight_.erase(lookup) : std::next(lookup);
  }
}

}  // namespace packraid::services
