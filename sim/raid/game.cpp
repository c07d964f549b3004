#include "sim/raid/game.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::raid {

Result<const Target*> find_target(const GameRules& game, std::string_view id) {
  for (const Target& target : game.targets) {
    if (target.destination.target_id == id) return &target;
  }
  std::vector<std::string> known;
  known.reserve(game.targets.size());
  for (const Target& target : game.targets) known.push_back(target.destination.target_id);
  return fail("TARGET_NOT_FOUND", "there is no target {}{}", in_quotes(id), suggest(id, known));
}

Result<Threat> find_threat(const GameRules& game, std::string_view id, Difficulty difficulty) {
  std::vector<std::string> known;
  for (const ThreatLevels& levels : game.threats) {
    if (levels.front().id == id) return levels.at(static_cast<std::size_t>(difficulty));
    known.push_back(levels.front().id);
  }
  return fail("ENCOUNTER_NOT_FOUND", "there is no encounter {}{}", in_quotes(id), suggest(id, known));
}

int minute_of_day(const Calendar& calendar, Millis now) {
  return static_cast<int>((calendar.first_minute + now / calendar.minute) % minutes_per_day);
}

bool is_daytime(const Calendar& calendar, Millis now) {
  const int minute = minute_of_day(calendar, now);
  return minute >= calendar.dawn && minute < calendar.dusk;
}

}  // namespace packraid::raid
