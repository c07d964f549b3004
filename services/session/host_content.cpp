#include "services/session/host_content.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/common/metrics.hpp"

namespace packraid::services {
namespace {

void start_script_metrics(const content::GameLibrary& library) {
  for (const char* label : {setup_label, encounter_label}) script_metrics(label);
  for (const content::Mission& mission : library.missions()) {
    for (const content::MissionDifficulty& difficulty : mission.difficulties) {
      const auto game = library.ready_game(difficulty.setup);
      if (game && game->rules.game_rules) script_metrics(mission.id);
    }
  }
}

}  // namespace

Status bake_for_serving(content::GameLibrary& library, const content::GameLibrary* in_force) {
  Status baked = library.bake_all();
  start_script_metrics(library);
  if (baked) return {};
  for (const content::Mission& mission : library.missions()) {
    for (const content::MissionDifficulty& difficulty : mission.difficulties) {
      if (!library.ready_game(difficulty.setup)) return baked;
    }
  }
  if (in_force != nullptr &&
      !std::ranges::includes(in_force->unready_encounters(), library.unready_encounters()))
    return baked;
  spdlog::warn("an encounter cannot be played live: {}", baked.error().message);
  return {};
}

SharedLibrary HostContent::library() const {
  const std::lock_guard lock(mutex_);
  return library_;
}

void HostContent::replace(SharedLibrary library) {
  const std::lock_guard lock(mutex_);
  library_.swap(library);  // The old one's levels are freed after the lock is, so no tick waits for that.
}

std::shared_ptr<const content::Game> HostContent::default_game() const {
  const SharedLibrary games = library();
  const auto difficulty = content::find_difficulty(games->missions().front(), {});
  return difficulty ? games->ready_game((*difficulty)->setup) : nullptr;
}

void HostContent::prepare(const SharedLibrary& library, const std::string& setup,
                          const GameCallback& use) const {
  if (const auto game = library->ready_game(setup)) return inbox_.post([use, game] { use(game); });
  settings_.in_background([&inbox = inbox_, library, setup, use] {
    inbox.post([use, game = library->game(setup)] { use(game); });
  });
}

}  // namespace packraid::services
