#pragma once

#include "services/common/router.hpp"
#include "services/placement/fleet.hpp"

namespace packraid::services {

struct StreamRoute {
  std::string method;
  std::size_t max_message_bytes = 0;  ///< Of the caller's.
  /// Given the caller's first message, finds its host. It is called on the placement thread.
  std::function<void(const std::string& first, HostCalls::Done<persistence::DirectoryHost>)> find_host;
  Error if_gone;  ///< For a host that is lost, and does not answer.
  /// If set, gives what the caller is sent for each of the host's messages.
  std::function<std::optional<std::string>(std::string)> adapt_reply;
};

/// Carries a stream between its caller and a host. `route` must outlive it. For a transport's thread.
std::unique_ptr<StreamListener> relay_stream(Fleet& fleet, const StreamRoute& route, const Caller& caller,
                                             std::shared_ptr<Stream> stream);

}  // namespace packraid::services
