#include <nlohmann/json.hpp>
#include <numeric>

#include "cli/levels/level_commands.hpp"
#include "content/files/files.hpp"
#include "content/levels/drawing.hpp"
#include "content/levels/level_file.hpp"
#include "content/levels/reach.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_islands_listed = 10;

struct Report {
  std::shared_ptr<const world::Level> level;
  std::vector<content::StrandedMarker> stranded;
  std::vector<std::string> warnings;
  std::span<const float> largest_islands_m2;
  std::size_t islands = 0;
  double walkable_m2 = 0;
  double reachable_m2 = 0;
};

Report report_on(const std::shared_ptr<const world::Level>& level, const content::Problems& problems) {
  const std::span<const float> islands = level->island_areas_m2(0);
  Report report{.level = level,
                .stranded = content::stranded_markers(level),
                .largest_islands_m2 = islands.first(std::min(islands.size(), max_islands_listed)),
                .islands = islands.size(),
                .walkable_m2 = std::accumulate(islands.begin(), islands.end(), 0.0),
                .reachable_m2 = islands[content::starting_island(*level, 0)]};
  for (const content::Problem& problem : problems.all())
    report.warnings.push_back(content::describe(problem));
  return report;
}

Json to_json(Vec3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }

void print_json(const Report& report) {
  const world::Level& level = *report.level;
  Json json{{"triangles", level.triangles().size()},
            {"walkable_area_m2", rounded(report.walkable_m2)},
            {"reachable_area_m2", rounded(report.reachable_m2)},
            {"islands", report.islands},
            {"cell_size_m", rounded(level.cell_size_m())},
            {"bounds", {{"min", to_json(level.bounds().min)}, {"max", to_json(level.bounds().max)}}},
            {"hash", fmt::format("{:016x}", level.hash())},
            {"unreachable_markers", report.stranded.size()},
            {"warnings", report.warnings}};
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    Json& list = json[std::string(content::marker_keys[kind])] = Json::array();
    for (const world::Marker& marker : level.markers().*world::marker_lists[kind]) {
      list.push_back({{"name", marker.name}, {"position", to_json(marker.position)}, {"reachable", true}});
    }
  }
  for (const auto& marker : report.stranded)
    json[std::string(content::marker_keys[marker.kind])][marker.index]["reachable"] = false;
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_text(const Report& report) {
  const world::Level& level = *report.level;
  const Vec3 size = level.bounds().max - level.bounds().min;
  fmt::print("level          {}: {} triangles, {:.1f} x {:.1f} m and {:.1f} m tall, in cells of {:.2f} m\n",
             in_quotes(level.name()), level.triangles().size(), size.x, size.z, size.y, level.cell_size_m());
  fmt::print("walkable       {:.0f} m², of which {:.0f} m² can be reached from the start\n",
             report.walkable_m2, report.reachable_m2);
  fmt::print("islands        {}:", report.islands);
  for (const float area : report.largest_islands_m2) fmt::print(" {:.0f}", area);
  fmt::print("{} m²\n", report.islands > max_islands_listed ? " ..." : "");
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    const std::vector<world::Marker>& markers = level.markers().*world::marker_lists[kind];
    if (markers.empty()) continue;
    const Vec3 first = markers.front().position;
    const auto stranded = std::ranges::count(report.stranded, kind, &content::StrandedMarker::kind);
    fmt::print("{:<15}{}, the first at {} {} {}{}\n", content::marker_keys[kind], markers.size(),
               rounded(first.x), rounded(first.y), rounded(first.z),
               stranded > 0 ? fmt::format("; {} cannot be reached", stranded) : "");
  }
  for (const std::string& warning : report.warnings) fmt::print("{}\n", warning);
}

}  // namespace

void add_level_check(const Command& level) {
  struct Arguments {
    LevelArguments level;
    std::string svg;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      level.subcommand("check", "Bake a level and report on it; exits 1 if a marker cannot be reached");
  arguments->level.add_to(command);
  command.option("--svg", arguments->svg, "Draw the level from above into this file");
  command.on_run([arguments]() -> Result<Exit> {
    content::Problems problems;
    const Report report = report_on(TRY(arguments->level.load(problems)), problems);
    if (!arguments->svg.empty())
      TRY(content::write_file(arguments->svg, content::svg_with_legend(*report.level)));
    (arguments->level.json ? print_json : print_text)(report);
    return report.stranded.empty() ? Exit::fine : Exit::check_failed;
  });
}

}  // namespace packraid::cli
