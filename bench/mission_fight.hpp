#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "content/sessions/game_library.hpp"

namespace packraid::bench {

/// A game, and what its bots need to play it.
struct FightGame {
  std::shared_ptr<const content::Game> game;
  std::vector<session::Loadout> loadouts{{}};  ///< For each seat in turn, over and over.
  std::vector<std::uint32_t> buttons;          ///< Bits of `Input::game_buttons`.

  /// What a bot holds at a tick: for one tick in each second, the next of `buttons`.
  std::uint32_t buttons_at(Ticks now, Seat seat) const;
};

/// Reads a TOML file that names a `mission` of the library, its `loadouts` and its own `buttons`, and has a
/// `[setup]` to lay over it.
Result<FightGame> read_mission_fight(const std::filesystem::path& path, content::GameLibrary& library);

}  // namespace packraid::bench
