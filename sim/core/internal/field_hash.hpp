#pragma once

#include <optional>
#include <ranges>
#include <tuple>

#include "sim/core/state_hash.hpp"

/// Unpacks a struct and hashes what it unpacked, so a struct that gains a member stops compiling here until
/// the member is named, and naming it hashes it.
#define ADD_ALL_FIELDS(value, ...)   \
  const auto& [__VA_ARGS__] = value; \
  add(__VA_ARGS__)

namespace packraid {

/// Hashes nested state. It walks optionals, tuples and ranges; `Structs` derives from it and has an `add_one`
/// for each struct.
template <class Structs>
class FieldHash {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (static_cast<Structs*>(this)->add_one(values), ...);
  }

  template <class T>
  void add_one(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class... Values>
  void add_one(const std::tuple<Values...>& values) {
    std::apply([this](const auto&... each) { this->add(each...); }, values);
  }
  template <class T>
  void add_one(const T& value) {
    if constexpr (std::ranges::range<T>) {
      add(value.size());
      for (const auto& element : value) add(element);
    } else {
      hash_.add(value);
    }
  }

 private:
  friend Structs;
  explicit FieldHash(StateHash& hash) : hash_(hash) {}

  StateHash& hash_;
};

}  // namespace packraid
