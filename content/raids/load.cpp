#include "content/raids/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "content/raids/city_routes.hpp"
#include "content/raids/fields.hpp"
#include "content/raids/limits.hpp"
#include "content/raids/offers.hpp"
#include "content/raids/warnings.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

namespace limits = raid_limits;
using raid_fields::list_of;
using raid_fields::read_ids;
using raid_fields::read_name;

constexpr std::size_t max_targets = 200;
constexpr std::size_t max_drops = 64;
constexpr Range percent{0, 100};
constexpr Range casualty_range{0, limits::raccoons.high};
constexpr Range pool_weight{0, 1e9};
constexpr Range drop_amount{1, 100'000};

/// "HH:MM", as minutes from midnight.
int read_time_of_day(const Table& table, std::string_view key) {
  const std::string text = table.text(key);
  int hour = -1;
  int minute = -1;
  const char* end = text.data() + text.size();
  const char* colon = std::from_chars(text.data(), end, hour).ptr;
  const bool well_formed =
      end - colon == 3 && *colon == ':' && std::from_chars(colon + 1, end, minute).ptr == end;
  if (well_formed && hour >= 0 && minute >= 0 && minute < 60 && (hour < 24 || text == "24:00"))
    return hour * 60 + minute;
  if (table.is_text(key))
    table.error(key, fmt::format("{} is not a time from \"00:00\" to \"24:00\"", in_quotes(text)));
  return 0;
}

void read_rules(const Table& root, raid::GameRules& game, const Problems& problems) {
  game.terms.speed_scale = root.table("travel").number("speed_scale", limits::speed_scale);
  const Table backup = root.table("backup");
  game.terms.backup_window = from_seconds<Millis>(backup.number("window_s", limits::backup_window_s));
  game.terms.max_waves = backup.integer("most_waves", limits::raccoons, game.terms.max_waves);
  game.terms.max_live_attempts =
      backup.integer("most_live_attempts", limits::live_attempts, game.terms.max_live_attempts);

  const Table chance = root.table("chance");
  game.chance = {chance.number("stealth_scale", {1, 1e6}), chance.number("day_factor", {0, 100}),
                 chance.number("scout_factor", {0, 100}), chance.number("most", limits::chance)};
  const Table loot = root.table("loot");
  game.loot = {loot.integer("luck_per_roll", {1, 1e6}), loot.integer("haul_scale", {1, 1e6})};

  // Numbers are compared with each other only if each was read, so that one mistake makes one error.
  int errors = problems.error_count();
  const Table clock = root.table("clock");
  game.calendar = {from_seconds<Millis>(clock.number("minute_s", {0.001, 3600})),
                   read_time_of_day(clock, "start"), read_time_of_day(clock, "dawn"),
                   read_time_of_day(clock, "dusk")};
  if (problems.error_count() == errors && game.calendar.dusk < game.calendar.dawn)
    clock.error("dusk", "dusk comes before dawn");

  errors = problems.error_count();
  const Table light = root.table("casualties").table("light");
  const Table heavy = root.table("casualties").table("heavy");
  const Table rout = root.table("casualties").table("rout");
  const raid::CasualtyRules& tiers = game.terms.casualties = {
      light.integer("shortfall_percent", percent), light.integer("count", casualty_range),
      heavy.integer("shortfall_percent", percent), heavy.integer("count", casualty_range),
      rout.integer("percent_on_site", percent),    rout.integer("at_least", casualty_range, 0)};
  if (problems.error_count() == errors && tiers.heavy_up_to_percent <= tiers.light_up_to_percent) {
    heavy.warn("shortfall_percent",
               "the tiers are inverted: this is not above light's, so no failure is ever heavy");
  }
}

raid::HideoutRules read_hideout(const Table& root) {
  const Table hideout = root.table("hideout");
  hideout.text("exit");
  raid::HideoutRules rules{hideout.integer("store_capacity", {0, 2e9}),
                           hideout.integer("most_raccoons", limits::raccoons, 64),
                           hideout.integer("most_in_crew", limits::raccoons, 16)};
  for (const Table& table : root.tables("starters"))
    rules.starters.push_back(raid_fields::read_raccoon(table));
  if (rules.starters.empty()) root.error("starters", "a new hideout needs at least one raccoon");
  if (std::ssize(rules.starters) > rules.max_raccoons) {
    hideout.error("most_raccoons", fmt::format("it is less than the {} starters", rules.starters.size()));
  }
  return rules;
}

bool is_harder_than_starters(const Table& threat) { return threat.flag("harder_than_starters", false); }

raid::ThreatLevels read_threat(const Table& table, const std::string& id, const Problems& problems) {
  raid::Threat threat{id, read_name(table, "name", id)};
  const int errors = problems.error_count();
  const std::vector<std::size_t> stats = table.choices("stats", list_of(raid::stat_names));
  if (stats.size() == 2 && stats[0] != stats[1]) {
    threat.stats = {raid::all_stats.at(stats[0]), raid::all_stats.at(stats[1])};
  } else if (problems.error_count() == errors) {
    table.error("stats", "name two different stats");
  }
  threat.fate = table.choice("casualties", {"killed", "captured"}) == 0 ? raid::Standing::dead
                                                                        : raid::Standing::captured;
  is_harder_than_starters(table);  // Only a warning needs it, but an unread key would be an error.

  raid::ThreatLevels levels;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    threat.threshold = table.table("thresholds").integer(raid::difficulty_names.at(level), {1, 1e6});
    levels[level] = threat;
  }
  return levels;
}

