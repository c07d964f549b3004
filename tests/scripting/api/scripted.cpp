#include "tests/scripting/api/scripted.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

const std::vector<std::string> main_entry{"scripts/main.lua"};

LevelBuilder yard_level() {
  LevelBuilder level = LevelBuilder().floor({-12, -12}, {12, 12});
  level.box({-12, 0, -6.2F}, {-1, 3, -5.8F}).box({1, 0, -6.2F}, {12, 3, -5.8F});
  world::Markers& markers = level.source.markers;
  markers.doors.push_back({{{0, 0, -6}, {2, 3, 0.2F}}, "gate"});
  markers.places.push_back({{3, 0, 3}, "well"});
  markers.pack_spawns.push_back({{8, 0, 8}, "den"});
  markers.containers.push_back({{-5, 0, 5}, "box", 1, {"fish", "cheese"}});
  level.source.areas.push_back({{{-10, -1, -2}, {-6, 2, 2}}, 2});
  return level;
}

content::SessionContent yard_content(const Yard& yard) {
  std::string text = "enemies.dummy = {base = 'spitter', sight_range = 0, speed = 0, health = 1000}\n";
  for (int stage = 0; stage < yard.stages; ++stage) {
    text += fmt::format("[[stages]]\nlevel = 'test'\ngoal = 'none'\npacks = [{}]\n", yard.packs);
  }
  content::SessionContent content = must(content::parse_setup(text, "yard", shipped_content()));
  for (session::StagePlan& stage : content.run.stages) stage.player_spawns = yard.players;
  content.run.named_packs = {content.packs.at("crawlers")};
  using enum session::FieldType;
  content.rules.declared = {
      .buttons = {{"wave"}},
      .kinds = {{"stone"}, {.name = "lever", .interactive = true}},
      .fields = {{.name = "gold", .of = {"player", "enemy", "stone"}},
                 {.name = "marked", .of = {"player", "door"}, .type = flag},
                 {.name = "mood", .of = {"player"}, .type = choice, .values = {"calm", "angry"}},
                 {.name = "rest", .of = {"player"}, .type = countdown},
                 {.name = "round", .of = {"session"}}},
      .cues = {{"flash"}}};
  return content;
}

session::Session start_in_yard(const Yard& yard) {
  content::SessionContent content = yard_content(yard);
  const scripting::LoadedScripts loaded =
      scripting::load_scripts(main_entry, {{main_entry[0], yard.script}}, content.rules, content.run);
  // So every script of these tests also shows that a correct one gets no warning.
  if (!loaded.problems.empty())
    throw std::runtime_error(fmt::to_string(fmt::join(problems_of(loaded), "\n")));
  content.rules.game_rules = loaded.rules;
  const auto bake = [](const std::string&, std::span<const world::AgentSize> agents) {
    static const auto level = yard_level().bake({agents.begin(), agents.end()});
    return level;
  };
  return {content.rules, must(content::plan_run(content, bake)), 1};
}

}  // namespace

std::string dummy(const std::string& at) {
  return "{orders = 'guard', members = [{type = 'dummy', at = " + at + "}]}";
}

Scripted::Scripted(const Yard& yard) : Fight(start_in_yard(yard), static_cast<int>(yard.players.size())) {
  after_tick = [this] {
    for (const session::ScriptLine& line : session.script_lines()) printed_.push_back(line.text);
  };
}

std::vector<std::string> Scripted::printed() { return std::exchange(printed_, {}); }

void Scripted::wave(int seat) {
  hands(seat).game_buttons = 1;
  tick();
  hands(seat).game_buttons = 0;
  tick();
}

std::string Scripted::fault() {
  for (int ticks = 0; ticks < 100 && !session.rules_fault(); ++ticks) session.tick();
  const std::optional<Error>& error = session.rules_fault();
  return error ? error->reason + ": " + error->message : "none";
}

std::int32_t Scripted::field(EntityId entity, std::string_view name) const {
  const std::size_t index = session::index_of_name(session.rules().declared.fields, name).value();
  for (const session::FieldValue& value : session.fields()) {
    if (value.entity == entity && value.field == index) return value.value;
  }
  return 0;
}

scripting::LoadedScripts load_in_yard(const scripting::ScriptFiles& files) {
  static const content::SessionContent content = yard_content({});
  return scripting::load_scripts(main_entry, files, content.rules, content.run);
}

std::vector<std::string> problems_of(const scripting::LoadedScripts& loaded) {
  std::vector<std::string> lines;
  lines.reserve(loaded.problems.size());
  for (const scripting::ScriptProblem& problem : loaded.problems) {
    lines.push_back(fmt::format("{} {}:{}: {}", problem.is_error ? "error" : "warning", problem.file,
                                problem.line, problem.message));
  }
  return lines;
}

}  // namespace packraid::testing
