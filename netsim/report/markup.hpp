#pragma once

#include <array>
#include <string>
#include <string_view>

#include "netsim/scenario/peers.hpp"

namespace packraid::netsim {

/// Any text, safe between tags and in a quoted attribute of XML, HTML or SVG.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'') {
      safe += "&#" + std::to_string(c) + ";";
    } else {
      safe += is_control ? '?' : c;  // XML has no way to write these.
    }
  }
  return safe;
}

/// The same in plots and on maps.
inline constexpr std::array<const char*, max_peers> peer_colours{"#0072b2", "#009e73", "#7b3fb5", "#56b4e9",
                                                                 "#332288", "#117733", "#aa4499", "#44aa99"};

}  // namespace packraid::netsim
