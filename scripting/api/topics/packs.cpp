#include <fmt/core.h>

#include <utility>

#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

/// A list gives its members in order, and counts give theirs in the order of `pairs`.
std::vector<session::MemberPlan> read_members(Call& call, const Argument& members) {
  if (members.type() != LUA_TTABLE) members.must_be("a list of enemy types, or a table of counts by type");
  lua_State* lua = call.run.lua;
  std::vector<session::MemberPlan> plans;
  const int keys = call.run.sandbox.push_keys(members.index());
  const int list = lua_gettop(lua);
  for (int i = 1; i <= keys; ++i) {
    lua_rawgeti(lua, list, i);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, members.index());
    const Argument key(call, list + 1, "each key of members");
    const Argument value(call, list + 2, "each value of members");
    const bool listed = key.type() == LUA_TNUMBER;
    const session::MemberPlan member{.type = (listed ? value : key).one_of(NameListId::enemy_type)};
    plans.insert(plans.end(), listed ? 1 : value.whole(0, session::max_members), member);
    if (plans.size() > session::max_members) members.refuse(fmt::format("at most {}", session::max_members));
    lua_settop(lua, list);
  }
  lua_pop(lua, 1);
  if (plans.empty()) members.refuse("a pack needs at least one");
  return plans;
}

session::PackPlan read_pack(Call& call, const Options& options) {
  const Argument named = options["pack"];
  const Argument members = options["members"];
  if (named.given() == members.given()) call.refuse("give either pack or members");
  if (named.given()) return call.run.plan.named_packs[named.one_of(NameListId::pack)];
  session::PackPlan plan{.members = read_members(call, members)};
  plan.name = call.run.rules.enemies[plan.members.front().type].name;
  return plan;
}

int spawn_pack(Call& call) {
  constexpr std::int64_t instructions_for_each_member = 500;
  const Options options(call, 0);
  session::PackPlan plan = read_pack(call, options);
  if (const auto at = options["at"].maybe(&Argument::point)) {
    plan.position = at;
    plan.spawn.clear();
    for (session::MemberPlan& member : plan.members) member.position.reset();
  }
  if (const Argument orders = options["orders"]; orders.given()) {
    plan.orders = static_cast<pack::Orders>(orders.one_of(NameListId::orders));
  }
  if (const auto name = options["name"].maybe(&Argument::text)) plan.name = *name;
  if (const auto respawn = options["respawn"].maybe(&Argument::duration)) plan.respawn = respawn;
  call.run.sandbox.charge(static_cast<std::int64_t>(plan.members.size()) * instructions_for_each_member);
  const Result<session::PackId> spawned = call.game().spawn_pack(std::move(plan));
  if (!spawned) call.refuse(spawned.error().message);
  return call.give(*spawned);
}

int make_noise(Call& call) {
  const Vec3 at = call[0].point();
  const float range = call[1].metres();
  return call.require(call.game().noise(at, range, call[2].entity_or_nobody(ClassId::player)));
}

int list_members(Call& call) {
  call.game().list_members(call.self<PackObject>().id, call.run.listed);
  return call.give(call.run.listed);
}

int set_orders(Call& call) {
  const auto orders = static_cast<pack::Orders>(call[0].one_of(NameListId::orders));
  const std::optional<Vec3> post = call[1].maybe(&Argument::point);
  return call.give_outcome(call.game().order_pack(call.self<PackObject>().id, orders, post, call.origin(2)));
}

int alert_pack(Call& call) {
  const EntityId player = call[0].entity(ClassId::player);
  const Vec3 at = call[call[1].given() ? 1 : 0].point();
  return call.give_outcome(call.game().alert(call.self<PackObject>().id, player, at, call.origin(2)));
}

void describe_pack_class(Table& api) {
  Class& pack =
      api.define(ClassId::pack, {.name = "Pack",
                                 .variable = "pack",
                                 .doc = "Enemies who share a target, and what they know of it. Like an "
                                        "entity it has one handle, which is safe to use once it is gone."});
  pack.properties = {
      {.name = "name",
       .type = "string",
       .doc = "Several packs may share one.",
       .read = user_value<handle_slot::kept>},
      {.name = "exists",
       .type = "boolean",
       .doc = "Whether it has a living member, or one that waits for a respawn.",
       .read = [](Call& call) { return call.give(pack_exists(call.run, call.self<PackObject>().id)); }},
      data_property(),
  };
  pack.functions = {
      {"members", {}, {"Enemy[]"}, "Those that live.", list_members, 20},
      {"set_orders",
       {{"orders", "Orders"}, {"post", "Point?"}, {"reason", "string?"}},
       outcome(),
       "Changes what it does while it knows of nobody. A guarding pack goes to `post` first.",
       set_orders,
       200},
      {"alert",
       {{"player", "Player"}, {"at", "Point?"}, {"reason", "string?"}},
       outcome(),
       "It hears the player at the point, by default where the player is, however far that is. It gains no "
       "contact, so it must still see the player to attack.",
       alert_pack,
       100},
  };
}

}  // namespace

void describe_packs(Table& api) {
  describe_pack_class(api);
  api.add_to_game({
      {"packs",
       {},
       {"Pack[]"},
       "All that exist.",
       [](Call& call) { return call.give(call.game().packs()); },
       20},
      {"spawn_pack",
       {{"pack", "PackSpawn"}},
       {"Pack"},
       "Its members stand on the floor around the point at once. Those who find no room start on top of "
       "others, and shuffle clear. It is an error if there is no floor.",
       spawn_pack,
       500},
      {"noise",
       {{"at", "Point"}, {"range", "number"}, {"player", "Player?"}},
       {},
       "Packs that hear it take it for the player's, by default the nearest player's.",
       make_noise,
       100},
  });
  api.records.push_back(
      {"PackSpawn",
       "What `game.spawn_pack` spawns. It has either `pack` or `members`.",
       {{"pack", "PackName?", "A pack of the game's content."},
        {"members", "(EnemyType[]|table<EnemyType, integer>)?",
         "`{\"crawler\", \"spitter\"}`, or `{crawler = 3, spitter = 1}`."},
        {"at", "Point?", "By default, the level's pack spawns in turn."},
        {"orders", "Orders?", "By default the named pack's, or `hunt`."},
        {"name", "string?", "By default the named pack's, or its first member's type."},
        {"respawn", "number?", "Seconds after which a dead member comes back. By default it does not."}}});
}

}  // namespace packraid::scripting::api
