#include "sim/session/internal/format1_hash.hpp"

#include <algorithm>

namespace packraid::session {
namespace {

void add_player(StateHash& hash, const Player& player, const Avatar& avatar) {
  const Score& score = player.score;
  hash.add(player.seat, player.connected, player.down, player.position, player.aim, player.shield,
           player.health);
  hash.add(player.weapon, player.revive_progress, player.last_input);
  hash.add(score.rewards, score.items, score.kills, score.damage_dealt, score.damage_taken, score.revives);
  hash.add(avatar.waiting.size(), avatar.credit, avatar.weapon_ready, avatar.cover_ready, avatar.hurt_at);
}

}  // namespace

std::uint64_t format1_hash_of(const SessionState& state) {
  const auto left_while_down = std::ranges::count_if(
      state.leavers, [](const Leaver& leaver) { return leaver.unreplaced && leaver.player.down; });
  StateHash hash;
  hash.add(left_while_down, state.now, state.epoch, state.phase, state.stage_index, state.random.state(),
           state.last_cue);
  for (const Player& player : state.players) add_player(hash, player, state.avatar(player));
  state.stage->terrain.add_to(hash);
  state.stage->enemies.add_to(hash, pack::HashPart::format1);
  return hash.value();
}

}  // namespace packraid::session
