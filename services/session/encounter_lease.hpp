#pragma once

#include <memory>
#include <optional>

#include "client/core/raid_client.hpp"
#include "client/core/retry.hpp"

namespace packraid::services {

/// One attempt at an encounter, as the ledger has leased it. Only the ledger can end it, so a call that fails
/// in any other way is made again for as long as it is polled. Nothing blocks.
class EncounterLease {
 public:
  EncounterLease(std::shared_ptr<client::Channel> ledger, v1::RenewLiveEncounterRequest attempt,
                 Millis length);

  /// Call it every tick until there is an outcome. Fails once the ledger has refused.
  Status renew();
  /// Whether the ledger cannot have taken the encounter back, nor is about to. It is not before the first
  /// renewal: a retried BeginLiveEncounter gets its first reply, also for an attempt that is over.
  bool is_safe() const;
  /// Since the last renewal that the ledger confirmed was sent, or since the lease began.
  Micros unconfirmed_for() const { return ledger_.channel()->now() - confirmed_as_of_; }

  /// Call it every tick, with one outcome, until the ledger has answered.
  std::optional<Result<v1::ReportLiveEncounterReply>> report(v1::LiveOutcome outcome);

 private:
  template <class Reply, class Send>
  std::optional<Result<Reply>> poll(std::optional<client::Pending<Reply>>& call, Send send);

  client::RaidClient ledger_;
  v1::RenewLiveEncounterRequest attempt_;
  Millis length_;
  std::optional<client::Pending<v1::LiveEncounterReply>> renewing_;
  std::optional<client::Pending<v1::ReportLiveEncounterReply>> reporting_;
  std::string report_id_;
  Micros sent_at_{};
  Micros send_at_{};
  client::Backoff backoff_;
  Micros confirmed_as_of_;
  bool confirmed_ = false;
};

}  // namespace packraid::services
