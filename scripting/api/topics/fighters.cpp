#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

int deal_damage(Call& call) {
  const int amount = call[0].points();
  const Options options(call, 1);
  const EntityId source = options["source"].source();
  const std::string_view cause = options["cause"].maybe(&Argument::text).value_or("script");
  const Result<int> lost = call.game().damage(call.id(), amount, source, cause);
  call.run.sandbox.charge(0);  // Raises if `on.damage` failed.
  return call.give_result(lost, 0);
}

void write_hit_amount(Call& call) {
  call.self<HitObject>().amount =
      call.assigned().rounded(-session::max_game_points, session::max_game_points);
}

void describe_hits(Table& api) {
  Class& hit =
      api.define(ClassId::hit, {.name = "Hit", .variable = "hit", .doc = "What `on.damage` is given."});
  hit.properties = {
      {.name = "target", .type = "Player|Enemy", .doc = "Who is hit.", .read = user_value<hit_slot::target>},
      {.name = "source",
       .type = "Player|Enemy|nil",
       .doc = "Who deals it. Nil if nobody does, or it has gone since it fired.",
       .read = user_value<hit_slot::source>},
      {.name = "amount",
       .type = "number",
       .doc = "The damage. It is rounded when it is set, and none is done at 0 or less.",
       .read = [](Call& call) { return call.give(call.self<HitObject>().amount); },
       .write = write_hit_amount},
      {.name = "cause",
       .type = "string",
       .doc = "A weapon's name; `strike`, `lunge`, `bolt` or `shell`; or a script's own word.",
       .read = user_value<hit_slot::cause>},
  };
}

}  // namespace

void describe_fighters(Table& api) {
  using session::EntityView;
  Class& fighter = api.define(
      ClassId::fighter,
      {.name = "Fighter", .variable = "fighter", .parent = ClassId::entity, .doc = "A player or an enemy."});
  fighter.properties = {
      {"health", "integer", "`damage` and `heal` change it.", view_member<&EntityView::health>},
      {"max_health", "integer", "Its type's, or a player's with its loadout.",
       view_member<&EntityView::max_health>},
      {"eye", "Vec", "Where it sees and shoots from.", view_member<&EntityView::eye>},
      {"facing", "Vec", "A direction of length 1.", view_member<&EntityView::facing>},
  };
  fighter.functions = {
      {"damage",
       {{"amount", "number"}, {"details", "Damage?"}},
       {"integer", "Reason?"},
       "Deals damage, rounded, through `on.damage`, and gives the health and shield lost. An enemy is the "
       "source of harm only to a player that it sees itself.",
       deal_damage,
       100},
      {"heal",
       {{"amount", "number"}},
       {"integer", "Reason?"},
       "Adds health, rounded and up to the maximum, and gives what was gained. A player who is down gains "
       "none.",
       [](Call& call) { return call.give_result(call.game().heal(call.id(), call[0].points()), 0); }},
      {"stun",
       {{"seconds", "number"}},
       outcome(),
       "For that long an enemy does nothing, and a player only aims.",
       [](Call& call) { return call.give_outcome(call.game().stun(call.id(), call[0].duration())); },
       30},
  };
  api.records.push_back(
      {"Damage",
       "Where a script's damage comes from.",
       {{"source", "Entity?",
         "A player, an enemy, or one of the game's own entities, which stands for its source."},
        {"cause", "string?", "What `hit.cause` is. By default `script`."}}});
  describe_hits(api);
}

}  // namespace packraid::scripting::api
