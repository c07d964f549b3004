#pragma once

#include <google/protobuf/message.h>

#include <cstddef>

namespace packraid::services {

/// No less than the size of a message in protobuf's compact JSON, with every default written out. It is much
/// quicker than printing it.
std::size_t max_json_bytes(const google::protobuf::Message& message);

}  // namespace packraid::services
