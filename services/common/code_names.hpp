#pragma once

#include <array>
#include <cstddef>

#include "sim/core/result.hpp"

namespace packraid::services {

/// As gRPC spells its status codes, by number. 0, which is no `Code`, is success.
inline constexpr std::array code_names{
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

constexpr const char* code_name(Code code) { return code_names.at(static_cast<std::size_t>(code)); }

}  // namespace packraid::services
