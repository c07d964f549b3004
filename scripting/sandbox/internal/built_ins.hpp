#pragma once

#include <cstdint>
#include <string_view>

#include "scripting/sandbox/internal/state.hpp"

// The objects that are there before any script runs. Their serials would change with every function that a
// release adds, and with them the hashes in its recordings. So they go by their names, or by nothing.
namespace packraid::scripting {

constexpr std::uint64_t first_named_serial = std::uint64_t{1} << 31U;
constexpr std::uint64_t first_script_serial = std::uint64_t{1} << 32U;

inline bool is_built_in(const BlockHeader& header) { return header.serial < first_script_serial; }
/// What stands for an object in the state hash.
inline std::uint64_t identity_of(const BlockHeader& header) {
  return header.serial < first_named_serial ? 0 : header.serial;
}
/// Of the built-in object that a table has under that key.
std::uint64_t named_serial(const BlockHeader& table, std::string_view key);

/// Names the globals and what their tables hold, and starts the scripts' serials. Only the first call does.
void name_built_ins(SandboxState& state);

}  // namespace packraid::scripting
