#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/levels/report.hpp"
#include "content/files/files.hpp"
#include "content/levels/level_file.hpp"
#include "content/levels/storey_drawing.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_lines_listed = 10;

Json to_json(Vec3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }
std::string to_text(Vec3 point) {
  return fmt::format("{} {} {}", rounded(point.x), rounded(point.y), rounded(point.z));
}

std::size_t storey_number(const LevelReport& report, Vec3 point) {
  return content::storey_at(report.storeys, point.y) + 1;
}

Json link_counts(const AgentReport& agent) {
  return {{"drop", agent.links[0]}, {"leap", agent.links[1]}, {"ladder", agent.links[2]}};
}

void add_agents(const LevelReport& report, Json& json) {
  json["content"] = report.content.empty() ? Json() : Json(report.content);
  for (const AgentReport& agent : report.agents) {
    json["judged_for"].push_back(agent.name);
    json["agents"].push_back({{"name", agent.name},
                              {"radius_m", rounded(agent.size.radius_m)},
                              {"height_m", rounded(agent.size.height_m)},
                              {"climb_m", rounded(agent.size.climb_m)},
                              {"reachable_area_m2", rounded(agent.reachable_m2)},
                              {"floor_share", rounded(agent.share)},
                              {"spawns_shut_in", agent.spawns_shut_in},
                              {"links", link_counts(agent)}});
  }
  json["links"] = link_counts(report.agents.front());
}

void add_fixtures(const world::Level& level, Json& json) {
  json["cover"] = json["doors"] = json["ladders"] = json["level_links"] = Json::array();
  for (const world::Cover& piece : level.markers().cover)
    json["cover"].push_back({{"position", to_json(piece.position)}, {"size", to_json(piece.size)}});
  for (const world::Door& door : level.markers().doors)
    json["doors"].push_back(
        {{"name", door.name}, {"position", to_json(door.box.position)}, {"open", door.open}});
  for (const auto& [kind, from, to, both_ways, name] : level.links()) {
    if (kind == world::LinkKind::ladder) {
      json["ladders"].push_back({{"name", name}, {"foot", to_json(from)}, {"top", to_json(to)}});
    } else {
      json["level_links"].push_back({{"name", name},
                                     {"kind", name_of_link(kind)},
                                     {"from", to_json(from)},
                                     {"to", to_json(to)},
                                     {"both_ways", both_ways}});
    }
  }
}

void add_findings(const LevelReport& report, Json& json) {
  json["storeys"] = json["perches"] = json["traps"] = Json::array();
  for (const content::Storey& storey : report.storeys) {
    json["storeys"].push_back({{"floor_m", rounded(storey.floor_m)},
                               {"low_m", rounded(storey.low_m)},
                               {"high_m", rounded(storey.high_m)},
                               {"area_m2", rounded(storey.area_m2)}});
  }
  for (const content::Perch& perch : report.perches) {
    json["perches"].push_back({{"position", to_json(perch.position)},
                               {"area_m2", rounded(perch.area_m2)},
                               {"kind", name_of(perch.kind)},
                               {"storey", storey_number(report, perch.position)},
                               {"unreachable_by", perch.unreachable_by},
                               {"shot_by", perch.shot_by}});
  }
  for (const content::Trap& trap : report.traps)
    json["traps"].push_back({{"position", to_json(trap.position)}, {"area_m2", rounded(trap.area_m2)}});
}

void print_json(const LevelReport& report) {
  const world::Level& level = *report.level;
  Json json{{"triangles", level.triangles().size()},
            {"walkable_area_m2", rounded(report.walkable_m2)},
            {"reachable_area_m2", rounded(report.reachable_m2)},
            {"islands", level.island_areas_m2(0).size()},
            {"cell_size_m", rounded(level.cell_size_m())},
            {"bounds", {{"min", to_json(level.bounds().min)}, {"max", to_json(level.bounds().max)}}},
            {"hash", fmt::format("{:016x}", level.hash())},
            {"unreachable_markers", report.stranded.size()},
            {"warnings", report.warnings}};
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    Json& list = json[std::string(content::marker_keys[kind])] = Json::array();
    for (const world::Marker& marker : level.markers().*world::marker_lists[kind]) {
      list.push_back({{"name", marker.name},
                      {"position", to_json(marker.position)},
                      {"reachable", true},
                      {"storey", storey_number(report, marker.position)}});
    }
  }
  for (const auto& marker : report.stranded)
    json[std::string(content::marker_keys[marker.kind])][marker.index]["reachable"] = false;
  add_agents(report, json);
  add_fixtures(level, json);
  add_findings(report, json);
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// A heading with the number of items, and a line for each of the first few.
template <class Items>
void print_list(std::string_view heading, const Items& items, std::size_t max_lines, auto line_of) {
  if (items.empty()) return;
  fmt::print("{:<15}{}\n", heading, items.size());
  for (std::size_t i = 0; i < std::min(items.size(), max_lines); ++i) fmt::print("  {}\n", line_of(items[i]));
  if (items.size() > max_lines) fmt::print("  and {} more, which --json lists\n", items.size() - max_lines);
}

std::string name_before(const std::string& name) { return name.empty() ? "" : in_quotes(name) + " "; }

std::string names_in_quotes(std::vector<std::string> names) {
  for (std::string& name : names) name = in_quotes(name);
  return fmt::format("{}", fmt::join(names, ", "));
}

