#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/core/time.hpp"
#include "sim/raid/raccoon.hpp"

namespace packraid::raid {

enum class Difficulty : std::uint8_t { easy, medium, hard };
constexpr std::array difficulty_names{"easy", "medium", "hard"};
inline const char* name_of(Difficulty level) { return difficulty_names.at(static_cast<std::size_t>(level)); }

/// What a crew can run into, as it is at one difficulty.
struct Threat {
  std::string id;
  std::string name;
  std::array<Stat, 2> stats{};
  int threshold = 1;
  Standing fate = Standing::dead;  ///< Or `captured`.
};

/// What a failed check costs, by its shortfall as a percentage of the threshold.
struct CasualtyRules {
  int light_up_to_percent = 0;
  int light = 0;
  int heavy_up_to_percent = 0;
  int heavy = 0;
  int rout_percent_on_site = 0;  ///< Rounded up.
  int rout_at_least = 0;
};

/// The tuning that a raid still needs after dispatch, and so keeps a copy of.
struct Terms {
  double speed_scale = 1;
  Millis backup_window{};
  CasualtyRules casualties;
  int max_waves = 32;  ///< Each event of a raid holds all its waves, so this bounds what one raid logs.
  int max_live_attempts = 3;  ///< That the player may abandon. Those that a server ends are not counted.
};

struct ChanceRules {
  double stealth_scale = 1;
  double day_factor = 1;
  double scout_factor = 1;
  double most = 1;
};

struct LootRules {
  int luck_per_roll = 1;
  int haul_scale = 1;
};

constexpr int minutes_per_day = 24 * 60;

/// Game time. Minutes are counted from midnight.
struct Calendar {
  Millis minute{1};
  int first_minute = 0;  ///< When a new ledger's clock starts.
  int dawn = 0;
  int dusk = 0;
};

struct HideoutRules {
  std::int64_t store_capacity = 0;
  int max_raccoons = 0;  ///< The captured count too, so that a rescue always fits.
  int max_in_crew = 0;
  std::vector<Raccoon> starters;
};

struct Destination {
  std::string target_id;
  std::string name;
  Difficulty difficulty = Difficulty::easy;
  bool rescue = false;
  double distance_m = 0;
  std::vector<std::array<float, 3>> route;  ///< For clients to draw; the rules use only the distance.
};

struct Drop {
  std::string item;
  int least = 1;
  int most = 1;
};

/// Things to pick from, each with its weight.
template <class T>
struct Pool {
  std::vector<T> entries;
  std::vector<double> weights;
};

struct Target {
  Destination destination;
  double base_chance = 0;
  double total_work = 0;
  PerStat<double> weights;
  Pool<Threat> threats;
  Pool<Drop> drops;
  int rolls = 0;
};

/// A kind of encounter, at each difficulty.
using ThreatLevels = std::array<Threat, difficulty_names.size()>;

/// Positive amounts, by item.
using Loot = std::map<std::string, std::int64_t>;

struct Training {
  Stat stat = Stat::speed;
  int gain = 1;
  int up_to = max_stat;
};

struct ExtraCapacity {
  std::int64_t amount = 0;
};

struct LoadoutUnlock {
  std::string loadout_id;
};

/// A raccoon is a recruit, with no id yet.
using Goods = std::variant<Raccoon, Training, ExtraCapacity, LoadoutUnlock>;

/// Something that loot buys.
struct Offer {
  std::string id;
  std::string name;
  std::string description;
  Loot price;
  Loot price_step;    ///< Added to the price by each purchase that the hideout has made of it.
  int max_times = 0;  ///< For one hideout. 0: no limit.
  Goods goods;
};

/// All the numbers of the raid game. They come from content, already checked.
struct GameRules {
  Terms terms;
  ChanceRules chance;
  LootRules loot;
  Calendar calendar;
  HideoutRules hideout;
  std::vector<ThreatLevels> threats;
  std::vector<Target> targets;
  std::vector<Offer> offers;  ///< The content's own. `all_offers` adds the one that every game has.
};

Result<const Target*> find_target(const GameRules& game, std::string_view id);
Result<Threat> find_threat(const GameRules& game, std::string_view id, Difficulty difficulty);

int minute_of_day(const Calendar& calendar, Millis now);
bool is_daytime(const Calendar& calendar, Millis now);

}  // namespace packraid::raid
