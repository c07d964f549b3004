#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace packraid::services {

/// Takes the bytes of one recording, in order. An empty one records nothing.
struct RecordingSink {
  using Maker = std::function<std::string()>;

  RecordingSink() = default;
  /// One that hands every piece to `take` at once.
  template <std::invocable<std::string_view> Consumer>
  RecordingSink(Consumer take)
      : append([take = std::move(take)](const Maker& make, std::size_t /*held_bytes*/) mutable {
          take(make());
          return true;
        }) {}

  explicit operator bool() const { return append != nullptr; }

  /// `make` gives the next bytes. It is called at most once, perhaps later and on another thread, and holds
  /// about `held_bytes` until then. False once the recording has stopped.
  std::function<bool(Maker make, std::size_t held_bytes)> append;
};

}  // namespace packraid::services
