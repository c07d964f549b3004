#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::codegen {

/// A TypeScript module with a type for each message and enum of `files`, as the server writes them in JSON,
/// each enum's numbers, and the request and reply of each call. Fails for a field that it has no type for.
Result<std::string> api_module(const std::vector<const google::protobuf::FileDescriptor*>& files);

/// One with the status codes, the reasons that a client can meet, and the tick rate.
std::string constants_module();

}  // namespace packraid::codegen
