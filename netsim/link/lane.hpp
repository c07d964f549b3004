#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "wire/frames/datagram.hpp"

namespace packraid::netsim {

/// By its name in options and reports: "stream" or "datagram".
inline wire::Lane lane_named(std::string_view name) {
  return name == "datagram" ? wire::Lane::datagram : wire::Lane::stream;
}

/// How many frames came on the datagram lane. A client falls back to the stream without a word, so a run that
/// is meant for the lane must show that it was there.
struct LaneShare {
  std::int64_t frames = 0;
  std::int64_t datagram_frames = 0;

  void add(wire::Lane lane) {
    ++frames;
    datagram_frames += lane == wire::Lane::datagram ? 1 : 0;
  }
  double percent() const { return frames == 0 ? 0 : 100.0 * datagram_frames / frames; }
  bool is_mostly_datagrams() const { return 2 * datagram_frames > frames; }
};

inline std::string describe(const LaneShare& share) {
  return fmt::format(
      "{:.0f}% of {} frames came on the datagram lane{}", share.percent(), share.frames,
      share.datagram_frames == 0 ? ", so UDP is blocked or the server has no --datagram port" : "");
}

}  // namespace packraid::netsim
