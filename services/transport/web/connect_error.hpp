#pragma once

#include <optional>
#include <string>

#include "services/transport/http/site.hpp"

namespace packraid::services {

/// The response that ends a unary call with an error. As over gRPC, the reason starts the message and is in
/// the header `packraid-reason`. It is also a detail, a `v1::CallFailure::Detail`. By default the HTTP status
/// is the one that the protocol gives the error's code.
HttpResponse connect_error(const Error& error, std::optional<int> status = std::nullopt);

/// The same for a client that asked for a stream, which reads an error only from the stream's last message.
HttpResponse connect_stream_error(const Error& error, std::string content_type);

}  // namespace packraid::services
