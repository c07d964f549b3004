#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "sim/core/id.hpp"
#include "sim/core/vec.hpp"

namespace packraid {

/// A 64-bit fingerprint of the values added, in order. It tells states apart; it is not cryptographic.
class StateHash {
 public:
  template <class... Values>
  StateHash& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  std::uint64_t value() const { return state_; }

 private:
  void mix(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15ULL;
    state_ ^= state_ >> 29U;
  }

  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void add_one(T value) {
    mix(static_cast<std::uint64_t>(value));
  }
  void add_one(float value) { mix(std::bit_cast<std::uint32_t>(value)); }
  void add_one(double value) { mix(std::bit_cast<std::uint64_t>(value)); }
  void add_one(Vec2 value) { add(value.x, value.y); }
  void add_one(Vec3 value) { add(value.x, value.y, value.z); }
  void add_one(std::string_view text) {
    mix(text.size());
    for (const char c : text) mix(static_cast<unsigned char>(c));
  }
  template <class Tag, class Value>
  void add_one(const Id<Tag, Value>& id) {
    add(id.value);
  }
  template <class Rep, class Period>
  void add_one(std::chrono::duration<Rep, Period> span) {
    add(span.count());
  }
  template <class T>
  void add_one(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  std::uint64_t state_ = 0xCBF29CE484222325ULL;
};

}  // namespace packraid
