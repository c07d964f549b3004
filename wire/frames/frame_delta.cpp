#include "wire/frames/frame_delta.hpp"

#include <bit>

#include "packraid/v1/session.pb.h"
#include "sim/core/fail.hpp"

namespace packraid::wire {
namespace {

std::uint32_t changed_fields(const EntityRow& before, const EntityRow& after) {
  std::uint32_t mask = 0;
  for (std::size_t i = 0; i < entity_field_count; ++i)
    mask |= (before.fields[i] != after.fields[i] ? 1U : 0U) << i;
  return mask;
}

Result<std::vector<EntityRow>> survivors(std::span<const EntityRow> before, const v1::Frame& frame) {
  std::vector<EntityRow> kept;
  kept.reserve(before.size());
  auto removed = frame.removed().begin();
  for (const EntityRow& row : before) {
    if (removed != frame.removed().end() && *removed == row.id) {
      ++removed;
    } else {
      kept.push_back(row);
    }
  }
  if (removed != frame.removed().end()) return malformed_frame(frame, "removes an entity that is not there");
  return kept;
}

}  // namespace

Error malformed_frame(const v1::Frame& frame, std::string_view what) {
  return fail("MALFORMED_FRAME", "the frame of tick {} {}", frame.tick(), what);
}

void write_delta(std::span<const EntityRow> before, std::span<const EntityRow> after, v1::Frame& frame) {
  static constexpr EntityRow blank;
  frame.clear_removed();
  frame.clear_changes();
  auto old = before.begin();
  std::uint32_t previous_id = 0;
  for (const EntityRow& row : after) {
    for (; old != before.end() && old->id < row.id; ++old) frame.add_removed(old->id);
    const bool known = old != before.end() && old->id == row.id;
    const EntityRow& base = known ? *old++ : blank;
    if (known && base == row) continue;
    const std::uint32_t mask = changed_fields(base, row);

    frame.add_changes(wrapping_minus(row.id, std::exchange(previous_id, row.id)));
    frame.add_changes(static_cast<std::int32_t>(mask));
    for (std::uint32_t left = mask; left != 0; left &= left - 1) {
      const int field = std::countr_zero(left);
      frame.add_changes(wrapping_minus(row.fields[field], base.fields[field]));
    }
  }
  for (; old != before.end(); ++old) frame.add_removed(old->id);
}

Result<std::vector<EntityRow>> apply_delta(std::span<const EntityRow> before, const v1::Frame& frame) {
  const Result<std::vector<EntityRow>> surviving = survivors(before, frame);
  if (!surviving) return surviving.error();
  const std::vector<EntityRow>& kept = *surviving;
  std::vector<EntityRow> after;
  after.reserve(kept.size());
  auto old = kept.begin();
  std::span<const std::int32_t> numbers(frame.changes().data(), frame.changes().size());
  for (std::uint32_t id = 0; !numbers.empty() && after.size() <= max_entities;) {
    const std::uint32_t mask = numbers.size() > 1 ? numbers[1] : 0;
    const std::size_t length = 2 + std::popcount(mask);
    if (numbers.size() < length) return malformed_frame(frame, "ends in the middle of an entity");
    id = wrapping_plus(id, numbers[0]);
    if (!after.empty() && id <= after.back().id) return malformed_frame(frame, "lists entities out of order");

    for (; old != kept.end() && old->id < id; ++old) after.push_back(*old);
    EntityRow& row = after.emplace_back(old != kept.end() && old->id == id ? *old++ : EntityRow{id});
    auto change = numbers.begin() + 2;
    for (std::uint32_t left = mask; left != 0; left &= left - 1, ++change) {
      const std::size_t field = std::countr_zero(left);  // A later server may have more fields.
      if (field < entity_field_count) row.fields[field] = wrapping_plus(row.fields[field], *change);
    }
    numbers = numbers.subspan(length);
  }
  after.insert(after.end(), old, kept.end());
  if (after.size() > max_entities) return malformed_frame(frame, "has too many entities");
  return after;
}

}  // namespace packraid::wire
