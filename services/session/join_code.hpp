#pragma once

#include <string>
#include <string_view>

namespace packraid::services {

/// 40 bits that nobody can predict, in Crockford's base 32: "7KQM-X2TD".
std::string new_join_code();

/// A code as someone typed it, in the form that `new_join_code` gives. Empty if it cannot be one.
std::string normalized_join_code(std::string_view typed);

}  // namespace packraid::services
