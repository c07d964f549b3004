#include "bench/mission_fight.hpp"

#include "content/files/files.hpp"
#include "content/files/toml_draft.hpp"
#include "sim/core/try.hpp"

namespace packraid::bench {

std::uint32_t FightGame::buttons_at(Ticks now, Seat seat) const {
  if (buttons.empty() || now.count() % ticks_per_second != seat.value) return 0;
  return buttons[(now.count() / ticks_per_second + seat.value) % buttons.size()];
}

Result<FightGame> read_mission_fight(const std::filesystem::path& path, content::GameLibrary& library) {
  const std::string source = TRY(content::read_file(path, content::max_toml_bytes));
  content::Problems problems;
  const content::TomlFile file(source, path.string(), problems);
  const std::string id = file.root().text("mission");
  TRY(problems.status());

  const content::Mission* mission = TRY(content::find_mission(library.missions(), id));
  content::TomlDraft setup(source);
  setup.merge(content::TomlDraft(TRY(content::find_difficulty(*mission, ""))->setup), "");
  setup.merge("setup");
  FightGame fight{.game = TRY(library.game(setup.text())), .loadouts = {}};

  const session::Rules& rules = fight.game->rules;
  const content::PartyRules party = content::with_loadouts(library.party_rules(), fight.game->loadouts);
  std::vector<std::string> loadouts = file.root().texts("loadouts");
  if (loadouts.empty()) loadouts.emplace_back();
  for (const std::string& loadout : loadouts)
    fight.loadouts.push_back(content::equip(*TRY(content::find_loadout(party, loadout)), {}, rules));
  for (const std::size_t button : file.root().choices("buttons", session::names_in(rules.declared.buttons)))
    fight.buttons.push_back(1U << button);
  TRY(problems.status());
  return fight;
}

}  // namespace packraid::bench
