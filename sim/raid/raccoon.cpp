#include "sim/raid/raccoon.hpp"

#include <algorithm>
#include <charconv>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::raid {
namespace {

template <class AnyId>
std::optional<AnyId> parse_id(std::string_view text) {
  const std::string_view digits = text.substr(text.find('-') + 1);
  AnyId id;
  std::from_chars(digits.data(), digits.data() + digits.size(), id.value);
  return to_string(id) == text ? std::optional(id) : std::nullopt;
}

}  // namespace

std::string to_string(RaccoonId id) { return "raccoon-" + std::to_string(id.value); }
std::string to_string(RaidId id) { return "raid-" + std::to_string(id.value); }
std::optional<RaccoonId> parse_raccoon_id(std::string_view text) { return parse_id<RaccoonId>(text); }
std::optional<RaidId> parse_raid_id(std::string_view text) { return parse_id<RaidId>(text); }

int sum_of(Stat stat, std::span<const Raccoon> raccoons) {
  int sum = 0;
  for (const Raccoon& raccoon : raccoons) sum += raccoon.stats[stat];
  return sum;
}

std::string describe(const Raccoon& raccoon) {
  return fmt::format("{} ({})", in_quotes(raccoon.name), to_string(raccoon.id));
}

bool is_name(std::string_view text, std::size_t max_bytes) {
  return !text.empty() && text.size() <= max_bytes && !has_control_character(text);
}

Status check_raccoon(const Raccoon& raccoon) {
  if (!is_name(raccoon.name)) {
    return fail("BAD_NAME", "the name {} must have 1 to {} bytes and no control characters",
                in_quotes(raccoon.name), max_name_bytes);
  }
  for (const Stat stat : all_stats) {
    if (raccoon.stats[stat] < min_stat || raccoon.stats[stat] > max_stat) {
      return fail("BAD_STAT", "the {} of {} is {}; it must be from {} to {}", name_of(stat),
                  in_quotes(raccoon.name), raccoon.stats[stat], min_stat, max_stat);
    }
  }
  return {};
}

}  // namespace packraid::raid
