#include "wire/frames/game_fields.hpp"

#include <algorithm>
#include <utility>

#include "packraid/v1/session.pb.h"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/game_messages.hpp"

namespace packraid::wire {
namespace {

using session::FieldValue;

constexpr int numbers_in_a_field_change = 3;

std::pair<std::uint32_t, std::uint32_t> place_in_list(const FieldValue& one) {
  return {one.entity.value, one.field};
}

/// Appends `combine` of the two values of each field that either list has, unless that is 0.
template <class Combine>
void merge_fields(FieldSpan left, FieldSpan right, Combine combine, FieldList& out) {
  for (auto a = left.begin(), b = right.begin(); a != left.end() || b != right.end();) {
    const bool in_left = b == right.end() || (a != left.end() && place_in_list(*a) <= place_in_list(*b));
    const bool in_right = !in_left || (b != right.end() && place_in_list(*a) == place_in_list(*b));
    FieldValue merged = in_left ? *a : *b;
    merged.value = combine(in_left ? (a++)->value : 0, in_right ? (b++)->value : 0);
    if (merged.value != 0) out.push_back(merged);
  }
}

bool belongs_to(EntityId player, EntityId entity, const Snapshot& snapshot) {
  if (entity == player) return true;
  const auto row = std::ranges::lower_bound(snapshot.entities, entity.value, {}, &EntityRow::id);
  return row != snapshot.entities.end() && row->id == entity.value &&
         row->fields[v1::Entity::KIND] >= first_game_kind &&
         std::cmp_equal(row->fields[v1::Entity::SOURCE], player.value);
}

bool is_removed_by(const v1::Frame& frame, const FieldValue& one) {
  return std::ranges::binary_search(frame.removed(), one.entity.value);
}

Result<FieldList> read_field_changes(std::span<const EntityRow> entities, const v1::Frame& frame) {
  const auto& numbers = frame.game_fields();
  if (numbers.size() % numbers_in_a_field_change != 0)
    return malformed_frame(frame, "ends in the middle of a game's field");
  FieldList changes;
  std::pair<std::uint32_t, std::uint32_t> last;
  for (int i = 0; i < numbers.size(); i += numbers_in_a_field_change) {
    const std::uint32_t id = wrapping_plus(last.first, numbers[i]);
    const std::uint32_t field = numbers[i + 1];
    if (i > 0 && std::pair(id, field) <= last)
      return malformed_frame(frame, "lists a game's fields out of order");
    if (!std::ranges::binary_search(entities, id, {}, &EntityRow::id))
      return malformed_frame(frame, "has a field of an entity that is not there");
    last = {id, field};
    // A later server may allow more fields.
    if (field < session::max_game_fields)
      changes.push_back({EntityId{id}, static_cast<std::uint8_t>(field), numbers[i + 2]});
  }
  return changes;
}

}  // namespace

FieldSpan fields_of_entity(FieldSpan fields, std::uint32_t id) {
  const auto found = std::ranges::equal_range(fields, EntityId{id}, {}, &FieldValue::entity);
  return {found.begin(), found.end()};
}

void list_fields_seen(const Snapshot& snapshot, const session::Declarations& declared,
                      std::optional<Seat> owner, FieldList& fields) {
  fields.clear();
  for (const FieldValue& one : snapshot.fields) {
    const bool is_for_all = one.field < declared.fields.size() && !declared.fields[one.field].owner_only;
    if (is_for_all || (owner && belongs_to(entity_of(*owner), one.entity, snapshot))) fields.push_back(one);
  }
}

Snapshot as_seen_from(Seat seat, Snapshot snapshot, const session::Declarations& declared) {
  FieldList seen;
  list_fields_seen(snapshot, declared, seat, seen);
  snapshot.fields = std::move(seen);
  return snapshot;
}

void list_field_changes(FieldSpan before, FieldSpan after, FieldList& changes) {
  changes.clear();
  merge_fields(after, before, wrapping_minus, changes);
}

FieldList with_field_changes(FieldSpan before, FieldSpan changes) {
  FieldList after;
  after.reserve(before.size() + changes.size());
  merge_fields(before, changes, wrapping_plus, after);
  return after;
}

void write_field_delta(FieldSpan before, FieldSpan after, v1::Frame& frame) {
  frame.clear_game_fields();
  FieldList changes;
  list_field_changes(before, after, changes);
  std::uint32_t previous_id = 0;
  for (const FieldValue& change : changes) {
    if (is_removed_by(frame, change)) continue;
    const std::uint32_t id = change.entity.value;
    frame.add_game_fields(wrapping_minus(id, std::exchange(previous_id, id)));
    frame.add_game_fields(change.field);
    frame.add_game_fields(change.value);
  }
}

Result<FieldList> apply_field_delta(FieldSpan before, std::span<const EntityRow> entities,
                                    const v1::Frame& frame) {
  const Result<FieldList> changes = read_field_changes(entities, frame);
  if (!changes) return changes.error();
  FieldList kept(before.begin(), before.end());
  std::erase_if(kept, [&](const FieldValue& one) { return is_removed_by(frame, one); });
  return with_field_changes(kept, *changes);
}

void write_snapshot_delta(const Snapshot& before, const Snapshot& after, v1::Frame& frame) {
  write_delta(before.entities, after.entities, frame);
  write_field_delta(before.fields, after.fields, frame);
}

}  // namespace packraid::wire
