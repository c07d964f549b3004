#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "services/session/party_settings.hpp"
#include "sim/session/session.hpp"

namespace packraid::services {

/// Past this many, a session takes no stranger, so that the list need never forget anyone.
constexpr std::size_t max_kicked_players = 1024;

/// A player's id, or else the secret key of a client that has none.
struct PlayerIdentity {
  std::string player_id;
  std::string key;

  friend auto operator<=>(const PlayerIdentity&, const PlayerIdentity&) = default;
};

/// Someone who has had a seat.
struct Participant {
  ParticipantId id;
  std::string player_id;  ///< Empty if it has none.
  std::string name;       ///< Never empty.
  const content::LoadoutOption* loadout = nullptr;
  bool kicked = false;
};

/// Who is who in one session, and who may join it.
class Roster {
 public:
  /// What a join would make of its sender.
  struct Applicant {
    Participant participant;
    bool needs_unlock = false;  ///< It may have that loadout only if it has bought it.
  };

  /// Both must outlive the roster.
  Roster(const PartySettings& settings, const session::Session& session)
      : settings_(settings), session_(session) {}

  const PartySettings& settings() const { return settings_; }

  /// `token_player` is the subject of a player's token, or empty. Fails with NOT_YOURS or BAD_ID.
  Result<PlayerIdentity> identify(const v1::Join& join, const std::string& token_player) const;
  /// Fails with KICKED or NOT_INVITED.
  Status check_admits(const PlayerIdentity& identity) const;
  /// Whether there would be room to kick this player, who has no seat. Fails with TOO_MANY_PLAYERS.
  Status check_room_to_kick(const PlayerIdentity& identity) const;
  /// Changes nothing. Fails with BAD_NAME or LOADOUT_NOT_FOUND.
  Result<Applicant> consider(const PlayerIdentity& identity, const v1::Join& join) const;
  /// Once the simulation has seated what `consider` gave.
  void enrol(const PlayerIdentity& identity, Participant participant);
  void kick(const PlayerIdentity& identity);

  /// Whether it is on the guest list, and has not been kicked.
  bool is_guest(const std::string& player_id) const;
  /// Not null for one whom the run remembers or has a result for. Good until the next `enrol`.
  const Participant* find(ParticipantId id) const;
  /// Gives each result its player's id and name.
  void name_players(v1::RunResults& results) const;

 private:
  const v1::Guest* find_guest(const std::string& player_id) const;
  Status choose_name(const v1::Join& join, Participant& participant) const;
  Status choose_loadout(const v1::Join& join, Applicant& applicant) const;
  bool is_in_the_run(ParticipantId id) const;

  const PartySettings& settings_;
  const session::Session& session_;
  std::map<PlayerIdentity, Participant> participants_;
  ParticipantId last_participant_;
  std::set<PlayerIdentity> kicked_;
};

}  // namespace packraid::services
