#include "cli/replay_players.hpp"

#include <fmt/format.h>

#include "cli/replay_scripts.hpp"
#include "sim/session/game_controls.hpp"

namespace packraid::cli {

void HeldButtons::add(const services::Playback& playback) {
  for (const v1::RecordedCall& call : playback.recorded().calls()) {
    if (call.kind() != v1::RecordedCall::INPUT) continue;
    const v1::PlayerInput& input = call.input();
    inputs_[static_cast<int>(call.seat())][input.sequence()] =
        input.buttons() | input.game_buttons() << session::first_game_button;
  }
  for (const session::Player& player : playback.session().players()) {
    auto& inputs = inputs_[player.seat.value];
    inputs.erase(inputs.begin(), inputs.lower_bound(player.last_input));
  }
}

std::vector<std::string> HeldButtons::of(const session::Player& player,
                                         const session::Declarations& declared) const {
  const auto seat = inputs_.find(player.seat.value);
  if (player.down || !player.connected || seat == inputs_.end() || !seat->second.contains(player.last_input))
    return {};
  std::vector<std::string> all(session::built_in_buttons.begin(), session::built_in_buttons.end());
  for (const session::ButtonDeclaration& button : declared.buttons)
    all.push_back(services::printable(button.name));
  const std::uint32_t bits = seat->second.at(player.last_input);
  std::vector<std::string> held;
  for (std::size_t bit = 0; bit < all.size(); ++bit) {
    if ((bits >> bit & 1U) != 0) held.push_back(all[bit]);
  }
  return held;
}

nlohmann::ordered_json players_json(std::span<const session::Player> players) {
  nlohmann::ordered_json listed = nlohmann::ordered_json::array();
  for (const session::Player& player : players) {
    listed.push_back({{"id", entity_of(player.seat).value},
                      {"seat", player.seat.value},
                      {"position", place_json(player.position)},
                      {"health", player.health},
                      {"shield", player.shield},
                      {"down", player.down},
                      {"connected", player.connected}});
  }
  return listed;
}

nlohmann::ordered_json players_json(const session::Session& session, const HeldButtons& held) {
  nlohmann::ordered_json listed = players_json(session.players());
  for (std::size_t i = 0; i < listed.size(); ++i)
    listed[i]["buttons"] = held.of(session.players()[i], session.rules().declared);
  return listed;
}

void print_players(const nlohmann::ordered_json& players) {
  for (const nlohmann::ordered_json& player : players) {
    const auto buttons = player.value("buttons", std::vector<std::string>());
    fmt::print("  player {} in seat {}{}: health {}, shield {}{}{}{}{}\n", player["id"].dump(),
               player["seat"].dump(), at_position(player), player["health"].dump(), player["shield"].dump(),
               player["down"].get<bool>() ? ", down" : "",
               player["connected"].get<bool>() ? "" : ", disconnected", buttons.empty() ? "" : "; holds ",
               fmt::join(buttons, ", "));
  }
}

}  // namespace packraid::cli
