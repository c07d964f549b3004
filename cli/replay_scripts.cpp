#include "cli/replay_scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "packraid/v1/console.pb.h"
#include "services/session/playback.hpp"
#include "sim/core/try.hpp"
#include "sim/session/game_controls.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/view.hpp"

namespace packraid::cli {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// Enough for all of one tick's.
constexpr std::size_t max_shown_script_lines = 2 * session::max_script_lines_in_a_tick;

/// `file` and `line`, of a text that begins like "scripts/main.lua:12". Without them if it does not.
OrderedJson script_place(std::string_view text) {
  constexpr std::string_view extension = ".lua:";
  const std::size_t dot = text.find(extension);
  if (dot == std::string_view::npos) return OrderedJson::object();
  const std::string_view digits = text.substr(dot + extension.size());
  int line = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), line);
  return {{"file", services::printable(text.substr(0, dot + extension.size() - 1))}, {"line", line}};
}

double to_hundredths(double value) { return std::round(value * 100) / 100; }

double seconds_until(Ticks end, Ticks now) { return to_hundredths(to_seconds(std::max(end, now) - now)); }

/// As a script reads it.
OrderedJson field_json(const session::FieldDeclaration& field, std::int32_t value, Ticks now) {
  using Type = session::FieldType;
  if (field.type == Type::flag) return value != 0;
  if (field.type == Type::countdown) return seconds_until(Ticks(value), now);
  if (field.type == Type::choice && value >= 0 && value < std::ssize(field.values))
    return services::printable(field.values[value]);
  return value;
}

OrderedJson entities_json(const wire::View& view, const session::Declarations& declared, int member) {
  OrderedJson entities = OrderedJson::array();
  const auto add = [&](EntityId id, const std::string& kind, const OrderedJson& more = {}) {
    OrderedJson fields = OrderedJson::object();
    for (std::size_t i = 0; i < declared.fields.size(); ++i) {
      const session::FieldDeclaration& field = declared.fields[i];
      if (std::ranges::count(field.of, kind) > 0)
        fields[services::printable(field.name)] = field_json(field, view.field(id, i), view.tick);
    }
    if (fields.empty() && more.is_null()) return;
    entities.push_back({{"id", id.value}, {"kind", services::printable(kind)}, {"fields", fields}});
    if (!more.is_null()) entities.back().update(more);
  };
  add(session::session_entity, "session");
  for (const session::Player& player : view.players) add(entity_of(player.seat), "player");
  for (const session::Door& door : view.doors) add(door.id, "door");
  for (const pack::Enemy& enemy : view.enemies) {
    if (member == 0 || std::cmp_equal(enemy.id.value, member)) add(enemy.id, "enemy");
  }
  for (const session::GameEntity& entity : view.game_entities) {
    add(entity.id, entity.kind < declared.kinds.size() ? declared.kinds[entity.kind].name : "game",
        {{"position", place_json(entity.position)}, {"source", entity.source.value}});
  }
  return entities;
}

OrderedJson goals_json(const v1::RunState& run, Ticks now) {
  OrderedJson goals = OrderedJson::array();
  for (const session::GameGoal& goal : wire::read_goals(run)) {
    goals.push_back({{"id", services::printable(goal.id)}, {"text", services::printable(goal.text)}});
    if (goal.position)
      goals.back().update({{"position", place_json(*goal.position)}, {"radius", to_hundredths(goal.radius)}});
    if (goal.ends_at) goals.back()["seconds_left"] = seconds_until(*goal.ends_at, now);
  }
  return goals;
}

OrderedJson game_cues_json(const std::deque<session::Cue>& recent, const session::Declarations& declared) {
  OrderedJson cues = OrderedJson::array();
  for (const session::Cue& cue : recent) {
    if (!session::game_cue_index(cue.kind)) continue;
    cues.push_back({{"tick", cue.tick.count()},
                    {"name", services::printable(session::name_of(cue.kind, declared))},
                    {"source", cue.source.value},
                    {"target", cue.target.value},
                    {"amount", cue.amount},
                    {"position", place_json(cue.position)}});
  }
  return cues;
}

std::string bare_text(const OrderedJson& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

OrderedJson place_json(Vec3 at) { return {to_hundredths(at.x), to_hundredths(at.y), to_hundredths(at.z)}; }

std::string at_position(const OrderedJson& thing) {
  if (!thing.contains("position")) return {};
  return fmt::format(" at ({:.2f})", fmt::join(thing["position"].get<std::vector<double>>(), ", "));
}

void PrintedLines::add(const session::Session& session) {
  for (const session::ScriptLine& line : session.script_lines()) {
    if (lines_.size() == max_shown_script_lines) lines_.pop_front();
    lines_.push_back({{"tick", session.now().count()},
                      {"where", services::printable(line.where)},
                      {"text", services::printable(line.text)}});
  }
}

void PrintedLines::print() const {
  for (const OrderedJson& line : lines_) {
    fmt::print("printed at tick {}, {}: {}\n", bare_text(line["tick"]), bare_text(line["where"]),
               bare_text(line["text"]));
  }
}

OrderedJson script_fault_json(const services::ScriptFault& fault) {
  OrderedJson described{{"reason", fault.reason}};
  described.update(script_place(fault.summary));
  described["message"] = services::printable(fault.summary);
  described["traceback"] = OrderedJson::array();
  for (const std::string& frame : fault.traceback)
    described["traceback"].push_back(services::printable(frame));
  return described;
}

Result<OrderedJson> recorded_game_state(const wire::RecordingReader& recording, int tick, int member) {
  if (recording.format() == 1) return OrderedJson();
  const wire::TickState state = TRY(wire::StateReader(recording.from_start()).at(tick));
  const auto is_session = [](const wire::EntityRow& row) {
    return row.fields[v1::Entity::KIND] == v1::Entity::SESSION;
  };
  if (std::ranges::none_of(state.snapshot.entities, is_session)) return OrderedJson();

  v1::StageLayout layout;
  TRY(recording.parse(wire::RecordKind::stage, state.snapshot.stage, layout));
  const session::Declarations declared = wire::read_declarations(layout.cast().game());
  return OrderedJson{{"entities", entities_json(wire::view_of(state.snapshot), declared, member)},
                     {"goals", goals_json(state.status.run(), state.snapshot.tick)},
                     {"cues", game_cues_json(state.recent_cues, declared)}};
}

void print_game_state(const OrderedJson& game) {
  for (const OrderedJson& goal : game["goals"]) {
    fmt::print("  goal {}{}: {}{}\n", bare_text(goal["id"]), at_position(goal), bare_text(goal["text"]),
               goal.contains("seconds_left") ? fmt::format("; {} s left", goal["seconds_left"].dump()) : "");
  }
  for (const OrderedJson& entity : game["entities"]) {
    std::vector<std::string> fields;
    for (const auto& field : entity["fields"].items())
      fields.push_back(fmt::format("{} = {}", field.key(), bare_text(field.value())));
    fmt::print("  {} {}{}{}{}\n", bare_text(entity["kind"]), bare_text(entity["id"]), at_position(entity),
               fields.empty() ? "" : ": ", fmt::join(fields, ", "));
  }
  for (const OrderedJson& cue : game["cues"]) {
    fmt::print("  cue {} in tick {}{}: source {}, target {}, amount {}\n", bare_text(cue["name"]),
               bare_text(cue["tick"]), at_position(cue), bare_text(cue["source"]), bare_text(cue["target"]),
               bare_text(cue["amount"]));
  }
}

}  // namespace packraid::cli
