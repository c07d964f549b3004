#include "cli/levels/level_commands.hpp"

#include <cmath>

#include "cli/commands.hpp"
#include "content/levels/load.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {

void LevelArguments::add_to(const Command& command) {
  command.option("mesh", path_, "A mesh (OBJ, glTF, GLB or FBX), or a level's TOML file").required();
  command.option("--scale", scale_, "Multiplies the mesh's coordinates: 0.01 for centimetres")
      .range(content::smallest_scale, content::largest_scale);
  command.option("--up", up_, "The axis that is up in the mesh").one_of({"y", "z"});
  command.flag("--flip-winding", flip_winding_, "Turn every face over");
  command.option("--radius", radius_m_, "The agent's radius in metres").range(0.01, 5);
  command.option("--height", height_m_, "The agent's height in metres").range(0.1, 12);
  command.option("--climb", climb_m_, "The highest step that the agent takes, in metres").range(0, 5);
  command.flag("--json", json, "Print JSON");
}

Result<std::shared_ptr<const world::Level>> LevelArguments::load(content::Problems& problems) const {
  content::LevelOverrides overrides{.flip_winding = flip_winding_};
  if (scale_ > 0) overrides.scale = scale_;
  if (!up_.empty()) overrides.up = up_ == "z" ? content::UpAxis::z : content::UpAxis::y;
  const world::AgentSize agent{static_cast<float>(radius_m_), static_cast<float>(height_m_),
                               static_cast<float>(climb_m_)};
  auto level = content::load_level(path_, {&agent, 1}, problems, overrides);
  TRY(problems.status("BAD_LEVEL"));
  return level;
}

double rounded(double metres) { return std::round(metres * 100) / 100 + 0.0; }

void add_level_commands(const Command& program) {
  const Command level = program.subcommand("level", "Check a level and measure routes on it");
  add_level_check(level);
  add_level_path(level);
}

}  // namespace packraid::cli
