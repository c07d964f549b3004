#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::services {

Error message_too_large(int max_message_bytes);

/// What a request holds, if it is gzip or deflate; empty if it is neither. It stops at the limit, with
/// MESSAGE_TOO_LARGE, where gRPC would inflate all of it first.
///
/// gRPC does not pass on whether a message was compressed, so this goes by its header and checksum. No
/// protobuf message starts as gzip does, and one that starts as deflate does fails the checksum.
Result<std::optional<std::string>> inflate_request(std::string_view message, int max_bytes);

}  // namespace packraid::services