void print_agents(const LevelReport& report) {
  const world::AgentSize& size = report.agents.front().size;
  if (report.content.empty()) {
    return fmt::print("judged for     one walker, of radius {} m, height {} m and climb {} m\n",
                      size.radius_m, size.height_m, size.climb_m);
  }
  const bool is_default = report.content == content::shipped("content");
  fmt::print("judged for     {}\n",
             is_default ? "the default game" : "the game in " + in_quotes(report.content));
  for (const AgentReport& agent : report.agents) {
    const bool is_player = &agent == &report.agents.front();
    fmt::print("  {:<12} reaches {:.0f}% of {} floor; links: {} drop, {} leap, {} ladder\n",
               is_player ? "players" : in_quotes(agent.name),
               100 * (is_player ? report.reachable_m2 / std::max(report.walkable_m2, 1e-6) : agent.share),
               is_player ? "all" : "the players'", agent.links[0], agent.links[1], agent.links[2]);
    if (agent.spawns_shut_in > 0) {
      fmt::print("  {:<12} is shut in at {} pack spawn(s) until someone opens a door\n", "",
                 agent.spawns_shut_in);
    }
  }
}

void print_findings(const LevelReport& report) {
  if (const auto& cover = report.level->markers().cover; !cover.empty())
    fmt::print("cover          {}, the first at {}\n", cover.size(), to_text(cover.front().position));
  print_list("doors", report.level->markers().doors, max_lines_listed, [](const world::Door& door) {
    return fmt::format("{}at {}, {}", name_before(door.name), to_text(door.box.position),
                       door.open ? "open" : "shut");
  });
  print_list("level's links", report.level->links(), max_lines_listed, [](const world::Link& link) {
    return fmt::format("{} {}from {} to {}", name_of_link(link.kind), name_before(link.name),
                       to_text(link.from), to_text(link.to));
  });
  print_list("storeys", report.storeys, content::max_storeys, [&](const content::Storey& storey) {
    return fmt::format("{}: at y = {} ({} to {}), {:.0f} m²", &storey - report.storeys.data() + 1,
                       rounded(storey.floor_m), rounded(storey.low_m), rounded(storey.high_m),
                       storey.area_m2);
  });
  if (report.perches.empty() && !report.content.empty()) fmt::print("perches        0\n");
  print_list("perches", report.perches, max_lines_listed, [](const content::Perch& perch) {
    constexpr std::array places = {"", " on cover", " in a crawl space"};
    return fmt::format(
        "{:.1f} m²{} at {}: closed to {}; {}", perch.area_m2, places[static_cast<std::size_t>(perch.kind)],
        to_text(perch.position),
        perch.unreachable_by.empty() ? "no type" : names_in_quotes(perch.unreachable_by),
        perch.shot_by.empty() ? "no type has a shot" : "shot at by " + names_in_quotes(perch.shot_by));
  });
}

void print_text(const LevelReport& report) {
  const world::Level& level = *report.level;
  const Vec3 size = level.bounds().max - level.bounds().min;
  const std::span<const float> islands = level.island_areas_m2(0);
  fmt::print("level          {}: {} triangles, {:.1f} x {:.1f} m and {:.1f} m tall, in cells of {:.2f} m\n",
             in_quotes(level.name()), level.triangles().size(), size.x, size.z, size.y, level.cell_size_m());
  fmt::print("walkable       {:.0f} m², of which {:.0f} m² can be reached from the start\n",
             report.walkable_m2, report.reachable_m2);
  fmt::print("islands        {}:", islands.size());
  for (const float area : islands.first(std::min(islands.size(), max_lines_listed)))
    fmt::print(" {:.0f}", area);
  fmt::print("{} m²\n", islands.size() > max_lines_listed ? " ..." : "");
  for (std::size_t kind = 0; kind < world::marker_lists.size(); ++kind) {
    const std::vector<world::Marker>& markers = level.markers().*world::marker_lists[kind];
    if (markers.empty()) continue;
    const auto stranded = std::ranges::count(report.stranded, kind, &content::StrandedMarker::kind);
    fmt::print("{:<15}{}, the first at {}{}\n", content::marker_keys[kind], markers.size(),
               to_text(markers.front().position),
               stranded > 0 ? fmt::format("; {} cannot be reached", stranded) : "");
  }
  print_agents(report);
  print_findings(report);
  for (const std::string& warning : report.warnings) fmt::print("{}\n", warning);
}

std::string picture_of(const LevelReport& report) {
  content::Findings findings;
  for (const content::Perch& perch : report.perches) findings.perches.push_back(perch.position);
  for (const content::Trap& trap : report.traps) findings.traps.push_back(trap.position);
  return content::draw_storeys(*report.level, report.storeys, findings);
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
  command.option("--svg", arguments->svg, "Draw each storey from above into this file");
  command.on_run([arguments]() -> Result<Exit> {
    const LevelArguments& given = arguments->level;
    JudgedLevel judged = TRY(given.load(!given.asks_for_walker() || given.names_content()));
    // A map of places is a city, whose routes are walked.
    if (judged.rules && judged.level->markers().player_spawns.empty()) judged = TRY(given.load(false));
    const LevelReport report = report_on(judged);
    if (!arguments->svg.empty()) TRY(content::write_file(arguments->svg, picture_of(report)));
    (given.json ? print_json : print_text)(report);
    return report.stranded.empty() ? Exit::fine : Exit::check_failed;
  });
}

}  // namespace packraid::cli
