#include <array>

#include "sim/session/views.hpp"

namespace packraid::session {

std::string_view name_of(Phase phase) {
  return std::array{"waiting", "playing", "victory", "defeat", "ended"}.at(static_cast<std::size_t>(phase));
}

std::string_view name_of(CueKind kind) {
  constexpr std::array names{"windup",       "cancel",        "launch",    "strike",  "impact", "shot",
                             "hit",          "stun",          "down",      "revive",  "death",  "loot",
                             "cover_placed", "cover_removed", "core",      "reward",  "stage",  "victory",
                             "defeat",       "door_opened",   "door_shut", "fell_out"};
  return game_cue_index(kind) ? "game" : names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(CueKind kind, const Declarations& declared) {
  const std::optional<std::size_t> index = game_cue_index(kind);
  return index && *index < declared.cues.size() ? declared.cues[*index].name : name_of(kind);
}

}  // namespace packraid::session
