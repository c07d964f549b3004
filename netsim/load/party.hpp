#pragma once

#include <limits>
#include <list>
#include <map>

#include "client/core/peer.hpp"
#include "netsim/bots/skills/unconfirmed_inputs.hpp"
#include "netsim/link/lane.hpp"
#include "netsim/link/meter.hpp"
#include "netsim/load/load.hpp"
#include "netsim/load/skirmish.hpp"

namespace packraid::netsim {

/// What all parties have seen.
struct SessionTally {
  double peer_seconds = 0;
  double session_seconds = 0;
  LaneShare frames;
  std::int64_t inputs = 0;  ///< That a frame has confirmed.
  std::int64_t ticks = 0;
  Histogram input_to_frame;
  Activity activity;
  std::size_t fewest_enemies = std::numeric_limits<std::size_t>::max();
  std::map<std::string, int> mishaps;  ///< Lost streams and refused inputs, by what was said of them.
};

/// The bots of one session, each on a connection of its own.
class LoadParty {
 public:
  /// `batch` is the number of inputs in a message.
  LoadParty(const LoadTarget& target, const v1::CreateSessionReply& session, int peers, int batch,
            wire::Lane lane, Random random);

  /// Never blocks.
  void poll(Micros now, SessionTally& tally);
  /// Has the owner end the session. Poll on until it is over.
  void end();

  bool is_playing() const;
  bool is_over() const;
  /// Counts ticks from the latest frame on.
  void restart_tick_rate() {
    if (counted_from_) counted_from_ = latest_;
  }
  /// Empty until it has been counted for long enough to tell.
  std::optional<double> tick_rate(Micros now) const;

 private:
  struct Arrival {
    Ticks tick{};
    Micros at{};
  };
  struct Bot {
    client::Peer peer;
    Skirmisher mind;
    Micros phase;
    std::optional<Micros> began;
    std::int64_t inputs_made = 0;
    UnconfirmedInputs unconfirmed;  ///< Each with the time at which it was due.
    Micros next_look{};
    Ticks newest_tick{};
  };

  void receive(Bot& bot, Micros now, SessionTally& tally);
  void observe(const Bot& bot, std::span<const client::Update> updates, SessionTally& tally);
  std::size_t count_enemies(const wire::View& view, const client::Update& update);
  void send_inputs(Bot& bot, Micros now) const;

  int batch_;
  std::list<Bot> bots_;
  bool ending_ = false;
  std::optional<Micros> polled_at_;
  Arrival latest_;
  std::optional<Arrival> counted_from_;
  std::vector<EntityId> known_enemies_;  ///< As of the last frame that lacked no entity.
  Odometer enemies_;
  Odometer players_;
};

}  // namespace packraid::netsim
