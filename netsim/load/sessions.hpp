#pragma once

#include <cstdint>
#include <string>

#include "netsim/load/load.hpp"

namespace packraid::netsim {

struct SessionLoad {
  int sessions = 10;
  int peers = 4;
  int enemies = 32;
  double seconds = 15;
  double warm_up_seconds = 5;  ///< After the last session has opened, so that packs reach their players.
  double opened_per_second = 25;
  int batch = 0;                 ///< Inputs in a message. 0: two on the stream, and one on the datagram lane.
  double churn_seconds = 0;      ///< Each session is ended and replaced at this age. 0: never.
  bool expect_refusals = false;  ///< Sessions that a full host refuses do not make the run invalid.
  std::uint64_t seed = 1;
  std::string lane = "stream";  ///< Or "datagram".
};

/// Opens the sessions one by one, and plays the fight of skirmish.hpp in them. The server needs `--dev`.
Result<LoadReport> load_sessions(const LoadTarget& target, const SessionLoad& load);

}  // namespace packraid::netsim
