#include "cli/levels/level_commands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "cli/commands.hpp"
#include "content/files/files.hpp"
#include "content/levels/load.hpp"
#include "content/sessions/load.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {

void LevelArguments::add_to(const Command& command) {
  command.option("mesh", path_, "A mesh (OBJ, glTF, GLB or FBX), or a level's TOML file").required();
  command.option("--scale", scale_, "Multiplies the mesh's coordinates: 0.01 for centimetres")
      .range(content::smallest_scale, content::largest_scale);
  command.option("--up", up_, "The axis that is up in the mesh").one_of({"y", "z"});
  command.flag("--flip-winding", flip_winding_, "Turn every face over");
  command.option("--start", start_, "X,Y,Z: where play starts, if the level has no player spawns");
  command.option("--content", content_,
                 "The game whose players and enemies are meant. Default: the shipped one");
  walker_options_ = {
      command.option("--radius", radius_m_, "The radius of one plain walker, in place of a game")
          .range(0.01, 5),
      command.option("--height", height_m_, "That walker's height in metres").range(0.1, 12),
      command.option("--climb", climb_m_, "The highest step that it takes, in metres").range(0, 5)};
  command.flag("--json", json, "Print JSON");
}

bool LevelArguments::asks_for_walker() const { return std::ranges::any_of(walker_options_, &Option::given); }

Result<JudgedLevel> LevelArguments::load(bool for_game) const {
  content::LevelOverrides overrides{.flip_winding = flip_winding_};
  if (scale_ > 0) overrides.scale = scale_;
  if (!up_.empty()) overrides.up = up_ == "z" ? content::UpAxis::z : content::UpAxis::y;
  if (!start_.empty()) overrides.start = TRY(parse_point(start_));
  JudgedLevel judged{.content = names_content() ? content_ : content::shipped("content").string()};
  std::vector<world::AgentSize> agents{
      {static_cast<float>(radius_m_), static_cast<float>(height_m_), static_cast<float>(climb_m_)}};
  if (for_game) {
    if (asks_for_walker()) {
      return fail(
          "BAD_CALL",
          "--radius, --height and --climb describe a plain walker, so they cannot go with --content or --as");
    }
    content::Problems of_game;
    judged.rules = content::load_session_content(judged.content, of_game).rules;
    TRY(of_game.status());
    agents = session::agent_sizes(*judged.rules);
  }
  content::Problems problems;
  judged.level = content::load_level(path_, agents, problems, overrides);
  TRY(problems.status("BAD_LEVEL"));
  for (const content::Problem& problem : problems.all())
    judged.warnings.push_back(content::describe(problem));
  return judged;
}

Result<Vec3> parse_point(std::string_view text) {
  std::istringstream in{std::string(text)};
  Vec3 point{};
  char first = 0;
  char second = 0;
  if (std::string rest; in >> point.x >> first >> point.y >> second >> point.z && first == ',' &&
                        second == ',' && !(in >> rest))
    return point;
  return fail("BAD_CALL", "--start is {}; expected three numbers with commas between: X,Y,Z",
              in_quotes(text));
}

std::string_view name_of_link(world::LinkKind kind) {
  constexpr std::array names = {"drop", "leap", "ladder"};
  return names[static_cast<std::size_t>(kind)];
}

double rounded(double metres) { return std::round(metres * 100) / 100 + 0.0; }

void add_level_commands(const Command& program) {
  const Command level = program.subcommand("level", "Check a level and measure routes on it");
  add_level_check(level);
  add_level_path(level);
}

}  // namespace packraid::cli
