#include "content/raids/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/raids/limits.hpp"
#include "sim/raid/raid.hpp"

namespace packraid::content {

using raid::Tier;

void warn_of_inverted_tiers(const Table& casualties, const raid::GameRules& game, int milder_rout_up_to) {
  const raid::CasualtyRules& rules = game.terms.casualties;
  const auto compare = [&](Tier milder, Tier worse, const char* remedy, int first) {
    for (int on_site = first; on_site <= game.hideout.max_raccoons; ++on_site) {
      const int mild_cost = casualty_count(milder, on_site, rules);
      const int worse_cost = casualty_count(worse, on_site, rules);
      if (worse_cost >= mild_cost) continue;
      casualties.warn(
          name_of(worse),
          fmt::format(
              "the tiers are inverted: with {} on site, {} costs {} but {} costs {}; {} = {} would mend it",
              on_site, name_of(worse), worse_cost, name_of(milder), mild_cost, remedy,
              casualty_count(milder, game.hideout.max_raccoons, rules)));
      return;
    }
  };
  compare(Tier::light, Tier::heavy, "count", 1);
  compare(Tier::heavy, Tier::rout, "at_least", milder_rout_up_to + 1);
}

void warn_of_unusual_window(const Table& backup, const raid::GameRules& game) {
  constexpr Range designed = raid_limits::designed_backup_window_s;
  const double window = to_seconds(game.terms.backup_window);
  if (window >= designed.low && window <= designed.high) return;
  backup.warn("window_s", fmt::format("{:g} s is outside the {:g} to {:g} s that the game is designed for",
                                      window, designed.low, designed.high));
}

void warn_of_foregone_checks(const Table& thresholds, const raid::ThreatLevels& levels,
                             const raid::GameRules& game, bool harder_than_starters) {
  const std::vector<raid::Raccoon>& starters = game.hideout.starters;
  const auto [first, second] = levels.front().stats;
  int weakest_starter = raid::max_stat;
  for (const raid::Raccoon& starter : starters) {
    weakest_starter = std::min(weakest_starter, std::max(starter.stats[first], starter.stats[second]));
  }
  const int all_starters = std::max(sum_of(first, starters), sum_of(second, starters));

  for (std::size_t level = 0; level < levels.size(); ++level) {
    const int threshold = levels[level].threshold;
    const auto warn = [&](const std::string& message) {
      thresholds.warn(raid::difficulty_names.at(level), message);
    };
    if (threshold <= raid::min_stat) {
      warn("this encounter cannot be failed by any crew");
    } else if (threshold <= weakest_starter) {
      warn(fmt::format(
          "this encounter cannot be failed by the starter roster: its weakest raccoon has {} alone",
          weakest_starter));
    } else if (threshold > game.hideout.max_raccoons * raid::max_stat) {
      warn("this encounter cannot be passed, even by a full roster with the highest stats");
    } else if (threshold > all_starters && !harder_than_starters) {
      warn(
          fmt::format("this encounter cannot be passed by the starter roster: all of it together has {}; set "
                      "harder_than_starters = true if that is meant",
                      all_starters));
    }
  }
}

void warn_of_hopeless_backup(const Table& table, const raid::Target& target, const raid::GameRules& game) {
  if (target.base_chance == 0) return;
  const auto time_of = [&](const raid::Raccoon& runner) {
    return raid::travel_time(target.destination.distance_m, {&runner, 1}, game.terms.speed_scale);
  };
  raid::Raccoon fastest_possible;
  fastest_possible.stats[raid::Stat::speed] = raid::max_stat;
  const Millis at_best = time_of(fastest_possible);
  const Millis of_starters = time_of(*std::ranges::min_element(game.hideout.starters, {}, time_of));
  if (of_starters <= game.terms.backup_window) return;

  const bool never = at_best > game.terms.backup_window;
  table.warn("place",
             fmt::format("backup {} in time: {} needs {:.1f} s for the {:.0f} m, and the window is {:g} s",
                         never ? "can never arrive" : "from the starter roster can never arrive",
                         never ? "even the highest Speed" : "its fastest raccoon",
                         to_seconds(never ? at_best : of_starters), target.destination.distance_m,
                         to_seconds(game.terms.backup_window)));
}

}  // namespace packraid::content
