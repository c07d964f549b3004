#include "content/sessions/party_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/files/optional_entry.hpp"
#include "content/sessions/common_keys.hpp"
#include "content/sessions/fields.hpp"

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
  if (carried.empty())
    table.error("weapons", "a loadout carries at least one weapon; leave this key out to carry them all");
  return carried;
}

void read_loadout(const Table& table, const std::vector<std::string>& weapons, LoadoutOption& loadout) {
  const Fields in{table, false};
  loadout.name = read_label(table, "name", loadout.name);
  if (table.has("description")) loadout.description = read_description(table);
  in.read("locked", loadout.locked);
  if (table.has("weapons")) loadout.weapons = read_carried_weapons(table, weapons);
  in.read("health_percent", loadout.health_percent, some_percent);
  in.read("shield_percent", loadout.shield_percent, {0, max_percent});
  in.read("damage_percent", loadout.damage_percent, some_percent);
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

void read_loadouts(const Table& table, const std::vector<std::string>& weapons,
                   std::vector<LoadoutOption>& loadouts) {
  for (const std::string& id : read_ordered_ids(table, max_loadouts, "loadouts")) {
    const auto known = std::ranges::find(loadouts, id, &LoadoutOption::id);
    if (known == loadouts.end() && loadouts.size() == max_loadouts)
      return table.error({}, fmt::format("there are too many loadouts; the limit is {}", max_loadouts));
    LoadoutOption& loadout = known != loadouts.end() ? *known : loadouts.emplace_back(LoadoutOption{id, id});
    read_loadout(table.table(id), weapons, loadout);
    if (loadout.locked && &loadout == &loadouts.front())
      table.table(id).error("locked", "the first loadout is the default, so it cannot be locked");
  }
}

PartyRules load_party_rules(const std::filesystem::path& folder, const std::vector<std::string>& weapons,
                            Problems& problems) {
  PartyRules party;
  const auto path = find_optional_entry(folder / "sessions", "party.toml", problems);
  if (!path) return party;
  const TomlFile file(*path, problems);
  if (!is_readable(file, std::nullopt)) return party;
  const Table root = file.root();
  std::vector<LoadoutOption> written;
  read_loadouts(root.table("loadouts"), weapons, written);
  if (!written.empty()) party.loadouts = std::move(written);
  const Table crew = root.table("crew");
  party.crew = {read_crew_effect(crew, "health"), read_crew_effect(crew, "shield"),
                read_crew_effect(crew, "damage")};
  party.encounter_scaling = read_party_scaling(root.table("encounters"));
  file.report_unknown_keys();
  return party;
}

void warn_of_mismatched_locks(std::span<const LoadoutFile> files, const std::set<std::string>& sold,
                              Problems& problems) {
  std::set<std::string> locked;
  for (const LoadoutFile& file : files) {
    for (const LoadoutOption& loadout : file.loadouts) {
      if (loadout.locked) locked.insert(loadout.id);
    }
  }
  for (const LoadoutFile& file : files) {
    for (const LoadoutOption& loadout : file.loadouts) {
      const bool is_sold = sold.contains(loadout.id);
      const bool is_mismatched = loadout.locked ? !is_sold : is_sold && !locked.contains(loadout.id);
      if (!is_mismatched || file.path.empty()) continue;
      const Table written = TomlFile(file.path, problems).root().table("loadouts").table(loadout.id);
      written.warn(
          "locked",
          loadout.locked
              ? "no offer in raids/offers.toml sells this loadout, so only a guest list can give it"
              : "raids/offers.toml sells this loadout, but it is not locked, so everyone has it already");
    }
  }
}

}  // namespace packraid::content
