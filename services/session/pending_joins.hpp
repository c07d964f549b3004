#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/common/stream.hpp"
#include "services/session/party_settings.hpp"
#include "services/session/roster.hpp"

namespace packraid::services {

/// A stream that asks for a seat.
struct JoinRequest {
  v1::Join join;
  PlayerIdentity identity;
  std::shared_ptr<Stream> stream;
  /// The ledger's answer, once it has been asked which loadouts the player has bought.
  std::optional<Result<std::vector<std::string>>> unlocked;
};

/// Whether the ledger's answer lets the player have this loadout. Fails with LOADOUT_LOCKED, or as the ledger
/// did.
Status check_unlocked(const JoinRequest& answered, const content::LoadoutOption& loadout);

/// The joins of one session that wait for the ledger to say whether a locked loadout has been bought. An
/// answer for one that is no longer here, or that comes after this is gone, touches nothing.
class PendingJoins {
 public:
  explicit PendingJoins(UnlockedLoadouts ask) : ask_(std::move(ask)) {}

  /// Fails with LOADOUT_LOCKED if there is no ledger or no player to ask about, or with TOO_MANY_PLAYERS.
  Status add(const JoinRequest& request, const content::LoadoutOption& loadout);
  /// Those that have their answer, oldest first.
  std::vector<JoinRequest> answered() const;
  /// Returns the stream if it was waiting, else null.
  std::shared_ptr<Stream> forget(const Stream& stream);
  // Each ends the streams with this error.
  void refuse(const PlayerIdentity& identity, const Error& why);
  void refuse_all(const Error& why);

 private:
  UnlockedLoadouts ask_;
  std::vector<std::shared_ptr<JoinRequest>> waiting_;
};

}  // namespace packraid::services
