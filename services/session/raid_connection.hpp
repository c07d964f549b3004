#pragma once

#include <functional>
#include <memory>

#include "client/core/channel.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {

/// A host's one channel to the raid service, which is opened when it is first needed. For the session loop
/// alone.
class RaidConnection {
 public:
  using Connect = std::function<std::shared_ptr<client::Channel>()>;

  /// `connect` is empty on a server that knows no raid service.
  explicit RaidConnection(Connect connect) : connect_(std::move(connect)) {}

  /// Fails with NO_RAID_SERVICE.
  Status check_configured() const {
    if (connect_) return {};
    return fail("NO_RAID_SERVICE", "this server runs no raids, and was given no --raid-server");
  }

  /// Only if `check_configured` passes.
  const std::shared_ptr<client::Channel>& channel() {
    if (!channel_) channel_ = connect_();
    return channel_;
  }

 private:
  Connect connect_;
  std::shared_ptr<client::Channel> channel_;
};

}  // namespace packraid::services
