#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

using session::Rules;
using session::RunPlan;
using Strings = std::vector<std::string>;

Strings followed_by(Strings first, const Strings& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// By their bits in `EntityView::buttons`.
Strings button_names(const Rules& rules, const RunPlan&) {
  return followed_by(Strings(session::built_in_buttons.begin(), session::built_in_buttons.end()),
                     session::names_in(rules.declared.buttons));
}

/// By `EntityKind`, with the game's own in the place of the last.
Strings any_kind_names(const Rules& rules, const RunPlan&) {
  Strings names;
  for (int kind = 0; kind < static_cast<int>(session::EntityKind::game); ++kind) {
    names.emplace_back(session::kind_name({.kind = static_cast<session::EntityKind>(kind)}, rules.declared));
  }
  return followed_by(names, session::names_in(rules.declared.kinds));
}

template <auto last>
Strings names_up_to(const Rules&, const RunPlan&) {
  Strings names;
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    names.emplace_back(pack::name_of(static_cast<decltype(last)>(value)));
  }
  return names;
}

void describe_names_of_the_game(Table& api) {
  using enum NameList::Source;
  api[NameListId::button] = {"ButtonName", "button", "A built-in button, or one that the mission declares.",
                             declarations, button_names};
  api[NameListId::kind] = {
      "KindName", "kind", "A kind of entity that the mission declares.", declarations,
      [](const Rules& rules, const RunPlan&) { return session::names_in(rules.declared.kinds); }};
  api[NameListId::cue] = {
      "CueName", "cue", "A cue that the mission declares.", declarations,
      [](const Rules& rules, const RunPlan&) { return session::names_in(rules.declared.cues); }};
  api[NameListId::any_kind] = {"AnyKind", "kind", "A built-in kind of entity, or a declared one.",
                               declarations, any_kind_names};
  api[NameListId::kind_or_type] = {"KindOrType", "kind", "An `AnyKind`, or else an `EnemyType`.", content,
                                   [](const Rules& rules, const RunPlan& plan) {
                                     return followed_by(any_kind_names(rules, plan),
                                                        session::names_in(rules.enemies));
                                   }};
  api[NameListId::enemy_type] = {
      "EnemyType", "enemy type", "The name of an enemy type in the game's content.", content,
      [](const Rules& rules, const RunPlan&) { return session::names_in(rules.enemies); }};
  api[NameListId::pack] = {
      "PackName", "pack", "The name of a pack in the game's content.", content,
      [](const Rules&, const RunPlan& plan) { return session::names_in(plan.named_packs); }};
}

}  // namespace

void describe_names(Table& api) {
  describe_names_of_the_game(api);
  using enum NameList::Source;
  api[NameListId::orders] = {"Orders", "orders", "What a pack does while it knows of nobody.", fixed,
                             [](const Rules&, const RunPlan&) { return Strings{"hunt", "patrol", "guard"}; }};
  api[NameListId::intent] = {"Intent", "intent", "What an enemy means to do.", fixed,
                             names_up_to<pack::Intent::cover_grace>};
  api[NameListId::action] = {"Action", "action", "What an enemy is busy with.", fixed,
                             names_up_to<pack::Action::climbing>};
  api[NameListId::stage_goal] = {
      "StageGoal", "stage goal", "What completes a stage: taking the core, killing every enemy, or nothing.",
      fixed, [](const Rules&, const RunPlan&) { return Strings{"core", "cleared", "none"}; }};
  api[NameListId::marker_list] = {"MarkerList", "list of markers", "One of a level's lists of markers.",
                                  fixed, [](const Rules&, const RunPlan&) {
                                    return Strings{"player_spawns", "pack_spawns", "waypoints", "containers",
                                                   "hold_posts",    "cores",       "places"};
                                  }};
  api.aliases.push_back(
      {"Reason", "string",
       "Why a call did nothing, where that is part of play and no mistake: `NO_SUCH_ENTITY` (it is gone), "
       "`NO_CONTACT` (the enemy does not see the player), `NO_PATH`, `PATH_BUDGET_SPENT` (ask again in a "
       "later "
       "tick), `NO_FLOOR`, or `BAD_ENEMY_TYPE` (it does not fit there)."});
}

}  // namespace packraid::scripting::api
