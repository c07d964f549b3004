#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace packraid::wire {
struct View;
}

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
Target datagram_frames();
Target datagram_inputs();
Target datagram_port();
Target frames();
Target recordings();

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// What holds of a view, whichever lane its frames came by.
void check_view(const wire::View& view);

/// Whether a cue of that kind is one that this build can show.
bool is_known_cue(int kind);

// For an input that is several messages, each after one byte that gives its length.

inline std::string with_length_byte(std::string_view message) {
  require(message.size() <= 255, "a seed's message has a length of one byte");
  return static_cast<char>(message.size()) + std::string(message);
}

/// `bytes` must not be empty.
inline std::string_view take_after_length_byte(std::string_view& bytes) {
  const std::string_view message = bytes.substr(1, static_cast<unsigned char>(bytes[0]));
  bytes.remove_prefix(1 + message.size());
  return message;
}

}  // namespace packraid::fuzz
