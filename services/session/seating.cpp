#include "services/session/seating.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {

SeatedPlayer* Seating::on(const Stream& stream) {
  const auto found = std::ranges::find_if(
      players_, [&](const SeatedPlayer& player) { return player.feed && &player.feed->stream() == &stream; });
  return found == players_.end() ? nullptr : &*found;
}

SeatedPlayer* Seating::in(Seat seat) {
  const auto found = std::ranges::find(players_, seat, &SeatedPlayer::seat);
  return found == players_.end() ? nullptr : &*found;
}

const SeatedPlayer* Seating::find(const PlayerIdentity& identity) const {
  const auto found = std::ranges::find(players_, identity, &SeatedPlayer::identity);
  return found == players_.end() ? nullptr : &*found;
}

Seat Seating::owner(const std::string& owning_player) const {
  for (const SeatedPlayer& player : players_) {
    if (!owning_player.empty() && player.identity.player_id == owning_player) return player.seat;
  }
  return players_.empty() ? Seat{} : players_.front().seat;
}

Result<Seat> Seating::choose_seat(const PlayerIdentity& identity, const v1::Join& join) const {
  if (const SeatedPlayer* seated = find(identity)) return seated->seat;
  TRY(roster_.check_room_to_kick(identity));
  const int seats = session_->rules().seats;
  if (join.has_seat() && std::cmp_greater_equal(join.seat(), seats)) {
    return fail("BAD_SEAT", "there is no seat {}: they are 0 to {}", join.seat(), seats - 1);
  }
  for (int number = 0; number < seats; ++number) {
    const Seat seat{static_cast<std::uint8_t>(number)};
    if (session_->player(seat) == nullptr && (!join.has_seat() || join.seat() == seat.value)) return seat;
  }
  if (join.has_seat()) return fail("SEAT_TAKEN", "seat {} is taken", join.seat());
  return fail("SESSION_FULL", "all {} seats are taken", seats);
}

Result<SeatedPlayer*> Seating::take_seat(const PlayerIdentity& identity, Participant participant, Seat seat) {
  const content::CrewHelp crew = roster_.settings().crew.value_or(content::CrewHelp{});
  TRY(session_.join(seat, participant.id, content::equip(*participant.loadout, crew, session_->rules())));
  SeatedPlayer* player = in(seat);
  if (player == nullptr) player = &players_.emplace_back(SeatedPlayer{identity, seat, participant.id});
  roster_.enrol(identity, std::move(participant));
  set_ready(*player, false);
  return player;
}

void Seating::disconnect(SeatedPlayer& player) {
  player.feed.reset();
  player.held_until = session_->now() + (player.arrived ? seat_hold_ : Ticks{});
  set_ready(player, false);
  std::ignore = session_.call(v1::RecordedCall::DISCONNECT, player.seat);  // It fails for no joined seat.
}

void Seating::remove(SeatedPlayer& player) {
  if (player.feed) disconnect(player);
  player.held_until = session_->now();
  release_lapsed_seats();
}

void Seating::release_lapsed_seats() {
  const auto lapsed = [this](const SeatedPlayer& player) {
    return !player.feed && player.held_until <= session_->now();
  };
  for (const SeatedPlayer& player : players_) {
    if (lapsed(player)) std::ignore = session_.call(v1::RecordedCall::LEAVE, player.seat);
  }
  party_changed_ |= std::erase_if(players_, lapsed) > 0;
}

void Seating::ban(const PlayerIdentity& identity) {
  roster_.kick(identity);
  party_changed_ = true;
}

void Seating::set_ready(SeatedPlayer& player, bool ready) {
  player.ready = ready;
  party_changed_ = true;
}

void Seating::clear_readiness() {
  for (SeatedPlayer& player : players_) set_ready(player, false);
}

void Seating::hold_start_until_ready() {
  if (!roster_.settings().ready_up || session_->phase() != session::Phase::waiting) return;
  const bool hold =
      std::ranges::any_of(players_, [](const SeatedPlayer& player) { return player.feed && !player.ready; });
  if (hold == session_->start_held()) return;
  std::ignore = session_.call(hold ? v1::RecordedCall::HOLD_START : v1::RecordedCall::ALLOW_START);
}

v1::Party Seating::party() const {
  const PartySettings& settings = roster_.settings();
  v1::Party party;
  for (const session::Player& by_seat : session_->players()) {
    const auto player = std::ranges::find(players_, by_seat.seat, &SeatedPlayer::seat);
    if (player != players_.end()) write_member(*player, *party.add_members());
  }
  for (const v1::Guest& guest : settings.guests) {
    if (!roster_.is_guest(guest.player_id()) || find({guest.player_id()}) != nullptr) continue;
    v1::Guest& expected = *party.add_expected();
    expected.set_player_id(guest.player_id());
    expected.set_name(guest.name().empty() ? guest.player_id() : guest.name());
    expected.set_loadout_id(guest.loadout_id());
  }
  party.set_guests_only(!settings.guests.empty());
  party.set_ready_up(settings.ready_up);
  party.set_start_players(session_->plan().start_players);
  party.set_join_code(settings.join_code);
  if (settings.crew) {
    v1::Party::CrewHelp& crew = *party.mutable_crew();
    crew.set_on_site(settings.crew->on_site);
    crew.set_health_percent(settings.crew->health_percent);
    crew.set_shield_percent(settings.crew->shield_percent);
    crew.set_damage_percent(settings.crew->damage_percent);
  }
  return party;
}

void Seating::write_member(const SeatedPlayer& player, v1::Party::Member& member) const {
  const Participant& participant = *roster_.find(player.participant);
  member.set_seat(player.seat.value);
  member.set_participant(participant.id.value);
  member.set_player_id(participant.player_id);
  member.set_name(participant.name);
  member.set_loadout_id(participant.loadout->id);
  member.set_connected(player.feed.has_value());
  member.set_ready(player.ready);
  member.set_max_health(session_->max_health(player.seat));
  member.set_max_shield(session_->max_shield(player.seat));
  const std::uint32_t carried = session_->loadout(player.seat).weapons;
  for (std::uint32_t slot = 0; slot < session_->rules().weapons.size(); ++slot) {
    if ((carried >> slot & 1U) != 0) member.add_weapons(slot);
  }
}

}  // namespace packraid::services
