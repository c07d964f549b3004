#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace packraid::fuzz {

/// A decoder under test.
struct Target {
  std::string_view name;
  /// Valid inputs, made by the encoder, for the fuzzer to start from.
  std::vector<std::string> (*seeds)();
  /// Decodes any bytes, and throws if a property does not hold.
  void (*check)(std::string_view bytes);
};

Target cursors();
Target frames();
Target recordings();

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

}  // namespace packraid::fuzz
