#include "sim/pack/internal/patrols.hpp"

#include <algorithm>
#include <limits>

#include "sim/pack/internal/stashes.hpp"

namespace packraid::pack {
namespace {

squad::Trip trip_of(const Member& member, const squad::SquadMember& in_squad) {
  const auto& destination = member.destination;
  if (!destination || destination->layer != Layer::objective || destination->point != in_squad.place ||
      member.route.asked != destination->point) {
    return squad::Trip::none;
  }
  if (member.route.unreachable()) return squad::Trip::unreachable;
  if (!member.route.has_path()) return squad::Trip::none;
  return member.route.finished() ? squad::Trip::arrived : squad::Trip::under_way;
}

void update_squad(squad::Squad& squad, const Roster& roster) {
  const Pack& pack = roster.packs[squad.pack];
  squad.busy = pack.target || pack.memory;
  for (std::size_t i = 0; i < squad.members.size(); ++i) {
    const Member& member = roster.members[squad.first + i];
    squad::SquadMember& in_squad = squad.members[i];
    in_squad.id = member.id;
    in_squad.present = member.active();
    in_squad.agent = member.type->agent;
    in_squad.areas = member.areas;
    in_squad.at = member.at;
    in_squad.trip = trip_of(member, in_squad);
  }
}

void loot(EnemiesState& state, const squad::Looting& looting) {
  Member& member = state.roster.members[state.find_member(looting.member).value()];
  const int items = empty_stash(state, looting.stash).value();
  member.items += std::min(items, std::numeric_limits<int>::max() - member.items);
  state.lootings.push_back({member.id, looting.stash, items, member.position()});
}

squad::SquadStatus status_of(const squad::Squad& squad, const EnemiesState& state) {
  const auto& [reached, timed_out, invalidated] = squad.endings;
  squad::SquadStatus status{.pack = squad.pack,
                            .objective = squad.objective,
                            .age = squad.objective ? state.now - squad.chosen_at : Ticks{},
                            .reached = reached,
                            .timed_out = timed_out,
                            .invalidated = invalidated};
  const std::span<const Member> members = state.members_of(squad);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    if (!member.active()) continue;
    if (status.members.empty()) {
      const squad::Trip trip = trip_of(member, squad.members[i]);
      status.leader = member.id;
      status.reachable = trip == squad::Trip::under_way || trip == squad::Trip::arrived;
    }
    const bool patrols = member.bound_for(Purpose::patrol);
    status.members.push_back({member.id, squad.members[i].role, member.position(),
                              patrols ? std::optional(member.destination->point) : std::nullopt,
                              patrols && member.destination->layer == Layer::squad, member.items});
  }
  status.corpse = squad.objective && std::ranges::any_of(state.stashes, [&](const squad::Stash& stash) {
                    return stash.corpse && stash.id == squad.objective->entity;
                  });
  return status;
}

}  // namespace

void direct_squads(EnemiesState& state) {
  const squad::SquadContext context{state.terrain, state.squad_settings,         state.catalog, state.squads,
                                    state.now,     state.tactics.answers_perches};
  for (squad::Squad& squad : state.squads) {
    update_squad(squad, state.roster);
    if (const auto looting = squad::decide(squad, context)) loot(state, *looting);
    const std::span<Member> members = state.members_of(squad);
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i].rally = squad.members[i].rally;
      members[i].objective = squad.members[i].place;
    }
  }
}

void add_hunts(EnemiesState& state) {
  for (const Event& event : state.events) {
    if (event.kind == EventKind::lost_sight) state.catalog.add_hunt(entity_of(*event.player), event.position);
  }
}

void call_off_hunt(EnemiesState& state, Seat seat) {
  state.catalog.remove(entity_of(seat));
  for (const squad::Squad& squad : state.squads) {
    if (!hunts(squad, seat)) continue;
    for (Member& hunter : state.members_of(squad)) hunter.objective.reset();
  }
}

bool hunts(const squad::Squad& squad, Seat seat) {
  return squad.objective && squad.objective->entity == entity_of(seat);
}

squad::Report report_squads(const EnemiesState& state) {
  const std::span<const squad::Objective> catalog = state.catalog.objectives();
  squad::Report report{
      {catalog.begin(), catalog.end()}, {}, state.squad_settings.splinter, state.squad_settings.leash};
  for (const squad::Squad& squad : state.squads) {
    squad::SquadStatus status = status_of(squad, state);
    if (!status.members.empty()) report.squads.push_back(std::move(status));
  }
  return report;
}

}  // namespace packraid::pack
