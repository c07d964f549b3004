#pragma once

#include <string>
#include <string_view>

#include "content/sessions/load.hpp"

namespace packraid::content {

/// What a difficulty changes besides the keys of a setup.
struct DifficultyPercents {
  int reward = 100;
  int enemy_health = 100;
  int enemy_damage = 100;
};

/// A mission file that has been read with no error, at one of its difficulties.
struct MissionDraft {
  std::string_view text;
  std::string difficulty;
  int min_players = 1;
  int max_players = 1;
  DifficultyPercents percents;
};

/// The mission as one setup on `base`. It has no key that only missions have, so that a client of any release
/// makes the same game of it.
std::string mission_setup(const MissionDraft& mission, const SessionContent& base);

}  // namespace packraid::content