raid::PerStat<double> read_weights(const Table& target, const Problems& problems) {
  const int errors = problems.error_count();
  const Table table = target.table("weights");
  raid::PerStat<double> weights;
  for (const raid::Stat stat : raid::all_stats) weights[stat] = table.number(name_of(stat), {0, 1}, 0);
  const double sum = std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
  if (problems.error_count() == errors && std::abs(sum - 1) > limits::weight_sum_error) {
    target.error("weights", fmt::format("the weights add up to {:g}, not 1", sum));
  }
  return weights;
}

/// An entry with no weight can never be picked, so it is left out.
template <class T>
void add_to(raid::Pool<T>& pool, T entry, double weight) {
  if (weight == 0) return;
  pool.entries.push_back(std::move(entry));
  pool.weights.push_back(weight);
}

raid::Pool<raid::Threat> read_threat_pool(const Table& target, raid::Difficulty difficulty,
                                          const raid::GameRules& game) {
  const Table table = target.table("encounters");
  raid::Pool<raid::Threat> pool;
  for (const std::string& id : table.keys()) {
    const Result<raid::Threat> threat = find_threat(game, id, difficulty);
    // With no encounters at all, the fault is in their file and has been reported there.
    if (!threat && !game.threats.empty()) table.error(id, threat.error().message);
    add_to(pool, threat ? *threat : raid::Threat{}, table.number(id, pool_weight));
  }
  return pool;
}

raid::Pool<raid::Drop> read_drops(const Table& target, const Problems& problems) {
  raid::Pool<raid::Drop> pool;
  for (const Table& table : target.tables("loot")) {
    const int errors = problems.error_count();
    raid::Drop drop{lower_case(read_name(table, "item")), table.integer("least", drop_amount)};
    drop.most = table.integer("most", drop_amount, drop.least);
    if (problems.error_count() == errors && drop.most < drop.least)
      table.error("most", "it is less than `least`");
    add_to(pool, std::move(drop), table.number("weight", pool_weight));
  }
  if (pool.entries.size() > max_drops)
    target.error("loot", fmt::format("a target has at most {} kinds of loot", max_drops));
  return pool;
}

raid::Target read_target(const Table& table, const std::string& id, const raid::GameRules& game,
                         const Problems& problems) {
  const int errors = problems.error_count();
  table.text("place", id);
  const auto difficulty =
      static_cast<raid::Difficulty>(table.choice("difficulty", list_of(raid::difficulty_names)));
  raid::Target target{
      .destination = {id, read_name(table, "name", id), difficulty, table.flag("rescue", false)},
      .base_chance = table.number("base_chance", limits::chance),
      .total_work = table.number("total_work", limits::total_work),
      .weights = read_weights(table, problems),
      .threats = read_threat_pool(table, difficulty, game),
      .drops = read_drops(table, problems),
      .rolls = table.integer("rolls", {0, 1000})};
  if (problems.error_count() > errors) return target;
  if (target.base_chance > 0 && target.threats.entries.empty()) {
    table.error("encounters", "base_chance is above 0, so at least one encounter needs a weight");
  }
  if (target.rolls > 0 && target.drops.entries.empty())
    table.error("loot", "rolls is above 0, so at least one item needs a weight");
  return target;
}

