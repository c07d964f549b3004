#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "sim/session/input.hpp"
#include "sim/session/internal/game/game_state.hpp"
#include "sim/session/internal/stage.hpp"
#include "sim/session/scaling.hpp"

namespace packraid::session {

/// A pack that knew of a player who is away, or came within sight of its place.
struct AlertedPack {
  std::size_t pack = 0;
  float distance = 0;  ///< The least that its nearest member has been from the player since.
};

/// What a player who is away will come back to.
struct Absence {
  std::optional<pack::Event> hit;  ///< The attacks that were under way.
  std::vector<AlertedPack> alerted;
};

/// The part of a player that only the simulation reads.
struct Avatar {
  ParticipantId participant;
  world::NavPoint at;  ///< It has no polygon if the controller moves the player.
  std::vector<Input> waiting;
  std::uint32_t last_submitted = 0;
  Ticks credit{};
  Ticks weapon_ready{};
  Ticks cover_ready{};
  Ticks hurt_at{};
  Ticks tended_at{};               ///< When someone last worked on reviving it.
  int shield_charge = 0;           ///< Toward the next point, in points a second times ticks.
  bool walked = false;             ///< Since the last decision.
  std::vector<EntityId> cover;     ///< The pieces that it has standing, oldest first.
  std::optional<Absence> absence;  ///< From a disconnect until the first tick after its return.
  Ticks acts_from{};               ///< Steps before this one only aim.
  Loadout loadout;
  int damage_owed = 0;       ///< Hundredths of a point that rounding took from its hits so far.
  Ticks steps_owed{};        ///< The ticks since its last step from a footing, less its steps since.
  bool interacting = false;  ///< It held that button in its last step, on a level that has doors.
  GameAvatar game;
};

/// The record of a player who has given up its seat.
struct Leaver {
  Player player;
  Avatar avatar;
  /// It left during this stage, and nobody has joined in its place.
  bool unreplaced = false;
};

/// Stops at the largest int, which an endless stage could otherwise pass.
inline void add_to_score(int& total, int amount) {
  total += std::min(amount, std::numeric_limits<int>::max() - total);
}

/// Whether enemies can know of it.
inline bool is_standing(const Player& player) { return player.connected && !player.down; }

/// The whole state of a session, which the files of this folder share.
struct SessionState {
  Rules rules;
  std::optional<movement::Rules> controller;  ///< Follows from the rules.
  RunPlan plan;
  std::uint64_t seed = 0;

  Ticks now{};
  std::uint32_t epoch = 0;
  Phase phase{};
  bool start_held = false;
  Ticks started_at{};
  Random random;
  EntityIds ids;
  std::size_t stage_index = 0;
  std::optional<Stage> stage;
  std::optional<Seat> core_taken_by;
  std::optional<Results> results;

  std::vector<Player> players;        ///< The taken seats, in order.
  std::vector<Avatar> avatars;        ///< By seat.
  std::vector<Leaver> leavers;        ///< In the order in which they left.
  std::vector<pack::Target> targets;  ///< As the enemies were last told.

  std::uint32_t last_cue = 0;
  std::vector<Cue> cues;
  // What the enemies did in the last tick. These are copies, since the tick may have ended their stage.
  std::vector<pack::Event> events;
  pack::Audit audit;

  std::vector<pack::Enemy> enemies;

  std::optional<GameState> game;  ///< If the game has rules of its own.

  Player* find_player(Seat seat);
  Avatar& avatar(const Player& player) { return avatars[player.seat.value]; }
  const Avatar& avatar(const Player& player) const { return avatars[player.seat.value]; }
  PartyScale party_scale() const { return scale_for_party(plan.party_scaling, stage->party_size); }
  Goal stage_goal() const { return game ? game->stage.goal : plan.stages[stage_index].goal; }

  void cue(CueKind kind, EntityId source, EntityId target, int amount, Vec3 position,
           pack::AttackKind attack = {});
  /// Tells the enemies who is connected and standing, and where. They forget anyone else at once.
  void update_targets();
  /// Brings `enemies` up to date with the stage.
  void publish_enemies();
};

}  // namespace packraid::session
