#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/session/declarations.hpp"
#include "wire/frames/snapshot.hpp"

namespace packraid::v1 {
class Frame;
}

// The fields that a game declares. Every list here is by entity and then by field, and leaves out the zeros.
namespace packraid::wire {

using FieldList = std::vector<session::FieldValue>;
using FieldSpan = std::span<const session::FieldValue>;

/// The part of the list that is that entity's.
FieldSpan fields_of_entity(FieldSpan fields, std::uint32_t id);

/// Replaces `fields` with those of the snapshot that are for everyone, and those that are for `owner` alone.
void list_fields_seen(const Snapshot& snapshot, const session::Declarations& declared,
                      std::optional<Seat> owner, FieldList& fields);
/// The snapshot as the player in that seat is shown it.
Snapshot as_seen_from(Seat seat, Snapshot snapshot, const session::Declarations& declared);

/// Replaces `changes` with what is to be added to `before` to make `after`.
void list_field_changes(FieldSpan before, FieldSpan after, FieldList& changes);
FieldList with_field_changes(FieldSpan before, FieldSpan changes);

/// Sets the frame's `game_fields`. It must have its `removed`, whose fields go with them.
void write_field_delta(FieldSpan before, FieldSpan after, v1::Frame& frame);
/// `entities` are those after the frame. Fails with MALFORMED_FRAME.
Result<FieldList> apply_field_delta(FieldSpan before, std::span<const EntityRow> entities,
                                    const v1::Frame& frame);

/// `write_delta`, and then `write_field_delta`.
void write_snapshot_delta(const Snapshot& before, const Snapshot& after, v1::Frame& frame);

}  // namespace packraid::wire
