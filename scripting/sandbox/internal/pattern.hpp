#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scripting/sandbox/internal/state.hpp"

namespace packraid::scripting {

/// A Lua pattern. Lua's own matcher cannot be interrupted, and can backtrack for hours; this one charges each
/// step.
class Pattern {
 public:
  static constexpr std::size_t max_captures = 32;
  static constexpr int max_repeats = 200;

  struct Capture {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool is_position = false;
  };

  /// Raises if `text` is malformed. A leading `^` is an ordinary character: anchoring is the caller's.
  Pattern(SandboxState& state, std::string_view text);

  /// Where a match that begins at `begin` ends.
  std::optional<std::size_t> match(std::string_view subject, std::size_t begin);

  std::size_t capture_count() const { return capture_count_; }
  /// Of the last match.
  const Capture& capture(std::size_t index) const { return captures_.at(index); }

 private:
  using ByteSet = std::bitset<256>;
  enum class Step : std::uint8_t {
    one,
    optional,
    longest,
    shortest,
    open,
    close,
    same_as,
    balanced,
    frontier,
    end
  };
  struct Item {
    Step step = Step::one;
    ByteSet bytes;
    std::size_t capture = 0;
    char opener = 0;
    char closer = 0;
  };

  // Each of these takes what it has read off the front of `rest`.
  void read_parenthesis(std::string_view& rest);
  bool read_special_escape(std::string_view& rest);
  void read_repeated_bytes(std::string_view& rest);
  ByteSet read_bytes(std::string_view& rest) const;
  ByteSet read_set(std::string_view& rest) const;

  std::optional<std::size_t> match_from(std::size_t item, std::size_t at);
  std::optional<std::size_t> match_repeat(std::size_t item, std::size_t at);
  std::optional<std::size_t> match_once(const Item& item, std::size_t at);
  std::optional<std::size_t> match_balanced(const Item& item, std::size_t at);
  bool accepts(const Item& item, std::size_t at) const;

  SandboxState& state_;
  std::vector<Item> items_;
  std::vector<std::size_t> open_captures_;
  std::array<Capture, max_captures> captures_;
  std::size_t capture_count_ = 0;
  int repeats_ = 0;
  std::string_view subject_;
};

}  // namespace packraid::scripting
