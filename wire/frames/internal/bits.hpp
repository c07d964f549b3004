#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

// Bit strings, highest bit first, and the Exp-Golomb numbers that datagram frames are made of. A number of
// order k takes k + 1 bits if it is under 2^k, and two more each time that it doubles.
namespace packraid::wire {

/// 0, -1, 1, -2… become 0, 1, 2, 3…
constexpr std::uint32_t zigzag(std::int32_t value) {
  return (static_cast<std::uint32_t>(value) << 1U) ^ (value < 0 ? ~0U : 0U);
}
constexpr std::int32_t unzigzag(std::uint32_t value) {
  return static_cast<std::int32_t>((value >> 1U) ^ (0U - (value & 1U)));
}

constexpr int bits_of_number(std::uint32_t value, int order) {
  return 2 * static_cast<int>(std::bit_width(value + (std::uint64_t{1} << order))) - order - 1;
}

/// Stands in for a `BitWriter`, so that one function both measures and writes.
struct BitCounter {
  void bits(std::uint64_t /*value*/, int width) { count += width; }
  void number(std::uint32_t value, int order) { count += bits_of_number(value, order); }

  int count = 0;
};

class BitWriter {
 public:
  /// Replaces what `out` holds, which is whole after `finish`.
  explicit BitWriter(std::string& out) : out_(out) {}

  /// `width` is at most `max_width`.
  void bits(std::uint64_t value, int width) {
    pending_ = pending_ << width | value;
    pending_bits_ += width;
    if (pending_bits_ >= max_width) write_bytes(max_width / 8);
  }

  void number(std::uint32_t value, int order) {
    const std::uint64_t shifted = value + (std::uint64_t{1} << order);
    const int width = bits_of_number(value, order);
    width <= max_width ? bits(shifted, width) : long_number(shifted, width);
  }

  /// The first `count` bits of what another writer has finished.
  void append(std::string_view bytes, std::size_t count) {
    for (const char byte : bytes.substr(0, count / 8)) bits(static_cast<unsigned char>(byte), 8);
    const auto rest = static_cast<int>(count % 8);
    if (rest > 0) bits(static_cast<unsigned char>(bytes[count / 8]) >> (8 - rest), rest);
  }

  /// Fills the last byte with zeros, and returns how many bits came before those.
  std::size_t finish() {
    const std::size_t count = 8 * size_ + pending_bits_;
    bits(0, (8 - pending_bits_ % 8) % 8);
    write_bytes(pending_bits_ / 8);
    out_.resize(size_);
    return count;
  }

 private:
  static constexpr int max_width = 32;

  void long_number(std::uint64_t shifted, int width) {
    for (; width > max_width; --width) bits(width > 64 ? 0 : shifted >> (width - 1) & 1U, 1);
    bits(static_cast<std::uint32_t>(shifted), max_width);
  }

  void write_bytes(int count) {
    if (size_ + count > out_.size()) out_.resize(2 * size_ + 256);
    char* const to = out_.data() + size_;
    const std::uint64_t pending = pending_;
    const int left = pending_bits_ - 8 * count;
    for (int i = 0; i < count; ++i) to[i] = static_cast<char>(pending >> (left + 8 * (count - 1 - i)));
    size_ += count;
    pending_bits_ = left;
  }

  std::string& out_;
  std::size_t size_ = 0;
  std::uint64_t pending_ = 0;
  int pending_bits_ = 0;
};

/// After a read past the end, or of a number over 32 bits, it has `failed` and gives zeros.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  /// `width` is at most 63.
  std::uint64_t bits(int width) {
    if (static_cast<std::size_t>(width) > bits_left()) return give_up();
    std::uint64_t value = 0;
    while (width > 0) {
      const int in_byte = 8 - static_cast<int>(at_ % 8);
      const int taken = std::min(width, in_byte);
      const unsigned byte = static_cast<unsigned char>(bytes_[at_ / 8]);
      value = value << taken | (byte >> (in_byte - taken) & ((1U << taken) - 1));
      at_ += taken;
      width -= taken;
    }
    return value;
  }

  bool flag() { return bits(1) != 0; }

  std::uint32_t number(int order) {
    int width = order;
    while (!flag()) {
      if (failed_ || ++width > 32) return give_up();
    }
    const std::uint64_t value = (std::uint64_t{1} << width | bits(width)) - (std::uint64_t{1} << order);
    return failed_ || value > UINT32_MAX ? give_up() : static_cast<std::uint32_t>(value);
  }

  std::int32_t signed_number(int order) { return unzigzag(number(order)); }

  std::size_t bits_left() const { return bytes_.size() * 8 - at_; }
  bool failed() const { return failed_; }

 private:
  std::uint32_t give_up() {
    failed_ = true;
    at_ = bytes_.size() * 8;
    return 0;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool failed_ = false;
};

}  // namespace packraid::wire
