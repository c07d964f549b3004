#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/core/id.hpp"
#include "sim/core/result.hpp"

namespace packraid::raid {

using RaccoonId = Id<struct RaccoonTag, std::int64_t>;
using RaidId = Id<struct RaidTag, std::int64_t>;

/// "raccoon-7" and "raid-12": ids as clients see them.
std::string to_string(RaccoonId id);
std::string to_string(RaidId id);
/// Only text that `to_string` could have made is an id.
std::optional<RaccoonId> parse_raccoon_id(std::string_view text);
std::optional<RaidId> parse_raid_id(std::string_view text);

enum class Stat : std::uint8_t { speed, stealth, strength, cunning, luck };
enum class Class : std::uint8_t { scout, hauler, distractor };
enum class Standing : std::uint8_t { idle, raiding, dead, captured, dismissed };

constexpr std::array all_stats{Stat::speed, Stat::stealth, Stat::strength, Stat::cunning, Stat::luck};
constexpr std::array stat_names{"speed", "stealth", "strength", "cunning", "luck"};
constexpr std::array class_names{"scout", "hauler", "distractor"};
constexpr std::array standing_names{"idle", "raiding", "dead", "captured", "dismissed"};

inline const char* name_of(Stat stat) { return stat_names.at(static_cast<std::size_t>(stat)); }
inline const char* name_of(Class kind) { return class_names.at(static_cast<std::size_t>(kind)); }
inline const char* name_of(Standing standing) {
  return standing_names.at(static_cast<std::size_t>(standing));
}

constexpr int min_stat = 1;
constexpr int max_stat = 100;
constexpr std::size_t max_name_bytes = 64;

/// One value for each stat.
template <class T>
struct PerStat {
  std::array<T, all_stats.size()> values{};

  T& operator[](Stat stat) { return values[static_cast<std::size_t>(stat)]; }
  T operator[](Stat stat) const { return values[static_cast<std::size_t>(stat)]; }
};

struct Raccoon {
  RaccoonId id;
  std::string name;
  Class kind = Class::distractor;
  PerStat<int> stats;
  Standing standing = Standing::idle;
  std::optional<RaidId> raid;  ///< The one that it is out on, or was lost on.
};

int sum_of(Stat stat, std::span<const Raccoon> raccoons);

/// `"Ash" (raccoon-7)`, for messages.
std::string describe(const Raccoon& raccoon);

/// Whether `text` is fit to name something: 1 to `max_bytes` bytes, and no control characters.
bool is_name(std::string_view text, std::size_t max_bytes = max_name_bytes);

/// Refuses a bad name, or a stat out of range.
Status check_raccoon(const Raccoon& raccoon);

}  // namespace packraid::raid
