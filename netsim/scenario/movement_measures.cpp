#include "netsim/scenario/movement_measures.hpp"

#include <algorithm>

#include "netsim/scenario/level_storeys.hpp"

namespace packraid::netsim {
namespace {

/// What these measures need of a member or a peer.
struct Mover {
  float y = 0;
  bool airborne = false;  ///< On no floor and no ladder.
  bool climbing = false;
  bool dropping = false;
  bool leaping = false;
  bool dashing = false;
  bool sprinting = false;
  bool crouched = false;
};

std::optional<Mover> mover_in(const Snapshot& snapshot, EntityId id) {
  if (const session::Player* player = snapshot.player(id)) {
    const session::Stance& stance = player->stance;
    return Mover{.y = player->position.y,
                 .airborne = stance.airborne && !stance.climbing,
                 .climbing = stance.climbing,
                 .dashing = stance.dashing,
                 .sprinting = stance.sprinting,
                 .crouched = stance.crouched};
  }
  const pack::Enemy* member = snapshot.enemy(id);
  if (member == nullptr) return std::nullopt;
  const bool dropping = member->action == pack::Action::dropping;
  const bool leaping = member->action == pack::Action::leaping;
  return Mover{member->position.y, dropping || leaping, member->action == pack::Action::climbing, dropping,
               leaping};
}

template <auto Field>
std::optional<double> of_mover(const Sample& at) {
  const std::optional<Mover> mover = mover_in(at.now, at.subject);
  return mover ? std::optional(static_cast<double>((*mover).*Field)) : std::nullopt;
}

/// A total of what each tick adds, where the subject was in the same level before and after.
template <double (*Added)(const Mover& before, const Mover& now)>
std::optional<double> of_change(const Sample& at) {
  const std::optional<Mover> before = mover_in(at.before, at.subject);
  const std::optional<Mover> now = mover_in(at.now, at.subject);
  const bool is_same_level = at.before.epoch == at.now.epoch && at.before.stage == at.now.stage;
  return before && now && is_same_level ? Added(*before, *now) : 0;
}

template <bool Mover::* Field>
double began(const Mover& before, const Mover& now) {
  return now.*Field && !(before.*Field) ? 1 : 0;
}

double jumped(const Mover& before, const Mover& now) {
  return now.airborne && !before.airborne && !before.climbing && now.y > before.y ? 1 : 0;
}

double metres_fallen(const Mover& before, const Mover& now) {
  return before.airborne || now.airborne ? std::max(0.0F, before.y - now.y) : 0;
}

double metres_climbed(const Mover& before, const Mover& now) {
  return before.climbing || now.climbing ? std::abs(now.y - before.y) : 0;
}

const std::vector<content::Storey>& storeys_in(const Sample& at) {
  return storeys_of(*at.game.plan.stages.at(at.now.stage).level);
}

std::optional<double> storey_number(const Sample& at) {
  const std::optional<Mover> mover = mover_in(at.now, at.subject);
  if (!mover) return std::nullopt;
  return static_cast<double>(content::storey_at(storeys_in(at), mover->y) + 1);
}

std::optional<double> storeys_above(const Sample& at) {
  const std::optional<double> number = storey_number(at);
  return number ? std::optional(static_cast<double>(storeys_in(at).size()) - *number) : std::nullopt;
}

}  // namespace

std::vector<Measure> movement_measures() {
  using enum Measure::Kind;
  constexpr std::uint8_t about_both = about_member | about_peer;
  return {
      {"height", about_both, number, of_mover<&Mover::y>, false, {}, Measure::may_be_negative},
      {"storey", about_both, number, storey_number},
      {"storeys_above", about_both, number, storeys_above},
      {"airborne", about_both, flag, of_mover<&Mover::airborne>},
      {"on_ladder", about_both, flag, of_mover<&Mover::climbing>},
      {"fell", about_both, total, of_change<metres_fallen>},
      {"climbed", about_both, total, of_change<metres_climbed>},
      {"climbs", about_both, total, of_change<began<&Mover::climbing>>},
      {"drops", about_member, total, of_change<began<&Mover::dropping>>},
      {"leaps", about_member, total, of_change<began<&Mover::leaping>>},
      {"jumps", about_peer, total, of_change<jumped>},
      {"dashes", about_peer, total, of_change<began<&Mover::dashing>>},
      {"crouched", about_peer, flag, of_mover<&Mover::crouched>},
      {"sprinting", about_peer, flag, of_mover<&Mover::sprinting>},
  };
}

}  // namespace packraid::netsim
