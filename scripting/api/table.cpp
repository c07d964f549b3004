#include "scripting/api/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "scripting/api/topics/topics.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting::api {

std::string Class::title_of(const Function& function) const {
  if (id == ClassId::globals) return std::string(function.name);
  return fmt::format("{}{}{}", variable, is_library() ? '.' : ':', function.name);
}

Class& Table::define(ClassId id, Class described) {
  described.id = id;
  return (*this)[id] = std::move(described);
}

void Table::add_to_game(const std::vector<Function>& functions) {
  std::vector<Function>& all = (*this)[ClassId::game].functions;
  all.insert(all.end(), functions.begin(), functions.end());
}

std::vector<const Class*> Table::lineage(ClassId id) const {
  std::vector<const Class*> line;
  for (std::optional<ClassId> next = id; next; next = (*this)[*next].parent) line.push_back(&(*this)[*next]);
  return line;
}

bool Table::is_a(ClassId id, ClassId ancestor) const {
  const std::optional<ClassId> parent = (*this)[id].parent;
  return id == ancestor || (parent && is_a(*parent, ancestor));
}

std::vector<std::string> Table::member_names(ClassId id) const {
  std::vector<std::string> names;
  for (const Class* one : lineage(id)) {
    for (const Property& property : one->properties) names.emplace_back(property.name);
    for (const Function& function : one->functions) names.emplace_back(function.name);
  }
  return names;
}

const Record& Table::record(std::string_view type) const {
  const auto found = std::ranges::find(records, type, &Record::name);
  if (found == records.end()) throw std::logic_error(fmt::format("the API has no record {}", type));
  return *found;
}

const Table& table() {
  static const Table whole = [] {
    Table api;
    api.define(ClassId::globals, {.name = "Globals", .doc = "Beside `on` and `game`."});
    api.define(ClassId::game,
               {.name = "Game",
                .variable = "game",
                .doc = "Reads the run and acts on it. Call these from hooks and timers, not while loading."});
    for (const auto describe :
         {describe_names, describe_hooks, describe_run, describe_timers, describe_vectors, describe_entities,
          describe_fighters, describe_players, describe_enemies, describe_packs, describe_game_entities,
          describe_level, describe_doors, describe_areas}) {
      describe(api);
    }
    return api;
  }();
  return whole;
}

ClassId class_of_owner(std::string_view owner) {
  for (const ClassId id : {ClassId::session, ClassId::player, ClassId::enemy, ClassId::door}) {
    if (table()[id].variable == owner) return id;
  }
  return ClassId::game_entity;
}

std::string with_article(std::string_view noun) {
  const bool vowel = noun.find_first_of("aeiouAEIOU") == 0;
  return fmt::format("{} {}", vowel ? "an" : "a", noun);
}

std::string unknown_name(std::string_view noun, std::string_view name, std::vector<std::string> known) {
  std::erase(known, "");
  return fmt::format("unknown {} {}{}", noun, in_quotes(name),
                     known.empty() ? "; there are none" : suggest(name, known));
}

}  // namespace packraid::scripting::api
