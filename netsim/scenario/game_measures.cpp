#include "netsim/scenario/game_measures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

using Reading = std::optional<double>;
using session::FieldDeclaration;
using session::FieldType;
using session::index_of_name;

constexpr std::uint8_t about_anything =
    about_session | about_member | about_peer | about_game_entity | about_door;

Error undeclared(std::string_view what, const std::string& name, const std::vector<std::string>& known) {
  return fail("BAD_SCENARIO", "the game declares no {} {}{}", what, in_quotes(name), suggest(name, known));
}

// Fields

Result<FieldDeclaration> field_held_by(const FieldHolder& holder, const std::string& name,
                                       const session::Rules& rules) {
  const std::optional<std::size_t> index = index_of_name(rules.declared.fields, name);
  if (!index) return undeclared("field", name, session::names_in(rules.declared.fields));
  const FieldDeclaration& field = rules.declared.fields[*index];
  if (std::ranges::count(field.of, holder.name) > 0) return field;
  return fail("BAD_SCENARIO",
              "this is a field of {}, and the claim is about {}: `peers`, `members`, `entities` or `doors` "
              "says what a claim is about, and with none of them it is the session",
              fmt::join(field.of, " and "), holder.name);
}

/// Empty if the subject is not there, or the frame is not its owner's.
std::optional<std::int32_t> raw_field(const Sample& at, const Snapshot& snapshot, const std::string& name) {
  const std::vector<FieldDeclaration>& fields = at.game.rules.declared.fields;
  const std::optional<std::size_t> index = index_of_name(fields, name);
  const bool is_session = at.subject == EntityId{};
  if (!index || (!is_session && !snapshot.has(at.subject))) return std::nullopt;
  const bool is_frame = snapshot.receiver != EntityId{};
  if (fields[*index].owner_only && is_frame && snapshot.owner_of(at.subject) != snapshot.receiver)
    return std::nullopt;
  return snapshot.field(is_session ? session::session_entity : at.subject, *index);
}

Result<Measure> field_measure(const std::string& name, const session::Rules& rules,
                              const FieldHolder& holder) {
  const FieldDeclaration field = TRY(field_held_by(holder, name, rules));
  const bool is_countdown = field.type == FieldType::countdown;
  const auto read = [name, is_countdown](const Sample& at) -> Reading {
    const std::optional<std::int32_t> value = raw_field(at, at.now, name);
    if (!value || !is_countdown) return value;
    return to_seconds(std::max(Ticks(*value), at.now.tick) - at.now.tick);
  };
  const Measure::Kind kind = field.type == FieldType::flag     ? Measure::flag
                             : field.type == FieldType::choice ? Measure::word
                                                               : Measure::number;
  return Measure{.about = holder.about,
                 .kind = kind,
                 .read = read,
                 .words = field.values,
                 .range = is_countdown ? Measure::zero_or_more : Measure::may_be_negative,
                 .owner_only = field.owner_only};
}

/// Rises with a `Sign` of 1, and falls with -1.
template <int Sign>
Result<Measure> field_change_measure(const std::string& name, const session::Rules& rules,
                                     const FieldHolder& holder) {
  const FieldDeclaration field = TRY(field_held_by(holder, name, rules));
  if (field.type == FieldType::countdown)
    return fail("BAD_SCENARIO", "a countdown has no total: `field.{}` gives its seconds", name);
  const auto read = [name](const Sample& at) -> Reading {
    const std::optional<std::int32_t> now = raw_field(at, at.now, name);
    if (!now || at.before.epoch != at.now.epoch) return 0;
    return std::max(0.0, Sign * (static_cast<double>(*now) - raw_field(at, at.before, name).value_or(0)));
  };
  return Measure{.about = holder.about, .kind = Measure::total, .read = read, .owner_only = field.owner_only};
}

// Cues

template <EntityId session::Cue::* Part, bool SumsAmounts>
Result<Measure> cue_measure(const std::string& name, const session::Rules& rules, const FieldHolder&) {
  if (!index_of_name(rules.declared.cues, name))
    return undeclared("cue", name, session::names_in(rules.declared.cues));
  const auto read = [name](const Sample& at) -> Reading {
    double sum = 0;
    for (const session::Cue& cue : at.now.cues) {
      if (session::game_cue_index(cue.kind) && name_of(cue.kind, at.game.rules.declared) == name &&
          takes_part(at, cue, Part))
        sum += SumsAmounts ? cue.amount : 1;
    }
    return sum;
  };
  return Measure{.about = about_anything,
                 .kind = Measure::total,
                 .read = read,
                 .range = SumsAmounts ? Measure::may_be_negative : Measure::zero_or_more};
}

