#include "content/sessions/stages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/sessions/fields.hpp"
#include "content/sessions/script_folder.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_entry_scripts = 32;

std::optional<Vec3> optional_point(const Table& table, std::string_view key) {
  return table.has(key) ? std::optional(table.point(key)) : std::nullopt;
}

world::AreaMask read_areas(const Table& table) {
  if (!table.has("areas")) return world::all_areas;
  world::AreaMask areas = 0;
  for (const double area : table.numbers("areas", {0, 15})) {
    if (area != static_cast<int>(area))
      table.error("areas", fmt::format("expected a whole number, found {}", area));
    areas |= 1U << static_cast<unsigned>(area);
  }
  return areas;
}

/// The index of a name that another file defines. If that file is broken, any name passes.
std::size_t read_reference(const Table& table, std::string_view key, const std::vector<std::string>& names,
                           const SessionContent& content) {
  if (content.all_files_parsed || !names.empty()) return table.choice(key, names);
  table.text(key);
  return 0;
}

std::vector<session::MemberPlan> read_members(const Table& pack, const SessionContent& content) {
  std::vector<std::string> types;
  types.reserve(content.rules.enemies.size());
  for (const pack::EnemyType& type : content.rules.enemies) types.push_back(type.name);
  std::vector<session::MemberPlan> members;
  for (const Table& table : pack.tables("members")) {
    session::MemberPlan member{read_reference(table, "type", types, content), optional_point(table, "at")};
    if (const auto facing = optional_point(table, "facing")) member.facing = flat(*facing);
    if (member.facing == Vec2{}) table.error("facing", "this is no direction on the ground");
    Fields(table, false).read("scripted", member.scripted);
    member.areas = read_areas(table);
    const int count = table.integer("count", {1, session::max_members}, 1);
    if (count > 1 && member.position)
      table.error("count", "several cannot stand in one place; give the pack the `at`");
    if (members.size() <= session::max_members) members.insert(members.end(), count, member);
  }
  return members;
}

session::PackPlan read_pack(const Table& table, session::PackPlan pack, const SessionContent& content) {
  const Fields in{table, false};
  in.choose("orders", pack.orders,
            {{"hunt", pack::Orders::hunt}, {"patrol", pack::Orders::patrol}, {"guard", pack::Orders::guard}});
  if (table.has("spawn") || table.has("at")) {
    pack.spawn = table.text("spawn", "");
    pack.position = optional_point(table, "at");
    if (pack.position && !pack.spawn.empty()) table.error("at", "a pack has either `spawn` or `at`");
  }
  if (table.has("respawn")) in.read("respawn", pack.respawn.emplace());
  if (table.has("members")) pack.members = read_members(table, content);
  if (pack.members.empty() && !table.has("pack")) table.error("members", "a pack needs at least one member");
  return pack;
}

session::PackPlan read_stage_pack(const Table& table, const SessionContent& content) {
  session::PackPlan pack;
  if (table.has("pack")) {
    std::vector<std::string> names;
    names.reserve(content.packs.size());
    for (const auto& [name, known] : content.packs) names.push_back(name);
    const std::size_t index = read_reference(table, "pack", names, content);
    if (index < names.size()) pack = content.packs.at(names[index]);
  }
  pack.name = table.text("name", pack.name);
  return read_pack(table, std::move(pack), content);
}

session::StagePlan read_stage(const Table& table, const SessionContent& content, StagePlaces& places) {
  places = {table.place("level"), table.place("player_spawns"), table.place("goal"), table.place("core")};
  session::StagePlan stage{.level_name = table.text("level"),
                           .player_spawns = table.points("player_spawns"),
                           .core = optional_point(table, "core")};
  const Fields in{table, false};
  in.choose(
      "goal", stage.goal,
      {{"core", session::Goal::core}, {"cleared", session::Goal::cleared}, {"none", session::Goal::none}});
  in.read("reward", stage.reward, any_points);
  if (stage.player_spawns.size() > max_seats) {
    table.error("player_spawns", fmt::format("there are at most {} seats", max_seats));
  }
  std::size_t members = 0;
  for (const Table& written : table.tables("packs")) {
    session::PackPlan pack = read_stage_pack(written, content);
    places.packs.push_back(written.place());
    members += pack.members.size();
    if (members <= session::max_members) stage.packs.push_back(std::move(pack));
  }
  if (members > session::max_members || stage.packs.size() > session::max_packs) {
    table.error("packs", fmt::format("a stage has at most {} enemies in {} packs", session::max_members,
                                     session::max_packs));
  }
  return stage;
}

void read_entry_scripts(const Table& run, RunScripts& scripts) {
  if (!run.has("scripts")) return;
  scripts.place = run.place("scripts");
  scripts.entries.clear();
  const auto names = run.is_text("scripts") ? std::vector{run.text("scripts")} : run.texts("scripts");
  if (names.size() > max_entry_scripts)
    return run.error("scripts",
                     fmt::format("there are {}; the limit is {}", names.size(), max_entry_scripts));
  for (const std::string& name : names) {
    std::string path = script_path(name);
    if (std::ranges::count(scripts.entries, path) > 0)
      return run.error("scripts", fmt::format("{} is there twice", in_quotes(name)));
    // Those of run.toml are read before the folder is, and are looked for when they are loaded.
    if (const auto fault = scripts.folder ? scripts.folder->fault_of_entry(path) : std::nullopt)
      run.error("scripts", *fault);
    scripts.entries.push_back(std::move(path));
  }
}

}  // namespace

void read_packs(const Table& root, SessionContent& content) {
  const Table table = root.table("packs");
  const std::vector<std::string> names = table.keys();
  if (names.size() > session::max_packs) {
    return table.error({},
                       fmt::format("there are {} packs; the limit is {}", names.size(), session::max_packs));
  }
  for (const std::string& name : names) {
    session::PackPlan& pack = content.packs[name];
    pack.name = name;
    pack = read_pack(table.table(name), pack, content);
  }
}

void read_run(const Table& root, SessionContent& content) {
  session::RunPlan& run = content.run;
  const Fields in{root.table("run"), false};
  in.read("start_players", run.start_players, {1, max_seats});
  if (content.all_files_parsed && run.start_players > content.rules.seats) {
    in.table().error("start_players", fmt::format("there are only {} seats", content.rules.seats));
  }
  read_entry_scripts(in.table(), content.scripts);
  const std::vector<Table> stages = root.tables("stages");
  if (root.has("stages")) {
    run.stages.clear();
    content.stage_places.clear();
  }
  for (std::size_t i = 0; i < stages.size() && i < session::max_stages; ++i) {
    run.stages.push_back(read_stage(stages[i], content, content.stage_places.emplace_back()));
  }
  if (run.stages.empty() || stages.size() > session::max_stages) {
    root.error("stages", fmt::format("a run has 1 to {} stages, not {}", session::max_stages, stages.size()));
  }
}

}  // namespace packraid::content
