#pragma once

#include <deque>
#include <span>

#include "client/core/raid_client.hpp"
#include "netsim/load/load.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/random.hpp"
#include "sim/core/try.hpp"

// What the raid loads share.
namespace packraid::netsim {

/// A retry would hide a failure from the report.
constexpr client::RetryPolicy try_once{.give_up_after = Millis::zero()};

/// A hideout that a load made, and the raccoons that it has to send out.
struct LoadHideout {
  std::string id;
  std::vector<std::string> raccoons;
};

LoadHideout hideout_with(std::string id, const google::protobuf::RepeatedPtrField<v1::Raccoon>& raccoons);

/// Ids that start with "load-" and that no earlier run has used.
class HideoutIds {
 public:
  /// Scattered ids are in no order, like hashes; the others rise, like account numbers.
  explicit HideoutIds(bool scattered);
  std::string next();

 private:
  bool scattered_;
  std::string run_;
  std::int64_t count_ = 0;
  Random random_;
};

/// Makes `count` calls, many at a time: `start(i)` returns a Pending, and `on_reply(i, reply)` gets its
/// reply. Stops at the first that fails.
template <class Start, class OnReply>
Status call_many(const LoadTarget& target, std::string_view doing, std::int64_t count, Start start,
                 OnReply on_reply) {
  constexpr std::int64_t max_in_flight = 64;
  constexpr std::int64_t progress_every = 10'000;
  std::deque<decltype(start(0))> in_flight;
  for (std::int64_t done = 0, started = 0; done < count; ++done) {
    for (; started < std::min(count, done + max_in_flight); ++started) in_flight.push_back(start(started));
    if (done % progress_every == 0) target.progress(fmt::format("{}: {} of {}", doing, done, count));
    on_reply(done, TRY(in_flight.front().wait()));
    in_flight.pop_front();
  }
  return {};
}

/// New hideouts, each with the starter roster.
Result<std::vector<LoadHideout>> create_hideouts(const LoadTarget& target, const client::RaidClient& client,
                                                 HideoutIds& ids, std::int64_t count);

}  // namespace packraid::netsim
