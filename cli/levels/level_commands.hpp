#pragma once

#include <memory>
#include <string>

#include "cli/command.hpp"
#include "content/files/problems.hpp"
#include "sim/world/level.hpp"

namespace packraid::cli {

/// What `level check` and `level path` are both told: the level, how to read it, and who walks on it.
class LevelArguments {
 public:
  void add_to(const Command& command);
  Result<std::shared_ptr<const world::Level>> load(content::Problems& problems) const;

  bool json = false;

 private:
  std::string path_;
  double scale_ = 0;
  std::string up_;
  bool flip_winding_ = false;
  double radius_m_ = 0.4;
  double height_m_ = 1.8;
  double climb_m_ = 0.5;
};

void add_level_check(const Command& level);
void add_level_path(const Command& level);

/// To the centimetre, so that JSON does not show a float's noise.
double rounded(double metres);

}  // namespace packraid::cli
