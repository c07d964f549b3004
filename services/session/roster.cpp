#include "services/session/roster.hpp"

#include <algorithm>

#include "services/session/party_text.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {

Result<PlayerIdentity> Roster::identify(const v1::Join& join, const std::string& token_player) const {
  const std::string& named = join.player_id();
  if (!token_player.empty()) {
    if (named.empty() || named == token_player) return PlayerIdentity{token_player};
    return fail("NOT_YOURS", "the join is for player {} and the token for {}", in_quotes(named),
                in_quotes(token_player));
  }
  if (!named.empty()) {
    TRY(check_player_id(named));
    return PlayerIdentity{named};
  }
  // A client of release 0.1.0 has no other way to say which guest it is.
  if (find_guest(join.player_key()) != nullptr) return PlayerIdentity{join.player_key()};
  return PlayerIdentity{.key = join.player_key()};
}

Status Roster::check_admits(const PlayerIdentity& identity) const {
  if (kicked_.contains(identity)) return fail("KICKED", "this player has been put out of the session");
  if (settings_.guests.empty() || find_guest(identity.player_id) != nullptr) return {};
  if (identity.player_id.empty())
    return fail("NOT_INVITED", "this session has a guest list, and the join names no player");
  return fail("NOT_INVITED", "player {} is not on this session's guest list", in_quotes(identity.player_id));
}

Status Roster::check_room_to_kick(const PlayerIdentity& identity) const {
  if (kicked_.size() < max_kicked_players || kicked_.contains(identity) || is_guest(identity.player_id))
    return {};
  return fail("TOO_MANY_PLAYERS", "{} players have been kicked from this session, so it takes no other",
              max_kicked_players);
}

Result<Roster::Applicant> Roster::consider(const PlayerIdentity& identity, const v1::Join& join) const {
  const auto known = participants_.find(identity);
  Applicant applicant{known != participants_.end()
                          ? known->second
                          : Participant{ParticipantId{last_participant_.value + 1}, identity.player_id}};
  TRY(choose_name(join, applicant.participant));
  TRY(choose_loadout(join, applicant));
  return applicant;
}

Status Roster::choose_name(const v1::Join& join, Participant& participant) const {
  const v1::Guest* guest = find_guest(participant.player_id);
  const std::string& given = guest != nullptr ? guest->name() : join.name();
  TRY(check_player_name(given));
  if (!trimmed(given).empty()) participant.name = trimmed(given);
  // An id has looser rules than a name.
  if (participant.name.empty() && wire::is_plain_text(participant.player_id))
    participant.name = trimmed(participant.player_id);
  if (participant.name.empty()) participant.name = "Player " + std::to_string(participant.id.value);
  return {};
}

Status Roster::choose_loadout(const v1::Join& join, Applicant& applicant) const {
  Participant& participant = applicant.participant;
  const v1::Guest* guest = find_guest(participant.player_id);
  const bool is_given = guest != nullptr && !guest->loadout_id().empty();
  const std::string& id = is_given ? guest->loadout_id() : join.loadout_id();
  const content::LoadoutOption* wanted = TRY(content::find_loadout(settings_.rules, id));
  const bool is_fixed = session_.phase() != session::Phase::waiting && session_.remembers(participant.id);
  if (participant.loadout != nullptr && (id.empty() || is_fixed || wanted == participant.loadout)) return {};
  participant.loadout = wanted;
  applicant.needs_unlock = wanted->locked && !is_given;
  return {};
}

void Roster::enrol(const PlayerIdentity& identity, Participant participant) {
  if (participants_.size() >= session::max_participants)
    std::erase_if(participants_, [this](const auto& entry) { return !is_in_the_run(entry.second.id); });
  last_participant_.value = std::max(last_participant_.value, participant.id.value);
  participants_.insert_or_assign(identity, std::move(participant));
}

bool Roster::is_in_the_run(ParticipantId id) const {
  const std::optional<session::Results>& results = session_.results();
  return session_.remembers(id) ||
         (results && std::ranges::count(results->players, id, &session::PlayerResult::participant) > 0);
}

void Roster::kick(const PlayerIdentity& identity) {
  kicked_.insert(identity);
  if (const auto known = participants_.find(identity); known != participants_.end())
    known->second.kicked = true;
}

const v1::Guest* Roster::find_guest(const std::string& player_id) const {
  const auto found = std::ranges::find(settings_.guests, player_id, &v1::Guest::player_id);
  return found == settings_.guests.end() ? nullptr : &*found;
}

bool Roster::is_guest(const std::string& player_id) const {
  return find_guest(player_id) != nullptr && !kicked_.contains({player_id});
}

const Participant* Roster::find(ParticipantId id) const {
  const auto found = std::ranges::find(participants_, id, [](const auto& entry) { return entry.second.id; });
  return found == participants_.end() ? nullptr : &found->second;
}

void Roster::name_players(v1::RunResults& results) const {
  for (v1::RunResults::Player& result : *results.mutable_players()) {
    const Participant* participant = find(ParticipantId{result.participant()});
    if (participant == nullptr) continue;
    result.set_player_id(participant->player_id);
    result.set_name(participant->name);
  }
}

}  // namespace packraid::services
