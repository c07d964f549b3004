#include "wire/session_messages.hpp"

#include <google/protobuf/unknown_field_set.h>

#include "sim/session/session.hpp"
#include "wire/frames/game_messages.hpp"

namespace packraid::wire {
namespace {

std::string word(auto value) { return std::string(name_of(value)); }

void write_results(const session::Results& results, v1::RunResults& out) {
  out.set_stages_cleared(results.stages_cleared);
  out.set_duration_ticks(results.duration.count());
  for (const session::PlayerResult& result : results.players) {
    const session::Score& score = result.score;
    v1::RunResults::Player& player = *out.add_players();
    player.set_seat(result.seat.value);
    player.set_rewards(score.rewards);
    player.set_items(score.items);
    player.set_kills(score.kills);
    player.set_damage_dealt(score.damage_dealt);
    player.set_damage_taken(score.damage_taken);
    player.set_downs(score.downs);
    player.set_revives(score.revives);
    player.set_participant(result.participant.value);
    player.set_left(result.left);
  }
}

}  // namespace

void write_explanation(const pack::Explanation& why, v1::EnemyStatus& out) {
  out.set_id(why.enemy.id.value);
  out.set_type(why.type);
  out.set_pack(why.enemy.pack);
  write_vector(why.enemy.position, *out.mutable_position());
  for (const pack::PlayerLook& look : why.looks) {
    v1::EnemyStatus::Look& written = *out.add_looks();
    written.set_seat(look.seat.value);
    written.set_outcome(word(look.look));
    written.set_distance(look.distance);
  }
  out.set_intent(word(why.enemy.intent));
  out.set_why(why.why);
  if (why.enemy.target) out.set_target_seat(why.enemy.target->value);
  out.set_knowledge(word(why.knowledge));
  out.set_grace_left_ticks(why.grace_left.count());
  out.set_action(word(why.enemy.action));
  out.set_role(why.role);
  if (why.destination) write_vector(*why.destination, *out.mutable_destination());
  out.set_layer(word(why.layer));
  out.set_halt(word(why.halt));
  for (const Vec3 corner : why.path) write_vector(corner, *out.add_path());
}

void write_objective(const squad::Objective& objective, v1::SquadObjective& out) {
  out.set_id(objective.id.value);
  out.set_kind(word(objective.kind));
  write_vector(objective.position, *out.mutable_position());
  out.set_entity(objective.entity.value_or(EntityId{}).value);
  out.set_priority(objective.priority);
}

void write_squad(const squad::SquadStatus& squad, v1::SquadStatus& out) {
  out.set_pack(squad.pack);
  out.set_leader(squad.leader.value);
  if (squad.objective) write_objective(*squad.objective, *out.mutable_objective());
  out.set_corpse(squad.corpse);
  out.set_reachable(squad.reachable);
  out.set_reached(squad.reached);
  out.set_timed_out(squad.timed_out);
  out.set_invalidated(squad.invalidated);
  for (const squad::MemberStatus& member : squad.members) {
    v1::SquadStatus::Member& written = *out.add_members();
    written.set_id(member.id.value);
    written.set_role(word(member.role));
    write_vector(member.position, *written.mutable_position());
    if (member.destination) write_vector(*member.destination, *written.mutable_destination());
    written.set_returning(member.returning);
    written.set_items(member.items);
  }
}

v1::RunState run_state_of(const session::Session& session, Seat owner) {
  v1::RunState run;
  run.set_epoch(session.epoch());
  run.set_phase(static_cast<v1::RunState::Phase>(session.phase()));
  run.set_stage(session.stage());
  run.set_owner(owner.value);
  if (session.results()) write_results(*session.results(), *run.mutable_results());
  write_goals(session.goals(), run);
  return run;
}

v1::Welcome welcome_to(const session::Session& session, Seat seat) {
  const session::Rules& rules = session.rules();
  v1::Welcome welcome;
  welcome.set_seat(seat.value);
  welcome.set_seats(rules.seats);
  for (const session::StagePlan& stage : session.plan().stages) welcome.add_levels(stage.level_name);
  for (const pack::EnemyType& type : rules.enemies) {
    v1::Welcome::EnemyType& written = *welcome.add_enemy_types();
    written.set_name(type.name);
    written.set_radius(type.radius);
    written.set_height(type.height);
    written.set_health(type.health);
  }
  for (const session::Weapon& weapon : rules.weapons) welcome.add_weapons(weapon.name);
  welcome.set_player_speed(rules.player.speed);
  welcome.set_player_eye_height(rules.player.eye_height);
  if (!rules.declared.empty()) write_declarations(rules.declared, *welcome.mutable_game());
  return welcome;
}

v1::SessionStatus status_of(const session::Session& session, Seat owner) {
  v1::SessionStatus status;
  status.set_tick(session.now().count());
  status.set_state_hash(session.hash());
  *status.mutable_run() = run_state_of(session, owner);
  for (const session::Player& player : session.players()) {
    v1::SessionStatus::Seat& seat = *status.add_seats();
    seat.set_seat(player.seat.value);
    seat.set_connected(player.connected);
  }
  for (const pack::Enemy& enemy : session.enemies())
    write_explanation(*session.explain(enemy.id), *status.add_enemies());
  const squad::Report report = session.squads();
  for (const squad::Objective& objective : report.catalog) write_objective(objective, *status.add_catalog());
  for (const squad::SquadStatus& squad : report.squads) write_squad(squad, *status.add_squads());
  status.set_splinter(report.splinter);
  status.set_leash(report.leash);
  return status;
}

void append_field(std::string& message, int number, std::string_view field) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number)->assign(field);
  std::string written;
  fields.SerializeToString(&written);
  message += written;
}

}  // namespace packraid::wire
