#include "scripting/api/vocabulary.hpp"

#include <algorithm>
#include <ranges>

#include "scripting/sandbox/sandbox.hpp"

namespace packraid::scripting::api {
namespace {

void add_standard_names(Vocabulary& known) {
  for (const std::string& name : standard_names()) {
    const std::size_t dot = name.find('.');
    known.globals.insert(name.substr(0, dot));
    if (dot == std::string::npos) continue;
    known.libraries[name.substr(0, dot)].push_back(name.substr(dot + 1));
    known.members.insert(name.substr(dot + 1));
  }
  known.members.insert("n");  // Of `table.pack`.
}

void add_class(Vocabulary& known, const Class& owner, const session::Rules& rules,
               const session::RunPlan& plan) {
  const std::vector<std::string> names = table().member_names(owner.id);
  (owner.id == ClassId::globals ? known.api_globals : known.members).insert(names.begin(), names.end());
  if (owner.id == ClassId::on || owner.id == ClassId::game || owner.id == ClassId::session) {
    known.api_globals.emplace(owner.variable);
    known.libraries[std::string(owner.variable)] = names;
  }
  for (const Property& property : owner.properties) {
    if (property.write != nullptr) known.settable.emplace(property.name);
    known.read_only.emplace(property.name);
  }
  for (const Function& function : owner.functions) {
    if (!owner.is_library()) known.methods.emplace(function.name);
    if (function.parameters.empty()) continue;
    const auto list =
        std::ranges::find(table().name_lists, function.parameters[0].given_type(), &NameList::type);
    if (list == table().name_lists.end()) continue;
    const std::string callee =
        owner.is_library() ? owner.title_of(function) : ":" + std::string(function.name);
    known.first_argument[callee] = {list->noun, list->names(rules, plan)};
  }
}

void add_mission(Vocabulary& known, const session::Rules& rules, const session::RunPlan& plan) {
  for (const session::FieldDeclaration& field : rules.declared.fields) {
    known.members.insert(field.name);
    known.settable.insert(field.name);
    known.read_only.erase(field.name);
    known.words.insert(field.values.begin(), field.values.end());
    if (std::ranges::count(field.of, "session") > 0) known.libraries["session"].push_back(field.name);
  }
  for (const NameList& list : table().name_lists) {
    for (const std::string& name : list.names(rules, plan)) known.words.insert(name);
  }
  for (const NameListId id : {NameListId::kind, NameListId::enemy_type}) {
    for (const std::string& name : table()[id].names(rules, plan)) known.kinds_and_types.insert(name);
  }
  for (const session::Weapon& weapon : rules.weapons) known.words.insert(weapon.name);
  for (const session::StagePlan& stage : plan.stages) {
    for (const session::PackPlan& pack : stage.packs) known.words.insert(pack.name);
  }
  for (int kind = 0; kind <= static_cast<int>(pack::AttackKind::shell); ++kind) {
    known.words.emplace(pack::name_of(static_cast<pack::AttackKind>(kind)));
  }
}

bool differ_by_one_typo(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  return std::max(a.size(), b.size()) == 1 ||
         (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace

Vocabulary::Vocabulary(const session::Rules& rules, const session::RunPlan& plan) {
  add_standard_names(*this);
  for (const Class& owner : table().classes) add_class(*this, owner, rules, plan);
  globals.insert(api_globals.begin(), api_globals.end());
  for (const std::string& property : settable) read_only.erase(property);
  for (const Record& record : table().records) {
    for (const Parameter& key : record.keys) {
      members.emplace(key.name);
      settable.emplace(key.name);
    }
  }
  add_mission(*this, rules, plan);
}

void Vocabulary::learn(const Names& names, std::string_view text) {
  const auto add = [](NameSet& set, const std::vector<NameUse>& uses) {
    for (const NameUse& use : uses) set.insert(use.name);
  };
  add(own_globals, names.globals_written);
  add(own_members, names.fields_written);
  add(strings, names.strings);
  add(read_as_values, names.fields_read);
  for (const NameUse& chain : names.chains_read) {
    for (const auto part : std::views::split(chain.name, '.'))
      read_as_values.emplace(part.begin(), part.end());
  }
  read.insert(read_as_values.begin(), read_as_values.end());
  for (const auto* uses : {&names.methods_called, &names.strings}) add(read, *uses);
  for (const auto& [library, its_members] : libraries) {
    const auto is_of_library = [prefix = library + "."](const NameUse& use) {
      return use.name.starts_with(prefix);
    };
    if (std::ranges::count(names.globals_read, library, &NameUse::name) >
        std::ranges::count_if(names.chains_read, is_of_library)) {
      of_aliased_libraries.insert(its_members.begin(), its_members.end());
    }
  }
  for (const NameUse& chain : names.chains_written) {
    const std::string root = chain.name.substr(0, chain.name.find('.'));
    const std::string rest = chain.name.substr(root.size() + 1);
    if (root == "_G") own_globals.insert(rest);
    if (libraries.contains(root) && !api_globals.contains(root)) libraries[root].push_back(rest);
  }
  for (const NameUse& global : names.globals_written) {
    if (!api_globals.contains(global.name)) libraries.erase(global.name);
  }
  if (std::ranges::count(names.globals_read, "_G", &NameUse::name) > 0 ||
      text.find("_ENV") != std::string_view::npos) {
    reaches_globals_by_key = true;
  }
}

bool Vocabulary::may_be_own(std::string_view name) const {
  const std::string_view unnumbered = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return own_members.contains(name) || own_globals.contains(name) || words.contains(name) ||
         strings.contains(name) || strings.contains(unnumbered);
}

bool Vocabulary::may_be_composed(std::string_view name) const {
  for (std::size_t cut = 1; cut < name.size(); ++cut) {
    if (strings.contains(name.substr(0, cut)) || strings.contains(name.substr(cut))) return true;
  }
  return false;
}

std::optional<std::string> one_typo_from(std::string_view typed, const NameSet& names) {
  constexpr std::size_t min_letters = 4;
  const auto found = std::ranges::find_if(names, [&](const std::string& name) {
    return name.size() >= min_letters && differ_by_one_typo(typed, name);
  });
  return found == names.end() ? std::nullopt : std::optional(*found);
}

}  // namespace packraid::scripting::api
