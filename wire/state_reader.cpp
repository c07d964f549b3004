#include "wire/state_reader.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/session_messages.hpp"

namespace packraid::wire {
namespace {

using google::protobuf::RepeatedPtrField;

constexpr std::uint32_t max_list_items = 16'384;
constexpr std::size_t max_recent_cues = 1024;

/// False if the change does not fit its items.
template <class Item>
bool change_list(bool changed, const v1::RecordedState::ListChange& change,
                 const RepeatedPtrField<Item>& items, RepeatedPtrField<Item>& list) {
  if (!changed) return items.empty();
  if (change.size() > max_list_items || change.places_size() != items.size()) return false;
  const int size = static_cast<int>(change.size());
  while (list.size() > size) list.RemoveLast();
  while (list.size() < size) list.Add();
  for (int i = 0; i < items.size(); ++i) {
    if (change.places(i) >= change.size()) return false;
    list[static_cast<int>(change.places(i))] = items[i];
  }
  return true;
}

Vec3 position_of(const std::vector<EntityRow>& entities, std::uint32_t id) {
  const auto row = std::ranges::lower_bound(entities, id, {}, &EntityRow::id);
  if (row == entities.end() || row->id != id) return {};
  return from_centimetres(row->fields[v1::Entity::X], row->fields[v1::Entity::Y], row->fields[v1::Entity::Z]);
}

void restore_route(const v1::RecordedState::Route& route, v1::EnemyStatus& enemy) {
  const auto point = [](const auto& numbers, int first) {
    return from_centimetres(numbers[first], numbers[first + 1], numbers[first + 2]);
  };
  if (route.destination_cm_size() == 3)
    write_vector(point(route.destination_cm(), 0), *enemy.mutable_destination());
  for (int first = 0; first + 3 <= route.path_cm_size(); first += 3)
    write_vector(point(route.path_cm(), first), *enemy.add_path());
}

/// Puts back what a recording leaves out of a status because the entities give it.
void restore_from_entities(const Snapshot& snapshot, v1::SessionStatus& status) {
  for (const session::Player& player : view_of(snapshot).players) {
    v1::SessionStatus::Seat& seat = *status.add_seats();
    seat.set_seat(player.seat.value);
    seat.set_connected(player.connected);
  }
  for (v1::EnemyStatus& enemy : *status.mutable_enemies()) {
    const Vec3 position = position_of(snapshot.entities, enemy.id());
    write_vector(position, *enemy.mutable_position());
    for (v1::EnemyStatus::Look& look : *enemy.mutable_looks())
      look.set_distance(glm::distance(position, position_of(snapshot.entities, look.seat() + 1)));
  }
  for (v1::SquadStatus& squad : *status.mutable_squads()) {
    for (v1::SquadStatus::Member& member : *squad.mutable_members())
      write_vector(position_of(snapshot.entities, member.id()), *member.mutable_position());
  }
}

}  // namespace

Result<TickState> StateReader::at(int tick) {
  const int first_wanted = tick - recent_cue_span.count();
  if (!in_step_ || recording_.position() > tick ||
      recording_.position() < recording_.key_before(first_wanted) - 1) {
    recording_.go_to_key_before(first_wanted);
    sum_ = {};
    cues_.clear();
  }
  in_step_ = false;
  while (recording_.position() < tick) {
    if (recording_.position() == recording_.tick_count() && !recording_.damage()) {
      return fail("NO_SUCH_TICK", "there is no tick {}: the recording has {}", tick, recording_.tick_count());
    }
    TRY(read_next());
  }
  in_step_ = true;
  return tick_state();
}

Status StateReader::read_next() {
  const v1::RecordedTick tick = TRY(recording_.next()).value();
  const int number = recording_.position();
  if (recording_.key_before(number) == number) sum_ = {};
  if (!add(tick.state())) {
    return fail("RECORDING_DAMAGED",
                "the recording is damaged: the state of tick {} does not follow from the one before", number);
  }
  sum_.status.set_tick(number);
  sum_.status.set_state_hash(tick.state_hash());

  const Ticks now(number);
  for (const v1::Cue& written : tick.state().frame().cues()) {
    if (std::optional<session::Cue> cue = read_cue(written, now)) cues_.emplace_back(*cue).tick = now;
  }
  while (!cues_.empty() && (cues_.size() > max_recent_cues || now - cues_.front().tick > recent_cue_span))
    cues_.pop_front();
  return {};
}

bool StateReader::add(const v1::RecordedState& state) {
  Result<std::vector<EntityRow>> entities = apply_delta(sum_.entities, state.frame());
  if (!entities) return false;
  Result<FieldList> fields = apply_field_delta(sum_.fields, *entities, state.frame());
  if (!fields) return false;
  sum_.entities = *std::move(entities);
  sum_.fields = *std::move(fields);
  v1::SessionStatus& status = sum_.status;
  if (state.frame().has_run()) *status.mutable_run() = state.frame().run();
  if (state.has_splinter()) status.set_splinter(state.splinter());
  if (state.has_leash()) status.set_leash(state.leash());
  return change_list(state.has_enemy_change(), state.enemy_change(), state.enemies(),
                     *status.mutable_enemies()) &&
         change_list(state.has_route_change(), state.route_change(), state.routes(), sum_.routes) &&
         change_list(state.has_catalog_change(), state.catalog_change(), state.catalog(),
                     *status.mutable_catalog()) &&
         change_list(state.has_squad_change(), state.squad_change(), state.squads(),
                     *status.mutable_squads()) &&
         sum_.routes.size() == status.enemies_size();
}

TickState StateReader::tick_state() const {
  const v1::RunState& run = sum_.status.run();
  TickState state{
      {Ticks(recording_.position()), run.epoch(), read_phase(run), run.stage(), sum_.entities, sum_.fields},
      sum_.status,
      cues_};
  restore_from_entities(state.snapshot, state.status);
  for (int i = 0; i < sum_.routes.size(); ++i)
    restore_route(sum_.routes[i], *state.status.mutable_enemies(i));
  return state;
}

}  // namespace packraid::wire
