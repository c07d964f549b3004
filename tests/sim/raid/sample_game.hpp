#pragma once

#include "sim/raid/game.hpp"

namespace packraid::testing {

inline raid::Raccoon raccoon(std::string name, int speed, int stealth, int strength, int cunning, int luck,
                             raid::Class kind = raid::Class::distractor) {
  return {.name = std::move(name), .kind = kind, .stats = {{speed, stealth, strength, cunning, luck}}};
}

/// A game in round numbers. Every target is 100 m away and is looted by Luck alone, so one raccoon with Speed
/// 4 and Luck 5 walks for 50 s and loots for 40 s. "shed" is always quiet, and "kennel" and "pound" never
/// are.
inline raid::GameRules sample_game() {
  using raid::Stat;
  raid::GameRules game{.terms = {0.5, Millis(120'000), {20, 1, 50, 2, 50, 0}},
                       .chance = {200, 2, 0.5, 1},
                       .loot = {10, 50},
                       .calendar = {Millis(1000), 6 * 60, 6 * 60, 20 * 60},
                       .hideout = {100, 12, 8}};
  for (const char* name : {"Ada", "Bo", "Cy", "Di", "Ed", "Flo"})
    game.hideout.starters.push_back(raccoon(name, 4, 3, 3, 3, 5));
  const raid::Threat dog{"dog", "Dog", {Stat::speed, Stat::strength}, 10, raid::Standing::dead};
  const raid::Threat warden{"warden", "Warden", {Stat::stealth, Stat::cunning}, 10, raid::Standing::captured};
  const auto add = [&](const char* id, double chance, raid::Pool<raid::Threat> threats, bool rescue = false) {
    game.targets.push_back(
        {.destination = {id, id, raid::Difficulty::easy, rescue, 100, {{0, 0, 0}, {100, 0, 0}}},
         .base_chance = chance,
         .total_work = 200,
         .weights = {{0, 0, 0, 0, 1}},
         .threats = std::move(threats),
         .drops = {{{"fish", 10, 10}}, {1}},
         .rolls = 3});
  };
  add("shed", 0, {});
  add("kennel", 1, {{dog}, {1}});
  add("pound", 1, {{warden}, {1}});
  add("jail", 0, {}, true);
  add("market", 0.25, {{dog, warden}, {3, 1}});
  game.targets.back().drops = {{{"fish", 2, 4}, {"gem", 1, 1}}, {4, 1}};
  return game;
}

}  // namespace packraid::testing
