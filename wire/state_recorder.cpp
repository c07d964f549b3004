#include "wire/state_recorder.hpp"

#include "sim/core/state_hash.hpp"
#include "sim/session/session.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/session_messages.hpp"

namespace packraid::wire {
namespace {

using ListChange = v1::RecordedState::ListChange;

// Each hash covers all that is written of its item, and nothing that the frame gives.

std::uint64_t reasons_hash(const pack::Explanation& why) {
  StateHash hash;
  hash.add(why.enemy.id, why.enemy.type, why.enemy.pack, why.enemy.intent, why.enemy.target, why.enemy.action,
           std::hash<std::string>()(why.why), why.knowledge, why.grace_left, why.role, why.layer, why.halt);
  for (const pack::PlayerLook& look : why.looks) hash.add(look.seat, look.look);
  return hash.value();
}

std::uint64_t route_hash(const pack::Explanation& why) {
  StateHash hash;
  hash.add(why.destination);
  for (const Vec3 corner : why.path) hash.add(corner);
  return hash.value();
}

std::uint64_t objective_hash(const squad::Objective& objective) {
  return StateHash()
      .add(objective.id, objective.kind, objective.position, objective.entity, objective.priority)
      .value();
}

std::uint64_t squad_hash(const squad::SquadStatus& squad) {
  StateHash hash;
  hash.add(squad.pack, squad.leader, squad.objective ? objective_hash(*squad.objective) : 0, squad.corpse,
           squad.reachable, squad.reached, squad.timed_out, squad.invalidated);
  for (const squad::MemberStatus& member : squad.members)
    hash.add(member.id, member.role, member.destination, member.returning, member.items);
  return hash.value();
}

void add_reasons(const pack::Explanation& why, v1::RecordedState& state) {
  v1::EnemyStatus& enemy = *state.add_enemies();
  write_explanation(why, enemy);
  enemy.clear_position();
  enemy.clear_destination();
  enemy.clear_path();
  for (v1::EnemyStatus::Look& look : *enemy.mutable_looks()) look.clear_distance();
}

void add_route(const pack::Explanation& why, v1::RecordedState& state) {
  const auto add_point = [](Vec3 point, google::protobuf::RepeatedField<std::int32_t>& numbers) {
    for (const float metres : {point.x, point.y, point.z}) numbers.Add(to_centimetres(metres));
  };
  v1::RecordedState::Route& route = *state.add_routes();
  if (why.destination) add_point(*why.destination, *route.mutable_destination_cm());
  for (const Vec3 corner : why.path) add_point(corner, *route.mutable_path_cm());
}

void add_objective(const squad::Objective& objective, v1::RecordedState& state) {
  write_objective(objective, *state.add_catalog());
}

void add_squad(const squad::SquadStatus& squad, v1::RecordedState& state) {
  v1::SquadStatus& written = *state.add_squads();
  write_squad(squad, written);
  for (v1::SquadStatus::Member& member : *written.mutable_members()) member.clear_position();
}

/// How one of a state's lists is written.
template <class Item>
struct ListWriter {
  std::uint64_t (*hash_of)(const Item&);
  void (*add)(const Item&, v1::RecordedState&);
  ListChange* (v1::RecordedState::*change)();

  void write(const std::vector<Item>& items, std::vector<std::uint64_t>& baseline,
             v1::RecordedState& state) const {
    const std::size_t size_before = baseline.size();
    baseline.resize(items.size());
    bool changed = size_before != items.size();
    for (std::size_t place = 0; place < items.size(); ++place) {
      const std::uint64_t hash = hash_of(items[place]);
      if (std::exchange(baseline[place], hash) == hash && place < size_before) continue;
      add(items[place], state);
      (state.*change)()->add_places(place);
      changed = true;
    }
    if (changed) (state.*change)()->set_size(items.size());
  }
};

constexpr ListWriter<pack::Explanation> reasons_list{reasons_hash, add_reasons,
                                                     &v1::RecordedState::mutable_enemy_change};
constexpr ListWriter<pack::Explanation> route_list{route_hash, add_route,
                                                   &v1::RecordedState::mutable_route_change};
constexpr ListWriter<squad::Objective> catalog_list{objective_hash, add_objective,
                                                    &v1::RecordedState::mutable_catalog_change};
constexpr ListWriter<squad::SquadStatus> squad_list{squad_hash, add_squad,
                                                    &v1::RecordedState::mutable_squad_change};

}  // namespace

Result<PendingTick> StateRecorder::encode(v1::RecordedTick& tick, const session::Session& session) {
  if (encoder_.key_due()) baseline_ = {};
  v1::RecordedState& state = *tick.mutable_state();
  state.Clear();
  write_frame(session, *state.mutable_frame());
  write_enemies(session, state);
  write_squads(session, state);
  return encoder_.encode(tick);
}

void StateRecorder::write_frame(const session::Session& session, v1::Frame& frame) {
  Snapshot snapshot = snapshot_of(session);
  write_snapshot_delta(baseline_.snapshot, snapshot, frame);
  baseline_.snapshot = std::move(snapshot);
  for (const session::Cue& cue : session.cues()) write_cue(cue, session.now(), *frame.add_cues());

  v1::RunState run = run_state_of(session, Seat());
  std::string run_bytes = run.SerializeAsString();
  if (baseline_.run == run_bytes) return;
  baseline_.run = std::move(run_bytes);
  *frame.mutable_run() = std::move(run);
}

void StateRecorder::write_enemies(const session::Session& session, v1::RecordedState& state) {
  std::vector<pack::Explanation> explanations;
  explanations.reserve(session.enemies().size());
  for (const pack::Enemy& enemy : session.enemies())
    explanations.push_back(session.explain(enemy.id).value());
  reasons_list.write(explanations, baseline_.enemies, state);
  route_list.write(explanations, baseline_.routes, state);
}

void StateRecorder::write_squads(const session::Session& session, v1::RecordedState& state) {
  const squad::Report report = session.squads();
  catalog_list.write(report.catalog, baseline_.catalog, state);
  squad_list.write(report.squads, baseline_.squads, state);
  if (std::exchange(baseline_.splinter, report.splinter) != report.splinter)
    state.set_splinter(report.splinter);
  if (std::exchange(baseline_.leash, report.leash) != report.leash) state.set_leash(report.leash);
}

}  // namespace packraid::wire
