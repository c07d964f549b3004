#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>
#include <system_error>

namespace packraid::wire {

/// 64 bits that nobody can predict, for seeds, ids and secrets. Unlike std::random_device it opens no file,
/// so it works when descriptors have run out. Thread-safe.
inline std::uint64_t system_random() {
  std::uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  return bits;
}

/// That many such bytes, as twice as many lower-case hexadecimal digits.
inline std::string system_random_hex(std::size_t bytes) {
  std::string digits;
  while (digits.size() < 2 * bytes) digits += fmt::format("{:016x}", system_random());
  digits.resize(2 * bytes);
  return digits;
}

}  // namespace packraid::wire
