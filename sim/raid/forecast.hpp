#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/raid/raid.hpp"

namespace packraid::raid {

struct PlannedWave {
  Millis after{};  ///< From the opening of the window.
  std::vector<Raccoon> raccoons;
};

/// A raid with nothing left to chance. Its raccoons need no ids.
struct Script {
  std::vector<Raccoon> crew;
  bool daytime = false;
  std::optional<Threat> threat;
  std::vector<PlannedWave> backup;
  std::optional<Millis> confirm_after;  ///< From the opening of the window.
};

/// Plays a script through the rules that the server runs, from time 0, and returns the completed raid. A wave
/// planned for after the resolution is never sent.
Result<Raid> rehearse(const GameRules& game, const Target& target, Script script);

/// What a crew can expect of a target, exactly, if the window runs out.
struct Forecast {
  double encounter_chance = 0;
  double failure_chance = 0;  ///< Of meeting a threat and failing its check.
  double abort_chance = 0;
  double killed = 0;
  double captured = 0;
  double loot = 0;
  double seconds = 0;

  double loot_per_minute() const { return seconds > 0 ? loot * 60 / seconds : 0; }
};

/// `backup`, if there is any, is sent as an encounter opens.
Result<Forecast> forecast(const GameRules& game, const Target& target, std::span<const Raccoon> crew,
                          bool daytime, std::span<const Raccoon> backup = {});

}  // namespace packraid::raid
