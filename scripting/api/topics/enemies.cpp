#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

constexpr int order_instructions = 100;

/// The reason is the last parameter of every order.
int give_order(Call& call, const decltype(pack::Order::what)& what) {
  const session::OrderOrigin origin = call.origin(call.function().parameters.size() - 1);
  return call.give_outcome(call.game().order({call.id(), what}, origin));
}

int enemy_sees(Call& call) {
  const std::optional<Seat> seat = seat_of(call[0].entity(ClassId::player));
  const std::optional<session::EntityView> view = call.view();
  return call.give(seat && view && (view->contacts >> seat->value & 1U) != 0);
}

std::vector<Property> enemy_properties() {
  using session::EntityView;
  return {
      {"type", "EnemyType", "`set_type` changes it.",
       [](Call& call, const EntityView& view) {
         return call.give(call.run.rules.enemies.at(view.type).name);
       }},
      {"pack", "Pack", "That it belongs to.", view_member<&EntityView::pack>},
      {"intent", "Intent", "What it means to do.",
       [](Call& call, const EntityView& view) { return call.give(pack::name_of(view.intent)); }},
      {"action", "Action", "What it is busy with.",
       [](Call& call, const EntityView& view) { return call.give(pack::name_of(view.action)); }},
      {"target", "Player?", "Whom its pack is after.", view_member<&EntityView::target>},
  };
}

}  // namespace

void describe_enemies(Table& api) {
  Class& enemy = api.define(
      ClassId::enemy,
      {.name = "Enemy",
       .variable = "enemy",
       .parent = ClassId::fighter,
       .doc =
           "One life of a pack's member. An order shows in the enemy's \"why\", with the script's file and "
           "line and the `reason`."});
  enemy.properties = enemy_properties();
  const Parameter reason{"reason", "string?"};
  enemy.functions = {
      {"sees",
       {{"player", "Player"}},
       {"boolean"},
       "Whether it has contact with the player itself.",
       enemy_sees},
      {"go_to",
       {{"at", "Point"}, {"seconds", "number"}, reason},
       outcome(),
       "It walks to the point, and does nothing else for that long. It still sees for its pack.",
       [](Call& call) { return give_order(call, pack::Script{call[0].point(), call[1].duration()}); },
       order_instructions},
      {"hold",
       {{"seconds", "number"}, reason},
       outcome(),
       "It stands, and does nothing else for that long.",
       [](Call& call) { return give_order(call, pack::Script{std::nullopt, call[0].duration()}); },
       order_instructions},
      {"resume",
       {reason},
       outcome(),
       "Ends `go_to` or `hold`.",
       [](Call& call) { return give_order(call, pack::Script{}); },
       order_instructions},
      {"set_enabled",
       {{"enabled", "boolean"}, reason},
       outcome(),
       "A disabled enemy sees nothing and does nothing. It can still be hurt.",
       [](Call& call) { return give_order(call, pack::SetEnabled{call[0].flag()}); },
       order_instructions},
      {"set_type",
       {{"type", "EnemyType"}, reason},
       outcome(),
       "It keeps its health, up to the new type's.",
       [](Call& call) { return give_order(call, pack::SetType{call[0].one_of(NameListId::enemy_type)}); },
       2 * order_instructions},
      {"remove",
       {},
       outcome(),
       "Takes it away, with no death and no corpse.",
       [](Call& call) { return call.give_outcome(call.game().remove(call.id())); },
       order_instructions},
  };
}

}  // namespace packraid::scripting::api
