#pragma once

#include <memory>

#include "client/core/channel.hpp"

namespace packraid::cli {

/// Sends a crew where trouble is likely, answers the encounter with backup, and prints what the streams say
/// until the crew is home.
Status tell_raid_story(const std::shared_ptr<client::Channel>& channel);

}  // namespace packraid::cli
