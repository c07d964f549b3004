#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// One stream that a peer follows, and the cursor of each event that it got.
struct WatchedStream {
  client::Feed feed;
  std::string hideout_id;
  client::EventWatch watch;
  std::vector<std::string> cursors;
};

/// A peer's raids. It sends its crew until a raid meets an encounter, and answers that with backup.
class Raider {
 public:
  Raider(const std::shared_ptr<client::Channel>& channel, v1::CreateHideoutReply hideout);

  /// Follows the three streams of a hideout, its own or a friend's, from its creation.
  void watch(const v1::CreateHideoutReply& hideout);
  Status start(const RaidOrder& order);
  /// Never blocks.
  Status poll();

  bool has_reached(RaidStage stage) const { return stage_ && *stage_ >= stage; }
  /// In words, for a step that waited in vain.
  std::string progress() const;
  const v1::CreateHideoutReply& hideout() const { return hideout_; }
  /// The raid whose encounter it last heard of.
  const std::string& raid_id() const { return raid_id_; }
  const std::vector<WatchedStream>& watched() const { return watched_; }

 private:
  void dispatch();
  void react_to(const v1::RaidEvent& event);
  void reach(RaidStage stage);

  client::RaidClient client_;
  v1::CreateHideoutReply hideout_;
  std::vector<WatchedStream> watched_;
  std::string target_;
  std::string raid_id_;
  std::vector<std::string> crew_;
  std::vector<std::string> reserve_;
  std::optional<client::Pending<v1::DispatchRaidReply>> dispatching_;
  std::optional<client::Pending<v1::DispatchBackupReply>> backing_up_;
  std::optional<RaidStage> stage_;
};

}  // namespace packraid::netsim
