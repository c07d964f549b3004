#pragma once

#include <string_view>

#include "services/transport/http/message_queue.hpp"
#include "sim/core/result.hpp"

namespace packraid::console {

/// For a WebSocket's query: netsim's standard link for "?link=standard", and no delay for none.
Result<services::SimulatedLink> link_for(std::string_view query);

}  // namespace packraid::console
