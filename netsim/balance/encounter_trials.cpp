#include "netsim/balance/encounter_trials.hpp"

#include <fmt/format.h>

#include <map>

#include "content/files/files.hpp"
#include "content/files/scratch.hpp"
#include "content/sessions/script_folder.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

std::string party_scaling_table(std::span<const session::PartyScale> scaling) {
  if (scaling.empty()) return {};
  std::string health;
  std::string damage;
  for (const session::PartyScale& scale : scaling) {
    health += fmt::format("{},", scale.enemy_health);
    damage += fmt::format("{},", scale.enemy_damage);
  }
  return fmt::format("\n[mission.party_scaling]\nenemy_health_percent = [{}]\nenemy_damage_percent = [{}]\n",
                     health, damage);
}

std::string loadout_keys(const content::LoadoutOption& option, const content::CrewHelp& crew) {
  const session::Loadout helped = equip(option, crew, {});
  std::string keys = fmt::format("health_percent = {}\nshield_percent = {}\ndamage_percent = {}\n",
                                 helped.health_percent, helped.shield_percent, helped.damage_percent);
  std::string weapons;
  for (const std::string& weapon : option.weapons) weapons += in_quotes(weapon) + ",";
  return weapons.empty() ? keys : keys + fmt::format("weapons = [{}]\n", weapons);
}

/// Equal texts get one id.
const std::string& id_of_text(std::map<std::string, std::string>& ids, const std::string& text) {
  return ids.emplace(text, std::to_string(ids.size())).first->second;
}

}  // namespace

Result<std::vector<Trial>> as_trials(std::span<const EncounterTrial> encounters,
                                     const std::filesystem::path& folder, const content::PartyRules& party,
                                     const content::LoadoutOption& loadout) try {
  std::vector<Trial> trials;
  if (encounters.empty()) return trials;
  std::map<std::string, std::string> missions;
  std::map<std::string, std::string> loadouts;
  for (const auto& [setup, crew, players] : encounters) {
    trials.push_back({.mission = id_of_text(missions, setup + party_scaling_table(party.encounter_scaling)),
                      .loadout = id_of_text(loadouts, loadout_keys(loadout, crew)),
                      .players = players});
  }

  const content::Scratch copy;
  std::filesystem::create_directory_symlink(absolute(folder / "levels"), copy.path() / "levels");
  content::Problems checked_by_caller;
  const content::SessionContent game = content::load_session_content(folder, checked_by_caller);
  for (const auto& [name, text] : game.files) TRY(content::write_file(copy.path() / "sessions" / name, text));
  for (const auto& [path, text] : game.scripts.folder->files())
    TRY(content::write_file(copy.path() / path, text));
  for (const auto& [text, id] : missions)
    TRY(content::write_file(copy.path() / "missions" / (id + ".toml"), text));
  std::string party_file = "version = 1\n";
  for (const auto& [keys, id] : loadouts) party_file += fmt::format("[loadouts.{}]\n{}", id, keys);
  TRY(content::write_file(copy.path() / "sessions/party.toml", party_file));

  const std::shared_ptr<content::GameLibrary> library = TRY(content::GameLibrary::open(copy.path()));
  TRY(library->bake_all());
  for (Trial& trial : trials) trial.library = library;
  return trials;
} catch (const std::exception& error) {
  return fail("FILE_UNWRITABLE", "the encounters need a temporary folder: {}", error.what());
}

}  // namespace packraid::netsim
