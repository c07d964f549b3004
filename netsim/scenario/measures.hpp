#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "netsim/scenario/peers.hpp"
#include "netsim/scenario/snapshot.hpp"

namespace packraid::netsim {

/// What a claim or a measure is about. Bits, since some measures suit several.
enum About : std::uint8_t {
  about_session = 1,
  about_member = 2,
  about_peer = 4,
  about_game_entity = 8,
  about_door = 16
};

/// One subject at one tick.
struct Sample {
  const content::Game& game;
  const Snapshot& before;
  const Snapshot& now;
  Ticks since;       ///< Cues before this tick do not count.
  EntityId subject;  ///< Nothing, for the session.
  PeerSet peers;     ///< For a member: the peers that it is measured against.
};

/// Something that a scenario can wait for or expect, by its key in the file.
struct Measure {
  enum Kind : std::uint8_t {
    number,  ///< At one tick.
    flag,
    word,
    total,  ///< Adds up over the ticks.
  };

  std::string name;
  std::uint8_t about;
  Kind kind;
  /// Empty where it does not apply: the subject is gone, say.
  std::function<std::optional<double>(const Sample&)> read;
  bool server_only = false;
  std::vector<std::string> words;  ///< Values are indices into these.
  /// Of a total or a number. One that may be unset has a value only at times, such as once a run is over.
  enum Range : std::uint8_t { zero_or_more, may_be_negative, may_be_unset } range = zero_or_more;
  bool owner_only = false;  ///< It is in the frames of its subject's owner alone.

  /// Its words are "nobody" and then the peers' letters.
  bool names_a_peer() const { return name == "target" || name == "guided_to"; }
  /// The server's trace does not have it.
  bool is_peer_only() const { return name == "lane"; }
  /// Whether it counts what members do or suffer, and so is zero in a session that has none.
  bool needs_members() const { return about == (about_member | about_session); }
};

/// Those that every game has.
std::span<const Measure> all_measures();

/// Whether the subject, or for the session anyone, has this part in a cue that counts.
bool takes_part(const Sample& at, const session::Cue& cue, EntityId session::Cue::* part);

}  // namespace packraid::netsim
