#include "wire/frames/datagram_frame.hpp"

#include <utility>

#include "sim/core/fail.hpp"
#include "wire/frames/entity_fields.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/frames/internal/bits.hpp"
#include "wire/frames/internal/datagram_format.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::wire {
namespace {

constexpr Ticks max_extrapolation{10};

Error malformed_datagram(std::string_view what) { return fail("MALFORMED_FRAME", "a datagram {}", what); }

/// All but its tick.
void read_header(BitReader& in, DatagramHeader& header) {
  header.epoch = in.number(order_of::count);
  header.stage = in.number(order_of::count);
  header.playing = in.flag();
  header.proven = in.flag();
  header.last_input = in.number(order_of::input);
  header.last_received_input = header.last_input + in.number(order_of::count);
  header.last_cue = in.number(order_of::cue_number);
}

std::vector<v1::Cue> read_cues(BitReader& in, std::uint32_t last_cue) {
  const std::uint32_t count = in.number(order_of::cue_count);
  std::uint32_t number = last_cue - in.number(order_of::count) - count;
  std::vector<v1::Cue> cues;
  CueFields fields{};
  while (cues.size() < count && !in.failed()) {
    for (std::size_t i = 0; i < fields.size(); ++i)
      fields[i] = wrapping_plus(fields[i], in.signed_number(order_of::cue_fields[i]));
    const auto [ticks_ago, kind, source, target, amount, x, y, z, attack] = fields;
    v1::Cue& cue = cues.emplace_back();
    cue.set_number(++number);
    cue.set_ticks_ago(ticks_ago);
    cue.set_kind(static_cast<v1::Cue::Kind>(kind));
    cue.set_source(source);
    cue.set_target(target);
    cue.set_amount(amount);
    cue.set_x_cm(x);
    cue.set_y_cm(y);
    cue.set_z_cm(z);
    cue.set_attack(static_cast<v1::Cue::Attack>(attack));
  }
  return cues;
}

/// The baseline's entities without those that have gone, and with blank ones for those that have come.
Result<std::vector<TrackedEntity>> read_ids(BitReader& in, std::span<const TrackedEntity> before) {
  // Each entity takes at least a bit, so a few bytes cannot claim a great many.
  const std::size_t max_listed = before.size() + in.bits_left();
  std::vector<TrackedEntity> entities;
  entities.reserve(before.size());
  auto old = before.begin();
  std::uint64_t id = 0;
  std::uint64_t listed = 0;
  for (std::uint32_t runs = in.number(order_of::count); runs > 0 && !in.failed(); --runs) {
    id += in.number(order_of::id_gap);
    const std::uint64_t end = id + in.number(order_of::count) + 1;
    listed += end - id;
    if (end - 1 > UINT32_MAX || listed > max_listed) return malformed_datagram("lists ids that cannot be");
    for (; id < end; ++id) {
      for (; old != before.end() && old->row.id < id; ++old) entities.push_back(*old);
      if (old != before.end() && old->row.id == id) {
        ++old;
      } else {
        entities.push_back({.row = {.id = static_cast<std::uint32_t>(id)}});
      }
    }
  }
  entities.insert(entities.end(), old, before.end());
  return entities;
}

void read_other_fields(BitReader& in, EntityRow& row, FieldList& game_changes) {
  std::uint64_t field = 0;
  for (std::uint32_t left = in.number(order_of::count); left > 0 && !in.failed(); --left, ++field) {
    field += in.number(order_of::field_gap);
    const std::int32_t change = in.signed_number(order_of::field_change);
    // A later server may have more fields.
    if (field < entity_field_count) row.fields[field] = wrapping_plus(row.fields[field], change);
    if (field >= first_game_field && field < first_game_field + session::max_game_fields)
      game_changes.push_back({EntityId{row.id}, static_cast<std::uint8_t>(field - first_game_field), change});
  }
}

/// Returns the changes to the game's own fields.
FieldList read_entities(BitReader& in, Baseline& world) {
  using Field = v1::Entity;
  FieldList game_changes;
  const bool defers_some = in.flag();
  const auto move_order = static_cast<int>(in.bits(bits_of_an_order));
  const auto turn_order = static_cast<int>(in.bits(bits_of_an_order));
  for (TrackedEntity& entity : world.entities) {
    if (defers_some && in.flag()) continue;
    EntityRow row = entity.row;
    if (in.flag()) {
      auto& fields = row.fields;
      fields[Field::X] = wrapping_plus(expected_x(entity, world.tick), in.signed_number(move_order));
      fields[Field::Z] = wrapping_plus(expected_z(entity, world.tick), in.signed_number(move_order));
      fields[Field::YAW] = turned_by(fields[Field::YAW], in.signed_number(turn_order));
      read_other_fields(in, row, game_changes);
    }
    entity = tracked_at(world.tick, row, entity);
  }
  return game_changes;
}

/// Bytes that are no `Frame` are some later server's, and are passed over.
void read_own_fields(std::string_view bytes, const std::optional<session::OwnMovement>& movement_before,
                     DatagramHeader& header) {
  if (bytes.empty()) return;
  v1::Frame fields;
  if (!fields.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return;
  if (fields.has_own_motion()) header.own_motion = read_motion(fields.own_motion());
  if (!fields.has_own_movement()) return;
  const v1::OwnMovement& movement = fields.own_movement();
  header.own_movement = movement.has_rules() ? read_own_movement(movement) : movement_before;
}

Vec2 velocity_of(const TrackedEntity& entity) {
  return Vec2(entity.speed_x, entity.speed_z) * (ticks_per_second / 100.0F / speed_scale);
}

/// Null if none has it. They are in order of `key`.
template <class Range, class Key>
auto* find_by_id(Range& range, std::uint32_t id, Key key) {
  const auto found = std::ranges::lower_bound(range, id, {}, key);
  return found != range.end() && std::invoke(key, *found) == id ? &*found : nullptr;
}

}  // namespace

Result<DatagramFrame> DatagramReader::read(std::string_view datagram) {
  static const HeldFrame nothing;
  BitReader in(datagram);
  if (in.bits(8) != static_cast<std::uint8_t>(DatagramKind::frame)) return malformed_datagram("is no frame");
  const std::uint32_t tick = in.number(order_of::tick);
  const std::uint32_t age = in.number(order_of::baseline_age);
  if (!std::in_range<Ticks::rep>(tick) || Ticks(tick) <= newest().tick)
    return malformed_datagram("is not newer than the last");
  const auto held = std::ranges::find(held_, std::int64_t{tick} - age,
                                      [](const HeldFrame& one) { return one.world.tick.count(); });
  if (age > 0 && held == held_.end()) return malformed_datagram("is a change from an unknown frame");
  const auto& [before, movement_before] = age > 0 ? *held : nothing;

  DatagramFrame frame{.header = {.tick = Ticks(tick)}, .bytes = datagram.size()};
  read_header(in, frame.header);
  frame.cues = read_cues(in, frame.header.last_cue);
  Result<std::vector<TrackedEntity>> entities = read_ids(in, before.entities);
  if (!entities) return entities.error();
  Baseline world{Ticks(tick), *std::move(entities)};
  const FieldList game_changes = read_entities(in, world);
  if (in.failed()) return malformed_datagram("ends too soon, or has a number of over 32 bits");
  world.fields = with_field_changes(before.fields, game_changes);
  std::erase_if(world.fields, [&](const session::FieldValue& one) {
    return !find_by_id(world.entities, one.entity.value, [](const TrackedEntity& e) { return e.row.id; });
  });
  read_own_fields(datagram.substr(datagram.size() - in.bits_left() / 8), movement_before, frame.header);

  const Ticks oldest_needed = std::max(before.tick, world.tick - max_baseline_age);
  std::erase_if(held_, [&](const HeldFrame& one) { return one.world.tick < oldest_needed; });
  held_.push_back({std::move(world), frame.header.own_movement});
  return frame;
}

void show_frame(const Baseline& frame, Snapshot& shown, std::vector<DeferredEntity>& deferred) {
  const std::vector<EntityRow> rows_before = std::exchange(shown.entities, {});
  const std::vector<DeferredEntity> deferred_before = std::exchange(deferred, {});
  const FieldList fields_before = std::exchange(shown.fields, {});
  shown.entities.reserve(frame.entities.size());
  for (const TrackedEntity& entity : frame.entities) {
    const std::uint32_t id = entity.row.id;
    const EntityRow* row = entity.as_of > Ticks{} ? &entity.row : nullptr;
    FieldSpan fields = frame.fields;
    if (entity.as_of != frame.tick) {
      DeferredEntity late{id, row != nullptr ? std::optional(entity.as_of) : std::nullopt,
                          velocity_of(entity)};
      const EntityRow* was_shown = find_by_id(rows_before, id, &EntityRow::id);
      const DeferredEntity* was_late = find_by_id(deferred_before, id, &DeferredEntity::id);
      DeferredEntity known = was_late != nullptr ? *was_late : DeferredEntity{id, shown.tick, late.velocity};
      if (was_shown != nullptr && known.as_of > late.as_of) {
        row = was_shown;
        fields = fields_before;
        late = known;
      }
      deferred.push_back(late);
    }
    if (row == nullptr) continue;
    shown.entities.push_back(*row);
    if (!fields.empty()) std::ranges::copy(fields_of_entity(fields, id), std::back_inserter(shown.fields));
  }
  shown.tick = frame.tick;
}

Snapshot extrapolate(Snapshot snapshot, std::span<const DeferredEntity> deferred) {
  for (const DeferredEntity& late : deferred) {
    EntityRow* row = find_by_id(snapshot.entities, late.id, &EntityRow::id);
    if (row == nullptr || !late.as_of) continue;
    const Ticks time = std::min(snapshot.tick - *late.as_of, max_extrapolation);
    const Vec2 further = late.velocity * static_cast<float>(to_seconds(time));
    row->fields[v1::Entity::X] = wrapping_plus(row->fields[v1::Entity::X], to_centimetres(further.x));
    row->fields[v1::Entity::Z] = wrapping_plus(row->fields[v1::Entity::Z], to_centimetres(further.y));
  }
  return snapshot;
}

}  // namespace packraid::wire
