#include "sim/session/internal/game/orders.hpp"

#include <algorithm>
#include <array>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/packs.hpp"

namespace packraid::session {
namespace {

constexpr Ticks for_good = Ticks::max();

std::string point_in_words(Vec3 point) {
  return fmt::format("[{:.1f}, {:.1f}, {:.1f}]", point.x, point.y, point.z);
}

OrderNote note_of(const SessionState& state, const pack::Script& script) {
  return {script.walk_to ? "ordered it to " + point_in_words(*script.walk_to) : "ordered it to hold still",
          state.now + script.duration};
}
OrderNote note_of(const SessionState& /*state*/, const pack::SetEnabled& order) {
  return {"disabled it", order.enabled ? Ticks{} : for_good};
}
OrderNote note_of(const SessionState& state, const pack::SetType& order) {
  return {"made it of type " + in_quotes(state.rules.enemies[order.type].name), for_good};
}
OrderNote note_of(const SessionState& /*state*/, const pack::SetAreas& /*order*/) {
  return {"set the areas that it may walk on", for_good};
}

OrderNote signed_by(OrderOrigin origin, const OrderNote& note) {
  return {fmt::format("The script at {} {}{}{}. ", origin.where, note.text, origin.reason.empty() ? "" : ": ",
                      origin.reason),
          note.until};
}

Status check_origin(OrderOrigin origin) {
  return check_text("the reason for an order", origin.reason, max_game_text_bytes);
}

const pack::Target* find_target(const SessionState& state, EntityId player) {
  const auto found =
      std::ranges::find(state.targets, player, [](const pack::Target& one) { return entity_of(one.seat); });
  return found == state.targets.end() ? nullptr : &*found;
}

}  // namespace

void add_orders_to_why(const SessionState& state, pack::Explanation& explanation) {
  if (!state.game) return;
  const auto begin_with = [&](const OrderNote& note) {
    if (state.now < note.until) explanation.why.insert(0, note.text);
  };
  const PackRecord& pack = state.game->stage.packs[explanation.enemy.pack];
  begin_with(pack.note);
  begin_with(pack.alert);
  if (const EnemyRecord* enemy = find_by_id(state.game->stage.enemies, explanation.enemy.id))
    std::ranges::for_each(enemy->notes, begin_with);
}

void forget_replaced_order(SessionState& state, const pack::Order& order) {
  if (EnemyRecord* record = state.game ? find_by_id(state.game->stage.enemies, order.member) : nullptr)
    record->notes.at(order.what.index()) = {};
}

Status GameControls::order(const pack::Order& order, OrderOrigin origin) {
  TRY(check_origin(origin));
  TRY(existing_entity(state_, order.member, {EntityKind::enemy}));
  TRY(state_.stage->enemies.order(order));
  announce_new_enemies(state_);  // It has no record yet if the run has only just started.
  const OrderNote note = std::visit([&](const auto& what) { return note_of(state_, what); }, order.what);
  find_by_id(state_.game->stage.enemies, order.member)->notes.at(order.what.index()) =
      signed_by(origin, note);
  return {};
}

Status GameControls::order_pack(PackId pack, pack::Orders orders, std::optional<Vec3> post,
                                OrderOrigin origin) {
  TRY(check_origin(origin));
  TRY(check_point("a pack's post", post.value_or(Vec3{})));
  const std::size_t number = TRY(number_of_pack(state_, pack));
  TRY(state_.stage->enemies.set_orders(number, orders, post));
  const std::string what = fmt::format(
      "ordered its pack to {}{}", std::array{"hunt", "patrol", "guard"}.at(static_cast<std::size_t>(orders)),
      post ? " " + point_in_words(*post) : "");
  state_.game->stage.packs[number].note = signed_by(origin, {what, for_good});
  return {};
}

Status GameControls::alert(PackId pack, EntityId player, Vec3 position, OrderOrigin origin) {
  TRY(check_origin(origin));
  TRY(check_point("the position", position));
  const std::size_t number = TRY(number_of_pack(state_, pack));
  const Seat seat = TRY(existing_player(state_, player))->seat;
  if (find_target(state_, player) == nullptr)
    return fail("NO_SUCH_ENTITY", "seat {} is down or away", seat.value);
  TRY(state_.stage->enemies.alert(number, seat, position));
  state_.game->stage.packs[number].alert = signed_by(
      origin, {fmt::format("alerted its pack to seat {}", seat.value), now() + rules().tactics.memory});
  return {};
}

Status GameControls::noise(Vec3 position, float range, EntityId player) {
  TRY(check_point("the position of a noise", position));
  TRY(check_distance("the range of a noise", range));
  if (state_.targets.empty()) return {};
  const pack::Target* maker = find_target(state_, player);
  if (maker == nullptr) {
    maker = &*std::ranges::min_element(
        state_.targets, {}, [&](const pack::Target& one) { return glm::distance(one.body.feet, position); });
  }
  return state_.stage->enemies.noise(maker->seat, position, range);
}

}  // namespace packraid::session
