#pragma once

#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "packraid/v1/raid.pb.h"
#include "services/session/room.hpp"

// From a request and the content in force to all that a session opens with.
namespace packraid::services {

constexpr int max_guests = 32;

/// What a session is played for. It does not change when content is reloaded.
struct SessionOrigin {
  std::string mission_id;   ///< Empty for a live encounter or a development setup.
  std::string difficulty;   ///< Of the mission.
  std::string reward_item;  ///< The default mission's, if there is no mission.
  std::string hideout_id;   ///< Of a live encounter.
  std::string raid_id;      ///< Likewise.
};

struct SessionPlan {
  Purpose purpose = Purpose::run;
  SessionOrigin origin;
  std::string setup;
  std::vector<session::PartyScale> party_scaling;
  PartySettings party;  ///< With no join code yet, and party.toml's loadouts: see `party_for`.
  int min_players = 1;
  /// The join code that a replica chose, if one placed the session. It has also checked the player's limit.
  std::string placed_code;
};

/// `player` is empty for a caller that is not a player. Fails with MISSION_NOT_FOUND, DIFFICULTY_NOT_FOUND,
/// BACKEND_ONLY, BAD_REQUEST, BAD_ID or BAD_NAME.
Result<SessionPlan> plan_session(const v1::CreateSessionRequest& request, const std::string& player,
                                 const content::GameLibrary& library);
/// Fails with NO_ENCOUNTER_PACK.
Result<SessionPlan> plan_encounter(const v1::PlayEncounterRequest& request,
                                   const v1::LiveEncounterReply& leased, const content::GameLibrary& library);

/// The plan's party with the game's own loadouts, if it has any, and each guest's loadout as the content
/// spells it. Fails with LOADOUT_NOT_FOUND.
Result<PartySettings> party_for(const SessionPlan& plan, const content::Game& game);

/// The request's, or what its 0 stands for. 0 leaves it to content.
std::uint32_t start_players_for(const v1::CreateSessionRequest& request, const content::Game& game);
// Both fail with BAD_REQUEST. `start_players` is a request's.
Status check_start_players(std::uint32_t start_players, const content::Game& game);
/// Whether enough players can ever come for play to begin.
Status check_party_size(std::uint32_t start_players, const SessionPlan& plan, const content::Game& game);

}  // namespace packraid::services
