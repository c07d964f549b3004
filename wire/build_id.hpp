#pragma once

namespace packraid::wire {

/// "0.1.0+3f9a0c41d2b7": the version, and a hash of the sources and the compiler.
const char* build_id();

}  // namespace packraid::wire
