#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/core/event_watch.hpp"
#include "client/core/pending.hpp"
#include "packraid/v1/raid.pb.h"

namespace packraid::client {

/// "/packraid.v1.RaidService/" and `name`.
std::string raid_method(std::string_view name);

/// A request id that nobody else will use. Later ones sort after earlier ones, which the ledger stores
/// faster.
std::string new_request_id();

/// Every call of packraid.v1.RaidService. A change with an empty request id is given a new one, which its
/// retries keep, so it happens once. Use it from the channel's thread.
class RaidClient {
 public:
  explicit RaidClient(std::shared_ptr<Channel> channel, RetryPolicy policy = {})
      : channel_(std::move(channel)), policy_(policy) {}

  Pending<v1::ListTargetsReply> list_targets() const;
  Pending<v1::GetClockReply> get_clock() const;

  Pending<v1::CreateHideoutReply> create_hideout(const std::string& hideout_id,
                                                 std::string request_id = {}) const;
  Pending<v1::GetHideoutReply> get_hideout(const std::string& hideout_id) const;
  Pending<v1::ListDepartedReply> list_departed(const std::string& hideout_id, int page_size = 0,
                                               const std::string& page_token = {}) const;
  Pending<v1::LootReply> claim_loot(v1::ClaimLootRequest request) const;
  Pending<v1::LootReply> take_loot(v1::TakeLootRequest request) const;
  Pending<v1::LootReply> grant_loot(v1::GrantLootRequest request) const;
  Pending<v1::ListOffersReply> list_offers(const std::string& hideout_id) const;
  Pending<v1::PurchaseReply> purchase(v1::PurchaseRequest request) const;
  Pending<v1::RosterReply> add_raccoons(v1::AddRaccoonsRequest request) const;
  Pending<v1::RosterReply> update_raccoon(v1::UpdateRaccoonRequest request) const;
  Pending<v1::RosterReply> dismiss_raccoon(v1::DismissRaccoonRequest request) const;

  Pending<v1::DispatchRaidReply> dispatch_raid(const std::string& hideout_id, const std::string& target_id,
                                               const std::vector<std::string>& raccoon_ids,
                                               std::string request_id = {}) const;
  Pending<v1::DispatchBackupReply> dispatch_backup(const std::string& hideout_id, const std::string& raid_id,
                                                   const std::vector<std::string>& raccoon_ids,
                                                   std::string request_id = {}) const;
  Pending<v1::ResolveEncounterReply> resolve_encounter(const std::string& hideout_id,
                                                       const std::string& raid_id,
                                                       std::string request_id = {}) const;
  Pending<v1::GetRaidReply> get_raid(const std::string& hideout_id, const std::string& raid_id) const;
  Pending<v1::GetActiveRaidsReply> get_active_raids(const std::string& hideout_id) const;
  Pending<v1::ListRaidHistoryReply> list_raid_history(const std::string& hideout_id, int page_size = 0,
                                                      const std::string& page_token = {}) const;
  Pending<v1::ListRunHistoryReply> list_run_history(const std::string& player_id, int page_size = 0,
                                                    const std::string& page_token = {}) const;

  // For the session service.
  Pending<v1::LiveEncounterReply> begin_live_encounter(v1::BeginLiveEncounterRequest request) const;
  Pending<v1::LiveEncounterReply> renew_live_encounter(const v1::RenewLiveEncounterRequest& request) const;
  Pending<v1::ReportLiveEncounterReply> report_live_encounter(v1::ReportLiveEncounterRequest request) const;
  Pending<v1::ReportRunReply> report_run(const v1::ReportRunRequest& request) const;
  Pending<v1::ListUnlockedLoadoutsReply> list_unlocked_loadouts(const std::string& player_id) const;

  EventWatch watch(Feed feed, std::string hideout_id, std::string cursor = {}) const {
    return {channel_, feed, std::move(hideout_id), std::move(cursor)};
  }

  Pending<v1::ReloadContentReply> reload_content() const;

  const std::shared_ptr<Channel>& channel() const { return channel_; }

 private:
  template <class Reply, class Request>
  Pending<Reply> ask(std::string_view name, const Request& request) const;
  template <class Reply, class Request>
  Pending<Reply> change(std::string_view name, Request request) const;

  std::shared_ptr<Channel> channel_;
  RetryPolicy policy_;
};

/// The server's raid clock, for countdowns. It asks the server every few seconds and counts on in between.
class ServerClock {
 public:
  explicit ServerClock(const std::shared_ptr<Channel>& channel);

  /// Never blocks. Empty until the first reply. It never goes back, and soon stops when the server is down.
  std::optional<Millis> now();
  /// Milliseconds on the raid clock in one real millisecond; 1 until the first reply.
  double time_scale() const { return time_scale_; }

 private:
  RaidClient client_;
  std::optional<Pending<v1::GetClockReply>> asking_;
  Micros asked_at_{};
  Micros heard_at_{};
  Millis heard_{};
  double time_scale_ = 1;
  std::optional<Millis> latest_;
};

}  // namespace packraid::client
