#pragma once

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace packraid::wire {

/// What the kernel gives in one call, which costs about the same for any length.
constexpr std::size_t max_random_bytes_in_call = 256;

/// Bytes that nobody can predict, for seeds, ids and secrets. Unlike std::random_device it opens no file, so
/// it works when descriptors have run out. Thread-safe.
inline void fill_with_system_random(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), max_random_bytes_in_call);
    if (getentropy(bytes.data(), count) != 0)
      throw std::system_error(errno, std::generic_category(), "getentropy");
    bytes = bytes.subspan(count);
  }
}

inline std::uint64_t system_random() {
  std::uint64_t bits = 0;
  fill_with_system_random(std::as_writable_bytes(std::span(&bits, 1)));
  return bits;
}

/// That many such bytes, as twice as many lower-case hexadecimal digits.
inline std::string system_random_hex(std::size_t bytes) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string digits(2 * bytes, '0');
  fill_with_system_random(std::as_writable_bytes(std::span(digits)));
  for (char& digit : digits) digit = hex[static_cast<unsigned char>(digit) % hex.size()];
  return digits;
}

}  // namespace packraid::wire
