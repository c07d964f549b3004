#include "content/sessions/party_file.hpp"

#include <algorithm>

#include "content/files/optional_entry.hpp"
#include "content/sessions/common_keys.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_loadouts = 32;
constexpr Range crew_percent{-100, max_percent - 100};

std::vector<std::string> read_carried_weapons(const Table& table, const std::vector<std::string>& known) {
  if (known.empty()) return table.texts("weapons");
  std::vector<std::string> carried;
  for (const std::size_t index : table.choices("weapons", known)) {
    if (std::ranges::find(carried, known[index]) == carried.end()) carried.push_back(known[index]);
  }
  if (carried.empty() && table.has("weapons"))
    table.error("weapons", "a loadout carries at least one weapon; leave this key out to carry them all");
  return carried;
}

LoadoutOption read_loadout(const Table& table, const std::string& id,
                           const std::vector<std::string>& weapons) {
  return {.id = id,
          .name = read_label(table, "name", id),
          .description = read_description(table),
          .locked = table.flag("locked", false),
          .weapons = read_carried_weapons(table, weapons),
          .health_percent = table.integer("health_percent", some_percent, 100),
          .shield_percent = table.integer("shield_percent", {0, max_percent}, 100),
          .damage_percent = table.integer("damage_percent", some_percent, 100)};
}

void read_loadouts(const Table& table, const std::vector<std::string>& weapons, PartyRules& party) {
  const std::vector<std::string> ids = read_ordered_ids(table, max_loadouts, "loadouts");
  if (ids.empty()) return;
  party.loadouts.clear();
  for (const std::string& id : ids) party.loadouts.push_back(read_loadout(table.table(id), id, weapons));
  if (party.loadouts.front().locked)
    table.table(ids.front()).error("locked", "the first loadout is the default, so it cannot be locked");
}

CrewEffect read_crew_effect(const Table& crew, std::string_view key) {
  if (!crew.has(key)) return {};
  const Table table = crew.table(key);
  const auto per_point = [&](std::string_view stat) { return table.number(stat, {0, 100}, 0); };
  const CrewEffect effect{
      .base = table.integer("base_percent", crew_percent, 0),
      .per_point = {per_point("per_speed"), per_point("per_stealth"), per_point("per_strength"),
                    per_point("per_cunning"), per_point("per_luck")},
      .max = table.integer("max_percent", crew_percent, 100)};
  if (effect.base > effect.max) table.error("base_percent", "this is more than `max_percent`");
  return effect;
}

}  // namespace

PartyRules load_party_rules(const std::filesystem::path& folder, const std::vector<std::string>& weapons,
                            Problems& problems) {
  PartyRules party;
  const auto path = find_optional_entry(folder / "sessions", "party.toml", problems);
  if (!path) return party;
  const TomlFile file(*path, problems);
  if (!is_readable(file, std::nullopt)) return party;
  const Table root = file.root();
  read_loadouts(root.table("loadouts"), weapons, party);
  const Table crew = root.table("crew");
  party.crew = {read_crew_effect(crew, "health"), read_crew_effect(crew, "shield"),
                read_crew_effect(crew, "damage")};
  party.encounter_scaling = read_party_scaling(root.table("encounters"));
  file.report_unknown_keys();
  return party;
}

void warn_of_mismatched_locks(const std::filesystem::path& folder, const PartyRules& party,
                              const std::set<std::string>& sold, Problems& problems) {
  const auto path = find_optional_entry(folder / "sessions", "party.toml", problems);
  if (!path) return;
  const Table loadouts = TomlFile(*path, problems).root().table("loadouts");
  for (const LoadoutOption& loadout : party.loadouts) {
    if (loadout.locked == sold.contains(loadout.id)) continue;
    loadouts.table(loadout.id)
        .warn("locked",
              loadout.locked
                  ? "no offer in raids/offers.toml sells this loadout, so only a guest list can give it"
                  : "raids/offers.toml sells this loadout, but it is not locked, so everyone has it already");
  }
}

}  // namespace packraid::content
