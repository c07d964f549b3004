#pragma once

#include <cstdint>

namespace packraid::bench {

/// How often this thread has taken memory from the heap, through `new` or in a C library.
std::int64_t allocations();

}  // namespace packraid::bench