/// The files of the raid game.
class RaidFiles {
 public:
  RaidFiles(const std::filesystem::path& folder, Problems& problems)
      : folder_(folder),
        problems_(problems),
        errors_before_(problems.error_count()),
        rules_(folder / "raids" / "rules.toml", problems),
        hideout_(folder / "raids" / "hideout.toml", problems),
        encounters_(folder / "raids" / "encounters.toml", problems),
        targets_(folder / "raids" / "targets.toml", problems) {}

  raid::GameRules read(const std::optional<std::filesystem::path>& city) const {
    raid::GameRules game;
    if (!versions_are_known()) return game;
    read_rules(rules_.root(), game, problems_);
    const int search_nodes = rules_.root().table("travel").integer(
        "search_nodes", {16, world::max_search_nodes}, world::max_search_nodes);
    const int milder_rout_up_to =
        rules_.root().table("casualties").table("rout").integer("milder_up_to_on_site", casualty_range, 0);
    game.hideout = read_hideout(hideout_.root());
    for (const std::string& id : read_ids(threats()))
      game.threats.push_back(read_threat(threats().table(id), id, problems_));
    if (game.threats.empty())
      encounters_.root().error("encounters", "the game needs at least one kind of encounter");
    for (const std::string& id : read_ids(targets()))
      game.targets.push_back(read_target(targets().table(id), id, game, problems_));
    const bool sensible_count = !game.targets.empty() && game.targets.size() <= max_targets;
    if (!sensible_count)
      targets_.root().error("targets", fmt::format("there are {} targets; the game needs 1 to {}",
                                                   game.targets.size(), max_targets));
    for (const TomlFile* file : all()) file->report_unknown_keys();
    game.offers = load_offers(folder_, game.hideout, problems_);

    if (city && sensible_count) measure_routes(*city, search_nodes, game);
    if (problems_.error_count() == errors_before_) warn(game, milder_rout_up_to);
    return game;
  }

 private:
  std::array<const TomlFile*, 4> all() const { return {&rules_, &hideout_, &encounters_, &targets_}; }
  Table threats() const { return encounters_.root().table("encounters"); }
  Table targets() const { return targets_.root().table("targets"); }

  bool versions_are_known() const {
    bool known = true;
    for (const TomlFile* file : all()) known &= raid_fields::read_version(file->root());
    return known;
  }

  void measure_routes(const std::filesystem::path& city, int search_nodes, raid::GameRules& game) const {
    const std::optional<CityRoutes> routes =
        CityRoutes::load(city, hideout_.root().table("hideout"), search_nodes, problems_);
    if (!routes) return;
    for (raid::Target& target : game.targets)
      routes->measure(targets().table(target.destination.target_id), target.destination);
  }

  void warn(const raid::GameRules& game, int milder_rout_up_to) const {
    warn_of_inverted_tiers(rules_.root().table("casualties"), game, milder_rout_up_to);
    warn_of_unusual_window(rules_.root().table("backup"), game);
    for (const raid::ThreatLevels& levels : game.threats) {
      const Table threat = threats().table(levels.front().id);
      warn_of_foregone_checks(threat.table("thresholds"), levels, game, is_harder_than_starters(threat));
    }
    for (const raid::Target& target : game.targets)
      warn_of_hopeless_backup(targets().table(target.destination.target_id), target, game);
  }

  std::filesystem::path folder_;
  Problems& problems_;
  int errors_before_;
  TomlFile rules_;
  TomlFile hideout_;
  TomlFile encounters_;
  TomlFile targets_;
};

}  // namespace

raid::GameRules load_raid_game(const std::filesystem::path& folder, Problems& problems) {
  return RaidFiles(folder, problems).read(folder / "city" / "city.toml");
}

raid::GameRules load_raid_rules(const std::filesystem::path& folder, Problems& problems) {
  return RaidFiles(folder, problems).read(std::nullopt);
}

}  // namespace packraid::content
