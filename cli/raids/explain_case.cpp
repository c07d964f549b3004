#include "cli/raids/explain_case.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "content/raids/limits.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::cli {
namespace {

namespace limits = content::raid_limits;
using content::Range;
using Json = nlohmann::json;

constexpr Range span_ms{0, 1e12};

/// A JSON value and the path to it. Like content's tables, it records the first problem and reads on.
class Value {
 public:
  Value(const Json* value, std::string path, std::optional<Error>& problem)
      : value_(value != nullptr && value->is_null() ? nullptr : value),
        path_(std::move(path)),
        problem_(problem) {}

  bool given() const { return value_ != nullptr; }

  void error(const std::string& message) const {
    if (!problem_) problem_ = fail("BAD_CASE", "{}: {}", path_.empty() ? "the case" : path_, message);
  }

  Value operator[](const std::string& key) const {
    const Json* found = nullptr;
    if (given() && value_->is_object()) {
      for (const auto& item : value_->items()) {
        if (lower_case(item.key()) == key) found = &item.value();
      }
    }
    return {found, path_.empty() ? key : path_ + '.' + key, problem_};
  }

  /// Must be an object with no other keys.
  const Value& with_keys(const std::vector<std::string>& known) const {
    if (!is(&Json::is_object, "an object")) return *this;
    for (const auto& item : value_->items()) {
      if (std::ranges::find(known, lower_case(item.key())) != known.end()) continue;
      error(fmt::format("unknown key {}{}", in_quotes(item.key()), suggest(item.key(), known)));
    }
    return *this;
  }

  std::vector<Value> items() const {
    std::vector<Value> items;
    if (!is(&Json::is_array, "a list")) return items;
    if (static_cast<double>(value_->size()) > limits::raccoons.high) {
      error(fmt::format("a list has at most {} entries", limits::raccoons.high));
      return items;
    }
    for (const Json& item : *value_)
      items.emplace_back(&item, fmt::format("{}[{}]", path_, items.size()), problem_);
    return items;
  }

  double number(Range range) const {
    const double number = is(&Json::is_number, "a number") ? value_->get<double>() : range.low;
    if (number < range.low || number > range.high)
      error(fmt::format("{} is outside {} to {}", number, range.low, range.high));
    return std::clamp(number, range.low, range.high);
  }

  int integer(Range range) const {
    if (number(range) != std::floor(number(range))) error("expected a whole number");
    return static_cast<int>(number(range));
  }

  Millis millis(Range range) const { return Millis(std::llround(number(range))); }
  bool flag() const { return is(&Json::is_boolean, "true or false") && value_->get<bool>(); }
  std::string text() const { return is(&Json::is_string, "text") ? value_->get<std::string>() : ""; }

  template <class Enum, class Names>
  Enum choice(const Names& names) const {
    const std::vector<std::string> known(names.begin(), names.end());
    const auto found = std::ranges::find(known, lower_case(text()));
    if (found != known.end()) return static_cast<Enum>(found - known.begin());
    error(fmt::format("{} is not known{}", in_quotes(text()), suggest(text(), known)));
    return Enum{};
  }

 private:
  bool is(bool (Json::*test)() const noexcept, const char* what) const {
    if (given() && (value_->*test)()) return true;
    error(given() ? fmt::format("expected {}, found {}", what, value_->type_name()) : "this key is required");
    return false;
  }

  const Json* value_;
  std::string path_;
  std::optional<Error>& problem_;
};

std::vector<raid::Raccoon> read_group(const Value& list) {
  std::vector<raid::Raccoon> group;
  for (const Value& item : list.items()) {
    item.with_keys({"name", "class", "speed", "stealth", "strength", "cunning", "luck"});
    raid::Raccoon& raccoon = group.emplace_back();
    raccoon.name = item["name"].text();
    raccoon.kind = item["class"].choice<raid::Class>(raid::class_names);
    for (const raid::Stat stat : raid::all_stats)
      raccoon.stats[stat] = item[name_of(stat)].integer(limits::stat);
    if (const Status fit = raid::check_raccoon(raccoon); !fit) item.error(fit.error().message);
  }
  if (group.empty()) list.error("name at least one raccoon");
  return group;
}

raid::Target read_target(const Value& value) {
  value.with_keys({"base_chance", "total_work", "difficulty", "weights"});
  raid::Target target;
  target.base_chance = value["base_chance"].number(limits::chance);
  target.total_work = value["total_work"].number(limits::total_work);
  target.destination.difficulty = value["difficulty"].choice<raid::Difficulty>(raid::difficulty_names);
  const Value weights = value["weights"].with_keys({raid::stat_names.begin(), raid::stat_names.end()});
  double sum = 0;
  for (const raid::Stat stat : raid::all_stats) {
    if (weights[name_of(stat)].given()) sum += target.weights[stat] = weights[name_of(stat)].number({0, 1});
  }
  if (std::abs(sum - 1) > limits::weight_sum_error)
    weights.error(fmt::format("the weights add up to {:g}, not 1", sum));
  return target;
}

raid::Script read_script(const Value& root, const raid::GameRules& game, raid::Difficulty difficulty) {
  raid::Script script{read_group(root["crew"]), root["daytime"].given() && root["daytime"].flag()};
  if (root["encounter"].given()) {
    const Result<raid::Threat> threat = find_threat(game, lower_case(root["encounter"].text()), difficulty);
    if (threat) {
      script.threat = *threat;
    } else {
      root["encounter"].error(threat.error().message);
    }
  }
  for (const Value& wave : root["backup"].given() ? root["backup"].items() : std::vector<Value>()) {
    wave.with_keys({"after_ms", "crew"});
    script.backup.push_back({wave["after_ms"].millis(span_ms), read_group(wave["crew"])});
  }
  if (root["confirm_after_ms"].given()) script.confirm_after = root["confirm_after_ms"].millis(span_ms);
  return script;
}

}  // namespace

Result<Case> read_case(const Json& json, const raid::GameRules& game) {
  std::optional<Error> problem;
  const Value root(&json, "", problem);
  root.with_keys({"about", "distance_m", "speed_scale", "daytime", "backup_window_ms", "target", "crew",
                  "encounter", "backup", "confirm_after_ms"});

  Case read{game.terms, read_target(root["target"])};
  read.target.destination.distance_m = root["distance_m"].number(limits::distance_m);
  if (root["speed_scale"].given()) read.terms.speed_scale = root["speed_scale"].number(limits::speed_scale);
  if (root["backup_window_ms"].given()) {
    read.terms.backup_window = root["backup_window_ms"].millis({1, limits::backup_window_s.high * 1000});
  }
  read.script = read_script(root, game, read.target.destination.difficulty);
  if (problem) return *problem;
  return read;
}

}  // namespace packraid::cli
