#include "sim/session/internal/game/packs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/hooks.hpp"

namespace packraid::session {
namespace {

EntityId first_to_see(const SessionState& state, std::size_t pack, int seat) {
  const auto found = std::ranges::find_if(state.enemies, [&](const pack::Enemy& enemy) {
    return enemy.pack == pack && (enemy.contacts >> seat & 1) != 0;
  });
  return found == state.enemies.end() ? EntityId{} : found->id;
}

void announce_contacts(SessionState& state, std::size_t number, std::uint16_t contacts) {
  PackRecord& pack = state.game->stage.packs[number];
  for (unsigned left = std::exchange(pack.contacts, contacts) ^ contacts; left != 0; left &= left - 1) {
    const int seat = std::countr_zero(left);
    const EntityId spotter = (contacts >> seat & 1) != 0 ? first_to_see(state, number, seat) : EntityId{};
    post_event(state,
               event::ContactChanged{pack.id, entity_of(Seat{static_cast<std::uint8_t>(seat)}), spotter});
  }
}

/// The pack that had this number before.
void forget_pack(SessionState& state, std::size_t number) {
  announce_contacts(state, number, 0);
  const auto forget = [&](Avatar& avatar) {
    if (avatar.absence)
      std::erase_if(avatar.absence->alerted, [&](const AlertedPack& one) { return one.pack == number; });
  };
  std::ranges::for_each(state.avatars, forget);
  std::ranges::for_each(state.leavers, forget, &Leaver::avatar);
}

Status check_pack_plan(const Rules& rules, const PackPlan& pack) {
  TRY(check_text("the name of a pack", pack.name, max_game_name_bytes));
  TRY(check_between("the number of a pack's members", pack.members.size(), 1, max_members));
  TRY(check_point("the position of a pack", pack.position.value_or(Vec3{})));
  for (const MemberPlan& member : pack.members) {
    if (member.type >= rules.enemies.size())
      return fail("BAD_ARGUMENT", "there is no enemy type {}", member.type);
    TRY(check_point("the position of a member", member.position.value_or(Vec3{})));
  }
  return {};
}

std::vector<pack::Cylinder> standing_bodies(const SessionState& state) {
  std::vector<pack::Cylinder> bodies;
  bodies.reserve(state.targets.size() + state.stage->enemies.bodies().size());
  for (const pack::Target& player : state.targets) bodies.push_back(player.body);
  for (const pack::Body& body : state.stage->enemies.bodies()) {
    if (body.alive) bodies.push_back(body.shape);
  }
  return bodies;
}

}  // namespace

PackId record_pack(SessionState& state, std::size_t number, const std::string& name) {
  GameState& game = *state.game;
  if (number >= game.stage.packs.size()) game.stage.packs.resize(number + 1);
  forget_pack(state, number);
  game.stage.packs[number] = {PackId{++game.last_pack.value}, name};
  return game.last_pack;
}

Result<std::size_t> number_of_pack(const SessionState& state, PackId pack) {
  const std::vector<PackRecord>& packs = state.game->stage.packs;
  const std::size_t number = std::ranges::find(packs, pack, &PackRecord::id) - packs.begin();
  if (state.stage->enemies.has_members(number)) return number;
  return fail("NO_SUCH_ENTITY", "pack {} is gone", pack.value);
}

void announce_new_enemies(SessionState& state) {
  GameStage& stage = state.game->stage;
  const std::size_t known = stage.enemies.size();
  for (const pack::Body& body : state.stage->enemies.bodies()) {
    if (body.alive && body.id > stage.newest_enemy) stage.enemies.push_back({body.id});
  }
  const auto newcomers = std::span(stage.enemies).subspan(known);
  std::ranges::sort(newcomers, {}, &EnemyRecord::id);
  for (const EnemyRecord& enemy : newcomers)
    post_event(state, event::EnemySpawned{stage.newest_enemy = enemy.id});
}

void announce_contacts_and_intents(SessionState& state) {
  state.publish_enemies();
  GameStage& stage = state.game->stage;
  std::array<std::uint16_t, pack::max_packs> contacts{};
  for (const pack::Enemy& enemy : state.enemies) contacts[enemy.pack] |= enemy.contacts;
  for (std::size_t pack = 0; pack < stage.packs.size(); ++pack)
    announce_contacts(state, pack, contacts[pack]);

  // Every living enemy has a record, so the two lists then go side by side.
  if (stage.enemies.size() != state.enemies.size()) {
    std::erase_if(stage.enemies,
                  [&](const EnemyRecord& one) { return find_by_id(state.enemies, one.id) == nullptr; });
  }
  for (auto enemy = state.enemies.begin(); EnemyRecord & record : stage.enemies) {
    const pack::Intent before = std::exchange(record.intent, (enemy++)->intent);
    if (before != record.intent) post_event(state, event::IntentChanged{record.id, record.intent, before});
  }
}

Status check_contact(const EntityView& enemy, Seat seat) {
  using pack::Action;
  const bool is_able = enemy.exists && enemy.action != Action::stunned && enemy.action != Action::disabled;
  if (is_able && (enemy.contacts >> seat.value & 1) != 0) return {};
  return fail("NO_CONTACT", "enemy {} does not see seat {}, or cannot act", enemy.id.value, seat.value);
}

Result<PackId> GameControls::spawn_pack(PackPlan pack) {
  TRY(check_pack_plan(rules(), pack));
  pack = TRY(lay_out_pack(rules(), plan().stages[stage()], terrain(), standing_bodies(state_),
                          state_.game->last_pack.value, std::move(pack)));
  const std::size_t number = TRY(state_.stage->spawn_in_play(pack));
  const PackId id = record_pack(state_, number, pack.name);
  announce_new_enemies(state_);
  return id;
}

std::vector<PackId> GameControls::packs() const {
  std::vector<PackId> ids;
  for (std::size_t number = 0; const PackRecord& pack : state_.game->stage.packs) {
    if (state_.stage->enemies.has_members(number++)) ids.push_back(pack.id);
  }
  std::ranges::sort(ids);
  return ids;
}

std::string_view GameControls::pack_name(PackId pack) const {
  const std::vector<PackRecord>& packs = state_.game->stage.packs;
  const auto found = std::ranges::find(packs, pack, &PackRecord::id);
  return found == packs.end() ? std::string_view() : found->name;
}

void GameControls::list_members(PackId pack, std::vector<EntityId>& ids) const {
  ids.clear();
  const Result<std::size_t> number = number_of_pack(state_, pack);
  if (!number) return;
  for (const pack::Body& body : state_.stage->enemies.bodies_of(*number)) {
    if (body.alive) ids.push_back(body.id);
  }
}

}  // namespace packraid::session
