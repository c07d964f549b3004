#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "netsim/bots/player_bot.hpp"

// What a peer's frames are held to, against the server's state or against another peer's frames.
namespace packraid::netsim {

/// How many frames a peer may get while an entity or a cue is still left for later: three seconds of them.
/// Frames are counted, and not ticks, because nothing can be sent through an outage.
constexpr int max_frames_behind = 60;

struct FrameFault {
  Ticks tick{};
  int peer = 0;
  std::string happened;
};

struct FrameFindings {
  int tested = 0;
  std::optional<FrameFault> first_fault;

  /// An empty `fault` is none.
  void note(Ticks tick, int peer, std::string fault);
};

/// Finds what is wrong with a peer's frames whatever the server had: their order, or an entity or a cue that
/// is left out for too long, or that may not be left out at all.
void check_deferrals(const PeerLog& log, int peer, FrameFindings& findings);

/// Finds a field in a peer's frames that is for another owner alone.
void check_owner_only_fields(const PeerLog& log, int peer, const session::Declarations& declared,
                             FrameFindings& findings);

/// An entity's declared fields in a snapshot, without those for its owner alone unless that is `viewer`.
wire::FieldList fields_shown_to(EntityId viewer, const wire::Snapshot& snapshot, const wire::EntityRow& row,
                                const session::Declarations& declared);

/// The tick at which a frame shows one of its snapshot's entities.
Ticks shown_at(const client::Update& update, std::uint32_t id);
/// Of all that exist according to a frame, in ascending order.
std::vector<std::uint32_t> ids_in(const client::Update& update);

// Each says how the two differ, or is empty.
std::string difference_in_run(const wire::Snapshot& got, const wire::Snapshot& other);
std::string difference_in_ids(const std::vector<std::uint32_t>& got, const std::vector<std::uint32_t>& other);
/// `other` is null if the entity did not exist at `as_of`.
std::string difference_in_entity(const client::Update& update, const wire::EntityRow& got,
                                 const wire::EntityRow* other);
std::string difference_in_fields(wire::FieldSpan got, wire::FieldSpan other,
                                 const session::Declarations& declared);

/// But for its tick.
bool same_cue(const session::Cue& a, const session::Cue& b);

}  // namespace packraid::netsim
