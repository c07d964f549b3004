#include "sim/session/patrols.hpp"

#include <algorithm>

namespace packraid::session {
namespace {

squad::Trip trip_of(const pack::Member& member, const squad::Trooper& trooper) {
  const auto& destination = member.destination;
  if (!destination || destination->layer != pack::Layer::objective || destination->point != trooper.place ||
      member.route.asked != destination->point) {
    return squad::Trip::none;
  }
  if (member.route.unreachable) return squad::Trip::unreachable;
  if (!member.route.valid) return squad::Trip::none;
  return member.route.finished ? squad::Trip::arrived : squad::Trip::under_way;
}

void brief(squad::Squad& squad, const pack::Horde& horde) {
  const pack::Pack& pack = horde.packs[squad.pack];
  squad.busy = pack.target || pack.memory;
  for (std::size_t i = 0; i < squad.troopers.size(); ++i) {
    const pack::Member& member = horde.members[squad.first + i];
    squad::Trooper& trooper = squad.troopers[i];
    trooper.id = member.id;
    trooper.present = member.active();
    trooper.agent = member.breed->agent;
    trooper.areas = member.areas;
    trooper.at = member.at;
    trooper.trip = trip_of(member, trooper);
  }
}

void loot(Game& game, const squad::Looting& looting) {
  Stage& stage = *game.stage;
  pack::Member& member = stage.horde.members[stage.find_member(looting.member).value()];
  const int items = stage.take_items(looting.stash);
  add_to_score(member.items, items);
  game.cue(CueKind::loot, member.id, looting.stash, items, member.position());
}

squad::SquadStatus status_of(const squad::Squad& squad, const Stage& stage, Ticks now) {
  squad::SquadStatus status{.pack = squad.pack,
                            .objective = squad.objective,
                            .age = squad.objective ? now - squad.chosen_at : Ticks{},
                            .reached = squad.endings[0],
                            .timed_out = squad.endings[1],
                            .invalidated = squad.endings[2]};
  const std::span<const pack::Member> members = stage.members_of(squad);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const pack::Member& member = members[i];
    if (!member.active()) continue;
    if (status.members.empty()) {
      const squad::Trip trip = trip_of(member, squad.troopers[i]);
      status.leader = member.id;
      status.reachable = trip == squad::Trip::under_way || trip == squad::Trip::arrived;
    }
    const bool patrols = member.bound_for(pack::Purpose::patrol);
    status.members.push_back({member.id, squad.troopers[i].role, member.position(),
                              patrols ? std::optional(member.destination->point) : std::nullopt,
                              patrols && member.destination->layer == pack::Layer::squad, member.items});
  }
  status.corpse = squad.objective && std::ranges::any_of(stage.stashes, [&](const squad::Stash& stash) {
                    return stash.corpse && stash.id == squad.objective->entity;
                  });
  return status;
}

}  // namespace

void direct_squads(Game& game) {
  Stage& stage = *game.stage;
  const squad::Situation situation{stage.terrain, game.rules.squads, stage.catalog, stage.squads, game.now};
  for (squad::Squad& squad : stage.squads) {
    brief(squad, stage.horde);
    if (const auto looting = squad::decide(squad, situation)) loot(game, *looting);
    const std::span<pack::Member> members = stage.members_of(squad);
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i].rally = squad.troopers[i].rally;
      members[i].objective = squad.troopers[i].place;
    }
  }
}

squad::Report report_squads(const Game& game) {
  const Stage& stage = *game.stage;
  const std::span<const squad::Objective> catalog = stage.catalog.objectives();
  squad::Report report{
      {catalog.begin(), catalog.end()}, {}, game.rules.squads.splinter, game.rules.squads.leash};
  for (const squad::Squad& squad : stage.squads) {
    squad::SquadStatus status = status_of(squad, stage, game.now);
    if (!status.members.empty()) report.squads.push_back(std::move(status));
  }
  return report;
}

}  // namespace packraid::session
