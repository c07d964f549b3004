#include <utility>

#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

int set_goal(Call& call) {
  session::GameGoal goal{.id = std::string(call[0].text())};
  const Options options(call, 1);
  goal.text = options["text"].text();
  goal.position = options["at"].maybe(&Argument::point);
  goal.radius = options["radius"].maybe(&Argument::metres).value_or(0);
  if (const auto left = options["seconds"].maybe(&Argument::duration))
    goal.ends_at = call.game().now() + *left;
  return call.require(call.game().set_goal(std::move(goal)));
}

int clear_goal(Call& call) {
  call.game().clear_goal(call[0].text());
  return 0;
}

int set_stage_goal(Call& call) {
  const auto goal = static_cast<session::Goal>(call[0].one_of(NameListId::stage_goal));
  return call.require(call.game().set_stage_goal(goal, call[1].maybe(&Argument::point)));
}

int complete_stage(Call& call) {
  call.game().complete_stage();
  return 0;
}

template <bool victory>
int end_run(Call& call) {
  call.game().end_run(victory);
  return 0;
}

int raise_cue(Call& call) {
  const std::size_t cue = call[0].one_of(NameListId::cue);
  const Options options(call, 1);
  const Argument source = options["source"];
  const Argument target = options["target"];
  const Argument amount = options["amount"];
  const EntityId source_id = source.entity_or_nobody(ClassId::entity);
  const EntityId target_id = target.entity_or_nobody(ClassId::entity);
  const int whole = amount.given() ? amount.rounded(INT32_MIN, INT32_MAX) : 0;
  std::optional<Vec3> at = options["at"].maybe(&Argument::point);
  if (!at && target_id != session::session_entity) at = target.maybe(&Argument::point);
  if (!at && source_id != session::session_entity) at = source.maybe(&Argument::point);
  return call.require(call.game().cue(cue, source_id, target_id, whole, at.value_or(Vec3{})));
}

}  // namespace

void describe_run(Table& api) {
  api.add_to_game({
      {"time",
       {},
       {"number"},
       "Seconds since play began.",
       [](Call& call) { return call.give(call.game().played()); },
       2},
      {"tick",
       {},
       {"integer"},
       "The session's tick, as logs and recordings count it.",
       [](Call& call) { return call.give(call.game().now().count()); },
       2},
      {"stage",
       {},
       {"integer"},
       "The stage that is being played, from 1.",
       [](Call& call) { return call.give(call.game().stage() + 1); },
       2},
      {"set_goal",
       {{"id", "string"}, {"goal", "Goal"}},
       {},
       "Shows the players a goal, in place of any with that id, until the stage ends. It decides nothing.",
       set_goal,
       50},
      {"clear_goal", {{"id", "string"}}, {}, "Takes a goal away, if there is one with that id.", clear_goal},
      {"set_stage_goal",
       {{"goal", "StageGoal"}, {"core", "Point?"}},
       {},
       "Changes what completes this stage. A core is at that point, or else at the level's.",
       set_stage_goal,
       200},
      {"complete_stage",
       {},
       {},
       "Clears this stage at the end of the tick. Clearing the last wins the run.",
       complete_stage},
      {"win",
       {},
       {},
       "Clears this stage and wins the run, at the end of the tick. The first outcome counts.",
       end_run<true>},
      {"lose", {}, {}, "Loses the run at the end of the tick.", end_run<false>},
      {"cue",
       {{"name", "CueName"}, {"details", "Cue?"}},
       {},
       "Tells every client that something happened.",
       raise_cue,
       50},
  });
  api.records.push_back({"Goal",
                         "What `game.set_goal` shows.",
                         {{"text", "string", "For the players to read."},
                          {"at", "Point?", "Where it is."},
                          {"radius", "number?", "Around that point."},
                          {"seconds", "number?", "Clients count these down."}}});
  api.records.push_back({"Cue",
                         "What `game.cue` tells.",
                         {{"source", "Entity?", "Who did it."},
                          {"target", "Entity?", "To whom."},
                          {"amount", "number?", "It is rounded."},
                          {"at", "Point?", "By default where the target is, or else the source."}}});
}

}  // namespace packraid::scripting::api
