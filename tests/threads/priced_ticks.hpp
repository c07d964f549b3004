#pragma once

#include <functional>
#include <string>

#include "services/session/session_host.hpp"

namespace packraid::testing {

/// The CPU time that a test has said this thread used.
inline thread_local Micros pretended_cpu_time{};

/// Lets a test say what each session's ticks cost, on any machine. `price` is called with a session's id as
/// it opens and in each of its ticks, on the thread that does that.
inline void price_ticks(services::HostSettings& settings, std::function<Micros(const std::string&)> price) {
  settings.cpu_time = [] { return pretended_cpu_time; };
  settings.record = [price = std::move(price), record = settings.record](const std::string& id) {
    services::RecordingSink sink;
    sink.append = [price, id, recording = record ? record(id) : services::RecordingSink()](
                      services::RecordingSink::Maker make, std::size_t held_bytes) {
      pretended_cpu_time += price(id);
      return !recording || recording.append(std::move(make), held_bytes);
    };
    return sink;
  };
}

}  // namespace packraid::testing
