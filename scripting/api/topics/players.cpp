#include "scripting/api/topics/topics.hpp"
#include "sim/session/movement_keys.hpp"

namespace packraid::scripting::api {
namespace {

using session::EntityView;

template <auto member>
int stance_member(Call& call, const EntityView& view) {
  return call.give(view.stance.*member);
}

template <auto member>
int score_member(Call& call, const EntityView& view) {
  return call.give(view.score.*member);
}

int holds_button(Call& call) {
  const std::size_t button = call[0].one_of(NameListId::button);
  const std::optional<EntityView> view = call.view();
  return call.give(view && (view->buttons >> button & 1U) != 0);
}

int revive_player(Call& call) {
  const int health = call[0].maybe(&Argument::points).value_or(call.run.rules.player.revive_health);
  return call.give_result(call.game().revive(call.id(), health, call[1].entity_or_nobody(ClassId::player)),
                          false);
}

int set_movement(Call& call) {
  const Options options(call, 0);
  std::vector<session::MovementNumber> numbers;
  for (const Parameter& key : table().record("Movement").keys) {
    if (const auto value = options[key.name].maybe(&Argument::number)) numbers.push_back({key.name, *value});
  }
  const Ticks notice = call[1].maybe(&Argument::duration).value_or(session::default_movement_notice);
  return call.give_outcome(call.game().set_movement(call.id(), numbers, notice));
}

Record movement_record() {
  Record record{"Movement",
                "Numbers of a mission's `[movement]`, in its units, that can differ from player to player.",
                {{"speed", "number?", "Of walking."}}};
  for (const session::MovementKey& key : session::movement_keys) {
    if (!key.fixed) record.keys.push_back({key.name, "number?"});
  }
  return record;
}

std::vector<Property> player_properties() {
  using session::Score;
  using session::Stance;
  return {
      {"items", "integer", "How many it has looted.", view_member<&EntityView::items>},
      {"seat", "integer", "From 0.",
       [](Call& call, const EntityView& view) { return call.give(view.id.value - 1); }},
      {"loadout", "string", "The id of its loadout, or an empty string.", view_member<&EntityView::name>},
      {"weapon", "string", "The name of the weapon in its hands.",
       [](Call& call, const EntityView& view) {
         return call.give(call.run.rules.weapons.at(view.type).name);
       }},
      {"shield", "integer", "`damage` and `add_shield` change it.", view_member<&EntityView::shield>},
      {"max_shield", "integer", "With its loadout's scaling.", view_member<&EntityView::max_shield>},
      {"down", "boolean", "Until it is revived.", view_member<&EntityView::down>},
      {"connected", "boolean", "If not, it keeps its seat but is no target.",
       view_member<&EntityView::connected>},
      {"aim", "Vec", "The same as `facing`.", view_member<&EntityView::facing>},
      {"crouched", "boolean", "Whether it crouches.", stance_member<&Stance::crouched>},
      {"airborne", "boolean", "Whether it jumps or falls.", stance_member<&Stance::airborne>},
      {"sprinting", "boolean", "Whether it sprints.", stance_member<&Stance::sprinting>},
      {"dashing", "boolean", "Whether it dashes.", stance_member<&Stance::dashing>},
      {"climbing", "boolean", "Whether it is on a ladder.", stance_member<&Stance::climbing>},
      {"kills", "integer", "In this run.", score_member<&Score::kills>},
      {"damage_dealt", "integer", "In this run.", score_member<&Score::damage_dealt>},
      {"damage_taken", "integer", "In this run.", score_member<&Score::damage_taken>},
      {"downs", "integer", "How often it has gone down in this run.", score_member<&Score::downs>},
      {"revives", "integer", "How often it has revived others in this run.", score_member<&Score::revives>},
      {"rewards", "integer", "What it has been paid in this run. `reward` adds to it.",
       score_member<&Score::rewards>},
  };
}

}  // namespace

void describe_players(Table& api) {
  Class& player =
      api.define(ClassId::player, {.name = "Player",
                                   .variable = "player",
                                   .parent = ClassId::fighter,
                                   .doc = "It keeps its handle through stages, and if it returns."});
  player.properties = player_properties();
  player.functions = {
      {"holds",
       {{"button", "ButtonName"}},
       {"boolean"},
       "Whether it holds the button, and can act.",
       holds_button},
      {"add_shield",
       {{"amount", "number"}},
       {"integer", "Reason?"},
       "Like `heal`, for the shield.",
       [](Call& call) { return call.give_result(call.game().add_shield(call.id(), call[0].points()), 0); }},
      {"revive",
       {{"health", "number?"}, {"by", "Player?"}},
       outcome(),
       "Stands it up, by default with the mission's `revive_health`. False unless it was down.",
       revive_player,
       30},
      {"reward",
       {{"amount", "number"}},
       outcome(),
       "Adds to what it is paid when this stage is cleared.",
       [](Call& call) { return call.give_outcome(call.game().reward(call.id(), call[0].points())); }},
      {"set_movement",
       {{"numbers", "Movement"}, {"notice", "number?"}},
       outcome(),
       "After `notice` seconds it moves by the mission's numbers with these in their place, so `{}` restores "
       "them. The default, a third of a second, lets its client hear in time and predict without error.",
       set_movement,
       150},
      {"place",
       {{"at", "Point"}},
       outcome(),
       "Puts it on the floor nearest to the point.",
       [](Call& call) { return call.give_outcome(call.game().place(call.id(), call[0].point())); },
       200},
  };
  api.records.push_back(movement_record());
}

}  // namespace packraid::scripting::api
