#pragma once

#include "services/transport/http/site.hpp"

// Unary calls in the Connect protocol: https://connectrpc.com/docs/protocol
namespace packraid::services {

/// The call that a request for `/SERVICE/METHOD` makes, or its refusal. `router` must outlive the result.
HttpAnswer answer_connect(const HttpRequest& request, const Router& router);

}  // namespace packraid::services
