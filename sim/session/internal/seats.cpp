#include "sim/session/internal/seats.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/absence.hpp"
#include "sim/session/internal/game/course.hpp"
#include "sim/session/internal/game/own_movement.hpp"
#include "sim/session/internal/players.hpp"
#include "sim/session/internal/run.hpp"
#include "sim/session/session.hpp"

namespace packraid::session {
namespace {

constexpr ParticipantId unknown_participant{};

const Player* find_seated(const SessionState& state, ParticipantId participant) {
  if (participant == unknown_participant) return nullptr;
  const auto found = std::ranges::find(
      state.players, participant, [&](const Player& player) { return state.avatar(player).participant; });
  return found == state.players.end() ? nullptr : &*found;
}

auto find_leaver(auto& leavers, ParticipantId participant) {
  if (participant == unknown_participant) return leavers.end();
  return std::ranges::find(leavers, participant,
                           [](const Leaver& leaver) { return leaver.avatar.participant; });
}

/// At the limit, forgets a leaver who loses nothing by that.
Status make_room_for_record(SessionState& state) {
  if (state.players.size() + state.leavers.size() < max_participants) return {};
  const auto spare = std::ranges::find_if(state.leavers, [](const Leaver& leaver) {
    return !leaver.unreplaced && leaver.player.score == Score{};
  });
  if (spare == state.leavers.end()) {
    return fail("TOO_MANY_PLAYERS", "{} players have taken part in this run, which is the limit",
                max_participants);
  }
  state.leavers.erase(spare);
  return {};
}

double share_left(const PlayerRules& rules, const Leaver& leaver) {
  const Loadout& loadout = leaver.avatar.loadout;
  return (static_cast<double>(leaver.player.health) + leaver.player.shield) /
         (static_cast<double>(max_health(rules, loadout)) + max_shield(rules, loadout));
}

/// The player carries on where the worst-off unreplaced leaver stopped, though not with its score. Otherwise
/// anyone with a second identity could swap a wounded player for a fresh one. Wounds pass on as a share,
/// since loadouts differ.
void replace_a_leaver(SessionState& state, Player& player) {
  const PlayerRules& rules = state.rules.player;
  const auto leaver = std::ranges::min_element(state.leavers, {}, [&](const Leaver& one) {
    return std::pair(!one.unreplaced, share_left(rules, one));
  });
  if (leaver == state.leavers.end() || !std::exchange(leaver->unreplaced, false)) return;
  player.down = player.down || leaver->player.down;
  Avatar& avatar = state.avatar(player);
  const auto in_own_terms = [&](int points, auto max_points) {
    return scale_points(points, max_points(rules, avatar.loadout), max_points(rules, leaver->avatar.loadout));
  };
  player.health = std::min(player.health, in_own_terms(leaver->player.health, max_health));
  player.shield = std::min(player.shield, in_own_terms(leaver->player.shield, max_shield));
  player.position = leaver->player.position;
  player.stance = leaver->player.stance;
  player.motion = leaver->player.motion;
  avatar.at = leaver->avatar.at;
  avatar.weapon_ready = std::max(avatar.weapon_ready, leaver->avatar.weapon_ready);
  avatar.cover_ready = std::max(avatar.cover_ready, leaver->avatar.cover_ready);
  avatar.hurt_at = std::max(avatar.hurt_at, leaver->avatar.hurt_at);
  avatar.acts_from = std::max(avatar.acts_from, leaver->avatar.acts_from);
  avatar.absence = std::exchange(leaver->avatar.absence, Absence{});
  avatar.cover = std::exchange(leaver->avatar.cover, {});
}

Result<Player*> fill_seat(SessionState& state, Seat seat, ParticipantId participant, const Loadout& loadout) {
  const auto own = find_leaver(state.leavers, participant);
  const bool is_new = own == state.leavers.end();
  if (is_new) TRY(make_room_for_record(state));
  Player& player =
      *state.players.insert(std::ranges::upper_bound(state.players, seat, {}, &Player::seat), {seat});
  Avatar& avatar = state.avatar(player);
  const bool has_own_place = !is_new && own->unreplaced;
  if (is_new) {
    avatar.participant = participant;
    avatar.loadout = loadout;
    seat_afresh(state, player);
  } else {
    player = own->player;
    player.seat = seat;
    avatar = std::move(own->avatar);
    state.leavers.erase(own);
  }
  if (!has_own_place) replace_a_leaver(state, player);
  for (Cover& piece : state.stage->cover) {
    if (std::ranges::count(avatar.cover, piece.id) > 0) piece.owner = seat;
  }
  return &player;
}

}  // namespace

Status take_seat(SessionState& state, Seat seat, ParticipantId participant,
                 const std::optional<Loadout>& loadout) {
  if (seat.value >= state.rules.seats) {
    return fail("BAD_SEAT", "there is no seat {}: this session has {}", seat.value, state.rules.seats);
  }
  if (loadout) TRY(check_loadout(state.rules, *loadout));
  Player* player = state.find_player(seat);
  const Player* seated = find_seated(state, participant);
  if (seated != nullptr && seated != player) {
    return fail("ALREADY_SEATED", "participant {} has seat {} already", participant.value,
                seated->seat.value);
  }
  if (player != nullptr && seated == nullptr && participant != unknown_participant)
    return fail("SEAT_TAKEN", "seat {} is taken", seat.value);
  if (player == nullptr) player = TRY(fill_seat(state, seat, participant, loadout.value_or(Loadout{})));
  if (loadout && state.phase == Phase::waiting) equip(state, *player, *loadout);
  state.stage->party_size = std::max(state.stage->party_size, state.players.size());

  Avatar& avatar = state.avatar(*player);
  avatar.waiting.clear();
  settle_own_movement(state, *player);
  avatar.last_submitted = player->last_input = 0;
  player->connected = true;
  state.update_targets();
  return {};
}

void hold_seat(SessionState& state, Seat seat) {
  Player* player = state.find_player(seat);
  if (player == nullptr) return;
  begin_absence(state, *player);
  player->connected = false;
  state.avatar(*player).waiting.clear();
  state.update_targets();
  state.publish_enemies();
}

void free_seat(SessionState& state, Seat seat) {
  const Player* player = state.find_player(seat);
  if (player == nullptr) return;
  hold_seat(state, seat);
  note_leaver(state, *player);
  Avatar avatar = std::exchange(state.avatar(*player), {});
  // Before play begins there is nothing to keep.
  if (state.phase != Phase::waiting) state.leavers.push_back({*player, std::move(avatar), true});
  std::erase_if(state.players, [&](const Player& other) { return other.seat == seat; });
}

bool has_record(const SessionState& state, ParticipantId participant) {
  return find_seated(state, participant) != nullptr ||
         find_leaver(state.leavers, participant) != state.leavers.end();
}

}  // namespace packraid::session