// Entities

/// Of the entities of a kind, or else the enemies of a type. With `OnlyNew`, of those that have just
/// appeared.
template <bool OnlyNew>
Result<Measure> count_measure(const std::string& name, const session::Rules& rules, const FieldHolder&) {
  const bool is_kind = index_of_name(rules.declared.kinds, name).has_value();
  if (!is_kind && !index_of_name(rules.enemies, name)) {
    std::vector<std::string> known = session::names_in(rules.declared.kinds);
    std::ranges::move(session::names_in(rules.enemies), std::back_inserter(known));
    return undeclared("kind or enemy type", name, known);
  }
  const auto read = [name, is_kind](const Sample& at) -> Reading {
    const session::Rules& played = at.game.rules;
    const auto counts = [&](EntityId id) { return !OnlyNew || !at.before.has(id); };
    const auto type =
        is_kind ? index_of_name(played.declared.kinds, name) : index_of_name(played.enemies, name);
    if (!is_kind) {
      return std::ranges::count_if(
          at.now.enemies, [&](const pack::Enemy& one) { return one.type == type && counts(one.id); });
    }
    return std::ranges::count_if(at.now.game_entities, [&](const session::GameEntity& one) {
      return one.kind == type && (at.subject == EntityId{} || one.source == at.subject) && counts(one.id);
    });
  };
  return Measure{.about = static_cast<std::uint8_t>(about_session | (is_kind ? about_peer : 0)),
                 .kind = OnlyNew ? Measure::total : Measure::number,
                 .read = read};
}

// Goals

const session::GameGoal* goal_in(const Snapshot& snapshot, const std::string& id) {
  const auto found = std::ranges::find(snapshot.goals, id,
                                       [](const session::GameGoal& goal) { return lower_case(goal.id); });
  return found == snapshot.goals.end() ? nullptr : &*found;
}

Result<Measure> goal_measure(const std::string& id, const session::Rules&, const FieldHolder&) {
  const auto read = [id](const Sample& at) -> Reading { return goal_in(at.now, id) != nullptr ? 1 : 0; };
  return Measure{.about = about_session, .kind = Measure::flag, .read = read};
}

Result<Measure> goal_clock_measure(const std::string& id, const session::Rules&, const FieldHolder&) {
  const auto read = [id](const Sample& at) -> Reading {
    const session::GameGoal* goal = goal_in(at.now, id);
    if (goal == nullptr || !goal->ends_at) return std::nullopt;
    return to_seconds(std::max(*goal->ends_at, at.now.tick) - at.now.tick);
  };
  return Measure{
      .about = about_session, .kind = Measure::number, .read = read, .range = Measure::may_be_unset};
}

}  // namespace

std::span<const MeasureFamily> measure_families() {
  using session::Cue;
  static constexpr auto families = std::to_array<MeasureFamily>({
      {"field", field_measure},
      {"gained", field_change_measure<1>},
      {"lost", field_change_measure<-1>},
      {"cues", cue_measure<&Cue::source, false>},
      {"cue_amount", cue_measure<&Cue::source, true>},
      {"cues_received", cue_measure<&Cue::target, false>},
      {"cue_amount_received", cue_measure<&Cue::target, true>},
      {"count", count_measure<false>},
      {"appeared", count_measure<true>},
      {"goal", goal_measure},
      {"goal_seconds", goal_clock_measure},
  });
  return families;
}

std::string goal_named_by(const Measure& measure) {
  const bool names_one = measure.name.starts_with("goal.") || measure.name.starts_with("goal_seconds.");
  return names_one ? measure.name.substr(measure.name.find('.') + 1) : "";
}

Measure why_measure(const std::string& words) {
  const auto read = [wanted = lower_case(words)](const Sample& at) -> Reading {
    const auto why = at.now.why.find(at.subject);
    if (why == at.now.why.end()) return std::nullopt;
    return why->second.find(wanted) != std::string::npos ? 1 : 0;
  };
  return {"why", about_member, Measure::word, read, true, {"lacks those words", "has those words"}};
}

}  // namespace packraid::netsim
