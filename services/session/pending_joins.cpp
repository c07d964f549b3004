#include "services/session/pending_joins.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_pending_joins = 64;

Error loadout_locked(const content::LoadoutOption& loadout, std::string_view why) {
  return fail("LOADOUT_LOCKED", "loadout {} must be bought, and {}", in_quotes(loadout.id), why);
}

}  // namespace

Status check_unlocked(const JoinRequest& answered, const content::LoadoutOption& loadout) {
  const Result<std::vector<std::string>>& bought = *answered.unlocked;
  if (!bought && !has_reason(bought.error(), "HIDEOUT_NOT_FOUND")) return bought.error();
  if (bought && std::ranges::count(*bought, lower_case(loadout.id), lower_case) > 0) return {};
  return loadout_locked(loadout, "this player has not bought it");
}

Status PendingJoins::add(const JoinRequest& request, const content::LoadoutOption& loadout) {
  if (request.identity.player_id.empty()) return loadout_locked(loadout, "the join names no player");
  if (!ask_) return loadout_locked(loadout, "this server has no ledger to ask");
  if (waiting_.size() >= max_pending_joins)
    return fail("TOO_MANY_PLAYERS", "{} joins are waiting for the ledger already", max_pending_joins);
  const std::weak_ptr<JoinRequest> added = waiting_.emplace_back(std::make_shared<JoinRequest>(request));
  ask_(request.identity.player_id, [added](const Result<std::vector<std::string>>& loadout_ids) {
    if (const auto waiting = added.lock()) waiting->unlocked = loadout_ids;
  });
  return {};
}

std::vector<JoinRequest> PendingJoins::answered() const {
  std::vector<JoinRequest> answered;
  for (const auto& request : waiting_) {
    if (request->unlocked) answered.push_back(*request);
  }
  return answered;
}

std::shared_ptr<Stream> PendingJoins::forget(const Stream& stream) {
  const auto found =
      std::ranges::find(waiting_, &stream, [](const auto& request) { return request->stream.get(); });
  if (found == waiting_.end()) return nullptr;
  std::shared_ptr<Stream> forgotten = (*found)->stream;
  waiting_.erase(found);
  return forgotten;
}

void PendingJoins::refuse(const PlayerIdentity& identity, const Error& why) {
  const auto found = std::ranges::find(waiting_, identity, &JoinRequest::identity);
  if (found == waiting_.end()) return;
  (*found)->stream->finish(why);
  waiting_.erase(found);
}

void PendingJoins::refuse_all(const Error& why) {
  for (const auto& request : std::exchange(waiting_, {})) request->stream->finish(why);
}

}  // namespace packraid::services
