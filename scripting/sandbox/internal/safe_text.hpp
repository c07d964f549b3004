#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace packraid::scripting {

/// A script's text as one line of valid UTF-8, cut after `max_bytes`. Tabs become spaces, and other control
/// characters and invalid bytes are escaped.
std::string safe_line(std::string_view text, std::size_t max_bytes = 1000);

}  // namespace packraid::scripting
