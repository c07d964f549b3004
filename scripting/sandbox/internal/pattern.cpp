#include "scripting/sandbox/internal/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <locale>

namespace packraid::scripting {
namespace {

constexpr std::int64_t bytes_scanned_per_instruction = 8;

unsigned char as_byte(char c) { return static_cast<unsigned char>(c); }

/// What `%` stands for before each byte: a class, its complement, or that byte. No locale changes it.
const std::bitset<256>& escaped_bytes(char letter) {
  static const std::array<std::bitset<256>, 256> sets = [] {
    using Class = std::ctype_base;
    const std::initializer_list<std::pair<char, Class::mask>> classes = {
        {'a', Class::alpha}, {'c', Class::cntrl}, {'d', Class::digit}, {'g', Class::graph},
        {'l', Class::lower}, {'p', Class::punct}, {'s', Class::space}, {'u', Class::upper},
        {'w', Class::alnum}, {'x', Class::xdigit}};
    const auto& ascii = std::use_facet<std::ctype<char>>(std::locale::classic());
    std::array<std::bitset<256>, 256> made;
    for (std::size_t byte = 0; byte < made.size(); ++byte) made.at(byte).set(byte);
    for (const auto& [name, mask] : classes) {
      std::bitset<256>& set = made.at(as_byte(name));
      for (std::size_t byte = 0; byte < set.size(); ++byte)
        set[byte] = ascii.is(mask, static_cast<char>(byte));
      made.at(as_byte(ascii.toupper(name))) = ~set;
    }
    made.at('z') = 1;  // The zero byte, which Lua still accepts.
    made.at('Z') = ~made.at('z');
    return made;
  }();
  return sets.at(as_byte(letter));
}

char take_first(std::string_view& rest) {
  const char first = rest.front();
  rest.remove_prefix(1);
  return first;
}

}  // namespace

Pattern::Pattern(SandboxState& state, std::string_view text) : state_(state) {
  state_.charge(10 + 2 * std::ssize(text));
  items_.reserve(text.size());
  while (!text.empty()) {
    if (text == "$") {
      items_.push_back({Step::end});
      break;
    }
    if (text.front() == '(' || text.front() == ')') {
      read_parenthesis(text);
    } else if (!read_special_escape(text)) {
      read_repeated_bytes(text);
    }
  }
  if (!open_captures_.empty()) state_.raise("malformed pattern (a '(' is not closed)");
}

void Pattern::read_parenthesis(std::string_view& rest) {
  if (take_first(rest) == ')') {
    if (open_captures_.empty()) state_.raise("malformed pattern (a ')' closes nothing)");
    items_.push_back({.step = Step::close, .capture = open_captures_.back()});
    open_captures_.pop_back();
    return;
  }
  if (capture_count_ == max_captures) {
    state_.raise(fmt::format("a pattern may have at most {} captures", max_captures));
  }
  captures_.at(capture_count_).is_position = rest.starts_with(')');
  items_.push_back({.step = Step::open, .capture = capture_count_});
  open_captures_.push_back(capture_count_++);
}

bool Pattern::read_special_escape(std::string_view& rest) {
  if (rest.starts_with("%b")) {
    if (rest.size() < 4) state_.raise("malformed pattern ('%b' needs two characters)");
    items_.push_back({.step = Step::balanced, .opener = rest[2], .closer = rest[3]});
    rest.remove_prefix(4);
  } else if (rest.starts_with("%f")) {
    if (!rest.starts_with("%f[")) state_.raise("malformed pattern ('%f' needs a set in '[' and ']')");
    rest.remove_prefix(2);
    items_.push_back({Step::frontier, read_bytes(rest)});
  } else if (rest.size() >= 2 && rest[0] == '%' && rest[1] >= '0' && rest[1] <= '9') {
    const auto capture = static_cast<std::size_t>(rest[1] - '1');
    if (capture >= capture_count_ || std::ranges::count(open_captures_, capture) > 0) {
      state_.raise(fmt::format("malformed pattern (there is no capture %{} yet)", rest[1]));
    }
    items_.push_back({.step = Step::same_as, .capture = capture});
    rest.remove_prefix(2);
  } else {
    return false;
  }
  return true;
}

void Pattern::read_repeated_bytes(std::string_view& rest) {
  const ByteSet bytes = read_bytes(rest);
  const bool repeats = !rest.empty() && std::string_view("?*+-").find(rest.front()) != std::string_view::npos;
  if (!repeats || rest.front() == '+') items_.push_back({Step::one, bytes});
  if (!repeats) return;
  if (++repeats_ > max_repeats)
    state_.raise(fmt::format("a pattern may have at most {} repeats", max_repeats));
  const char mark = take_first(rest);
  const Step greedy = mark == '?' ? Step::optional : Step::longest;
  items_.push_back({mark == '-' ? Step::shortest : greedy, bytes});
}

Pattern::ByteSet Pattern::read_bytes(std::string_view& rest) const {
  const char first = take_first(rest);
  if (first == '.') return ByteSet().set();
  if (first == '[') return read_set(rest);
  if (first != '%') return ByteSet().set(as_byte(first));
  if (rest.empty()) state_.raise("malformed pattern (it ends with '%')");
  return escaped_bytes(take_first(rest));
}

Pattern::ByteSet Pattern::read_set(std::string_view& rest) const {
  const bool is_complement = rest.starts_with('^');
  if (is_complement) rest.remove_prefix(1);
  std::size_t size = 0;  // The first member may be a `]`.
  while (size < rest.size() && (size == 0 || rest[size] != ']')) size += rest[size] == '%' ? 2 : 1;
  if (size >= rest.size()) state_.raise("malformed pattern (a '[' is not closed)");
  ByteSet bytes;
  for (std::size_t i = 0; i < size; ++i) {
    if (rest[i] == '%') {
      bytes |= escaped_bytes(rest[++i]);
    } else if (i + 2 < size && rest[i + 1] == '-') {
      bytes |= (ByteSet().set() << as_byte(rest[i])) & (ByteSet().set() >> (255U - as_byte(rest[i + 2])));
      i += 2;
    } else {
      bytes.set(as_byte(rest[i]));
    }
  }
  rest.remove_prefix(size + 1);
  return is_complement ? ~bytes : bytes;
}

std::optional<std::size_t> Pattern::match(std::string_view subject, std::size_t begin) {
  subject_ = subject;
  return match_from(0, begin);
}

std::optional<std::size_t> Pattern::match_from(std::size_t item, std::size_t at) {
  for (; item < items_.size(); ++item) {
    state_.charge(1);
    const Step step = items_[item].step;
    if (step == Step::optional || step == Step::longest || step == Step::shortest)
      return match_repeat(item, at);
    const std::optional<std::size_t> end = match_once(items_[item], at);
    if (!end) return std::nullopt;
    at = *end;
  }
  return at;
}

std::optional<std::size_t> Pattern::match_repeat(std::size_t item, std::size_t at) {
  const Item& repeated = items_[item];
  if (repeated.step == Step::shortest) {
    for (;; ++at) {
      if (const auto end = match_from(item + 1, at)) return end;
      if (!accepts(repeated, at)) return std::nullopt;
    }
  }
  const std::size_t max_count = repeated.step == Step::optional ? 1 : subject_.size();
  std::size_t count = 0;
  while (count < max_count && accepts(repeated, at + count)) ++count;
  state_.charge(static_cast<std::int64_t>(count) / bytes_scanned_per_instruction);
  for (;; --count) {
    const auto end = match_from(item + 1, at + count);
    if (end || count == 0) return end;
  }
}

std::optional<std::size_t> Pattern::match_once(const Item& item, std::size_t at) {
  const auto end_if = [](bool matches, std::size_t end) {
    return matches ? std::optional(end) : std::nullopt;
  };
  Capture& captured = captures_.at(item.capture);
  switch (item.step) {
    case Step::open:
      return captured.begin = at;
    case Step::close:
      return captured.end = at;
    case Step::same_as: {
      const std::string_view text = subject_.substr(captured.begin, captured.end - captured.begin);
      state_.charge(std::ssize(text) / bytes_per_instruction);
      return end_if(!captured.is_position && subject_.substr(at).starts_with(text), at + text.size());
    }
    case Step::balanced:
      return match_balanced(item, at);
    case Step::frontier: {
      const char before = at > 0 ? subject_[at - 1] : '\0';
      const char after = at < subject_.size() ? subject_[at] : '\0';
      return end_if(!item.bytes[as_byte(before)] && item.bytes[as_byte(after)], at);
    }
    case Step::end:
      return end_if(at == subject_.size(), at);
    default:
      return end_if(accepts(item, at), at + 1);
  }
}

std::optional<std::size_t> Pattern::match_balanced(const Item& item, std::size_t at) {
  if (!subject_.substr(at).starts_with(item.opener)) return std::nullopt;
  int depth = 1;
  std::size_t end = at + 1;
  for (; depth > 0 && end < subject_.size(); ++end) {
    if (subject_[end] == item.closer) {
      --depth;
    } else if (subject_[end] == item.opener) {
      ++depth;
    }
  }
  state_.charge(static_cast<std::int64_t>(end - at) / bytes_scanned_per_instruction);
  return depth == 0 ? std::optional(end) : std::nullopt;
}

bool Pattern::accepts(const Item& item, std::size_t at) const {
  return at < subject_.size() && item.bytes[as_byte(subject_[at])];
}

}  // namespace packraid::scripting
