#include "services/session/session_plan.hpp"

#include <algorithm>

#include "services/session/party_text.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

SessionPlan plan_with_no_mission(std::string setup, bool ready_up, const content::GameLibrary& library) {
  return {.origin = {.reward_item = library.missions().front().reward_item},
          .setup = std::move(setup),
          .party = {.ready_up = ready_up, .rules = library.party_rules()}};
}

Result<SessionPlan> plan_setup(const v1::CreateSessionRequest& request, const content::GameLibrary& library) {
  if (!request.mission_id().empty() || !request.difficulty().empty())
    return fail("BAD_REQUEST", "a setup cannot be given with a mission_id or a difficulty");
  return plan_with_no_mission(request.setup(), request.ready_up(), library);
}

Result<SessionPlan> plan_mission(const v1::CreateSessionRequest& request, const std::string& player,
                                 const content::GameLibrary& library) {
  const content::Mission& mission = *TRY(content::find_mission(library.missions(), request.mission_id()));
  if (mission.backend_only && !player.empty())
    return fail("BACKEND_ONLY", "only a backend may start the mission {}", in_quotes(mission.id));
  const content::MissionDifficulty& difficulty =
      *TRY(content::find_difficulty(mission, request.difficulty()));
  // Clients that know no missions were released able to start with fewer players than run.toml asks for.
  const bool knows_missions = !request.mission_id().empty() || !request.difficulty().empty() ||
                              !request.guests().empty() || request.ready_up();
  return SessionPlan{.origin = {mission.id, difficulty.id, mission.reward_item},
                     .setup = difficulty.setup,
                     .party_scaling = difficulty.party_scaling,
                     .party = {.ready_up = request.ready_up(),
                               .rules = library.party_rules(),
                               .backend_owned = mission.backend_only},
                     .min_players = knows_missions ? mission.min_players : 1};
}

Status check_guest(const v1::Guest& guest, const PartySettings& party) {
  TRY(check_player_id(guest.player_id()));
  if (std::ranges::count(party.guests, guest.player_id(), &v1::Guest::player_id) > 0)
    return fail("BAD_REQUEST", "the player {} is on the list twice", in_quotes(guest.player_id()));
  if (!guest.name().empty()) TRY(check_player_name(guest.name()));
  return {};
}

Error about_guest(std::size_t index, const Error& error) {
  return reworded(error, "guests[{}]: {}", index, error.message);
}

Status invite_guests(const v1::CreateSessionRequest& request, PartySettings& party) {
  if (request.guests_size() > max_guests)
    return fail("BAD_REQUEST", "there are {} guests; the limit is {}", request.guests_size(), max_guests);
  for (const v1::Guest& guest : request.guests()) {
    if (const Status sound = check_guest(guest, party); !sound)
      return about_guest(party.guests.size(), sound.error());
    party.guests.push_back(guest);
  }
  return {};
}

std::string difficulty_of(const v1::Raid& raid) {
  return v1::Difficulty_Name(raid.destination().difficulty()).substr(std::string_view("DIFFICULTY_").size());
}

content::CrewStatSums stat_sums_on_site(const v1::LiveEncounterReply& leased) {
  content::CrewStatSums sums{};
  for (const v1::Raccoon& raccoon : leased.on_site()) {
    const v1::RaccoonStats& stats = raccoon.stats();
    const content::CrewStatSums own{stats.speed(), stats.stealth(), stats.strength(), stats.cunning(),
                                    stats.luck()};
    std::ranges::transform(sums, own, sums.begin(), std::plus());
  }
  return sums;
}

}  // namespace

Result<SessionPlan> plan_session(const v1::CreateSessionRequest& request, const std::string& player,
                                 const content::GameLibrary& library) {
  if (!player.empty() && !request.guests().empty())
    return fail("BACKEND_ONLY", "only a backend may give a guest list");
  if (!player.empty() && request.backend_owned())
    return fail("BACKEND_ONLY", "only a backend may start a session that is backend_owned");
  SessionPlan plan =
      TRY(request.setup().empty() ? plan_mission(request, player, library) : plan_setup(request, library));
  plan.party.backend_owned |= request.backend_owned();
  TRY(invite_guests(request, plan.party));
  return plan;
}

Result<SessionPlan> plan_encounter(const v1::PlayEncounterRequest& request,
                                   const v1::LiveEncounterReply& leased,
                                   const content::GameLibrary& library) {
  const v1::Raid& raid = leased.raid();
  std::string setup =
      TRY(library.encounter_setup(raid.encounter().threat().threat_id(), difficulty_of(raid)));
  SessionPlan plan = plan_with_no_mission(std::move(setup), request.ready_up(), library);
  const content::PartyRules& rules = library.party_rules();
  plan.purpose = Purpose::encounter;
  plan.origin.hideout_id = request.hideout_id();
  plan.origin.raid_id = request.raid_id();
  plan.party_scaling = rules.encounter_scaling;
  plan.party.crew = content::crew_help(rules.crew, leased.on_site_size(), stat_sums_on_site(leased));
  return plan;
}

Result<PartySettings> party_for(const SessionPlan& plan, const content::Game& game) {
  PartySettings party = plan.party;
  party.rules = with_loadouts(plan.party.rules, game.loadouts);
  for (std::size_t i = 0; i < party.guests.size(); ++i) {
    v1::Guest& guest = party.guests[i];
    if (guest.loadout_id().empty()) continue;
    const auto loadout = content::find_loadout(party.rules, guest.loadout_id());
    if (!loadout) return about_guest(i, loadout.error());
    guest.set_loadout_id((*loadout)->id);
  }
  return party;
}

std::uint32_t start_players_for(const v1::CreateSessionRequest& request, const content::Game& game) {
  if (request.start_players() > 0 || !request.ready_up() || request.guests().empty())
    return request.start_players();
  return std::clamp(request.guests_size(), game.plan.start_players, game.rules.seats);
}

Status check_start_players(std::uint32_t start_players, const content::Game& game) {
  if (std::cmp_less_equal(start_players, game.rules.seats)) return {};
  return fail("BAD_REQUEST", "start_players is {} and there are {} seats", start_players, game.rules.seats);
}

Status check_party_size(std::uint32_t start_players, const SessionPlan& plan, const content::Game& game) {
  TRY(check_start_players(start_players, game));
  const int needed = start_players > 0 ? static_cast<int>(start_players) : game.plan.start_players;
  if (needed < plan.min_players) {
    return fail("BAD_REQUEST", "start_players is {}, and the mission {} needs at least {}", needed,
                in_quotes(plan.origin.mission_id), plan.min_players);
  }
  const auto guests = std::ssize(plan.party.guests);
  if (guests == 0 || guests >= needed) return {};
  return fail("BAD_REQUEST", "play begins with {} players, and the guest list has only {}", needed, guests);
}

}  // namespace packraid::services
