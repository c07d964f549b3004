#include "services/session/host_content.hpp"

namespace packraid::services {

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
