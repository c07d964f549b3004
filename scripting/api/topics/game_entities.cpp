#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

int spawn_entity(Call& call) {
  const std::size_t kind = call[0].one_of(NameListId::kind);
  const Vec3 at = call[1].point();
  EntityId owner = call[2].entity_or_nobody(ClassId::player);
  if (const auto view = call.game().view(owner); !view || !view->exists) owner = {};
  return call.give_result(call.game().spawn(kind, at, owner), std::nullopt);
}

int launch_entity(Call& call) {
  constexpr Ticks default_flight = std::chrono::seconds(5);
  constexpr double max_gravity = 1000;
  session::Launch launch{.kind = call[0].one_of(NameListId::kind)};
  const Options options(call, 1);
  launch.from = options["from"].point();
  launch.velocity = options["velocity"].point();
  if (const Argument gravity = options["gravity"]; gravity.given()) {
    launch.gravity = static_cast<float>(gravity.number_in(-max_gravity, max_gravity));
  }
  launch.duration = options["seconds"].maybe(&Argument::duration).value_or(default_flight);
  launch.source = options["source"].source();
  if (const Argument target = options["target"]; target.given())
    launch.target = target.entity(ClassId::player);
  return call.give_result(call.game().launch(launch), std::nullopt);
}

}  // namespace

void describe_game_entities(Table& api) {
  Class& entity =
      api.define(ClassId::game_entity,
                 {.name = "GameEntity",
                  .variable = "game_entity",
                  .parent = ClassId::entity,
                  .doc = "Of a kind that the mission declares. It blocks nothing, and ends with its stage."});
  entity.properties = {
      {"source", "Player|Enemy|nil", "Who launched it or owns it.",
       view_member<&session::EntityView::source>},
      {"facing", "Vec",
       "A level direction of length 1: the way that it was launched, or that `place` last moved it.",
       view_member<&session::EntityView::facing>},
      {"velocity", "Vec", "In metres a second. Zero unless it was launched.",
       view_member<&session::EntityView::velocity>},
  };
  entity.functions = {
      {"place",
       {{"at", "Point"}},
       outcome(),
       "Moves it to the point, and turns it to face the way that it moved.",
       [](Call& call) { return call.give_outcome(call.game().place(call.id(), call[0].point())); }},
      {"remove",
       {},
       outcome(),
       "Takes it away, with no impact.",
       [](Call& call) { return call.give_outcome(call.game().remove(call.id())); },
       50},
  };
  api.add_to_game({
      {"spawn",
       {{"kind", "KindName"}, {"at", "Point"}, {"owner", "Player?"}},
       {"GameEntity"},
       "Places one of the game's own entities. Its owner is told the fields that are `owner_only`.",
       spawn_entity,
       50},
      {"launch",
       {{"kind", "KindName"}, {"flight", "Flight"}},
       {"GameEntity?", "Reason?"},
       "Sends one flying until `on.impact`. It does no damage of itself. An enemy can launch one only at a "
       "`target` that it sees, and from beside itself. Once that has landed, it can be the `source` of "
       "damage to players in sight of it.",
       launch_entity,
       200},
  });
  api.records.push_back(
      {"Flight",
       "How `game.launch` launches.",
       {{"from", "Point", "Where it starts."},
        {"velocity", "Point", "In metres a second."},
        {"gravity", "number?", "The downward speed that it gains in a second. By default 0."},
        {"seconds", "number?", "After which it lands where it is. By default 5."},
        {"source", "Entity?", "A player's meets enemies, an enemy's meets players, and nobody's meets both."},
        {"target", "Player?", "At whom an enemy launches it."}}});
}

}  // namespace packraid::scripting::api
