#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "sim/session/rules.hpp"
#include "sim/world/level.hpp"

namespace packraid::cli {

/// A level, baked for a game's players and enemies or for one plain walker.
struct JudgedLevel {
  std::shared_ptr<const world::Level> level;
  std::optional<session::Rules> rules;  ///< None for a walker.
  std::string content;
  std::vector<std::string> warnings;
};

/// What `level check` and `level path` are both told: the level, how to read it, and who walks on it.
class LevelArguments {
 public:
  void add_to(const Command& command);
  bool asks_for_walker() const;
  bool names_content() const { return !content_.empty(); }
  Result<JudgedLevel> load(bool for_game) const;

  bool json = false;

 private:
  std::string path_;
  double scale_ = 0;
  std::string up_;
  bool flip_winding_ = false;
  std::string start_;
  std::string content_;
  double radius_m_ = 0.4;
  double height_m_ = 1.8;
  double climb_m_ = 0.5;
  std::vector<Option> walker_options_;
};

void add_level_check(const Command& level);
void add_level_path(const Command& level);

/// The value of `--start`: "X,Y,Z".
Result<Vec3> parse_point(std::string_view text);

std::string_view name_of_link(world::LinkKind kind);

/// To the centimetre, so that JSON does not show a float's noise.
double rounded(double metres);

}  // namespace packraid::cli
