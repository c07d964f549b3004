#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "services/session/playback.hpp"

// What `packraid replay` shows of the players. The text is printed from the JSON, so the two agree.
namespace packraid::cli {

/// Follows a playback's inputs, which wait in a queue, to know what buttons each player holds.
class HeldButtons {
 public:
  /// After each tick.
  void add(const services::Playback& playback);
  /// The names of those in the last input that was applied. None for a player who cannot act.
  std::vector<std::string> of(const session::Player& player, const session::Declarations& declared) const;

 private:
  /// By seat and then by sequence, with bits as in `EntityView::buttons`.
  std::map<int, std::map<std::uint32_t, std::uint32_t>> inputs_;
};

nlohmann::ordered_json players_json(std::span<const session::Player> players);
/// The same, with their `buttons`.
nlohmann::ordered_json players_json(const session::Session& session, const HeldButtons& held);
void print_players(const nlohmann::ordered_json& players);

}  // namespace packraid::cli
