#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "client/core/channel.hpp"

namespace packraid::services {

/// A channel that connects anew when `version` has changed, as when other certificates are to be trusted.
/// Calls that are under way finish on the old connection. `version` must outlive it.
std::shared_ptr<client::Channel> renewable_channel(std::function<std::shared_ptr<client::Channel>()> connect,
                                                   const std::atomic<int>& version);

}  // namespace packraid::services
