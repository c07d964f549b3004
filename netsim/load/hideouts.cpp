#include "netsim/load/hideouts.hpp"

#include "sim/core/try.hpp"
#include "wire/system_random.hpp"

namespace packraid::netsim {

LoadHideout hideout_with(std::string id, const google::protobuf::RepeatedPtrField<v1::Raccoon>& raccoons) {
  LoadHideout hideout{std::move(id)};
  hideout.raccoons.reserve(raccoons.size());
  for (const v1::Raccoon& raccoon : raccoons) hideout.raccoons.push_back(raccoon.raccoon_id());
  return hideout;
}

HideoutIds::HideoutIds(bool scattered) : scattered_(scattered) {
  random_ = Random(wire::system_random());
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  run_ = fmt::format("{:x}{:04x}", now.time_since_epoch().count(), random_.below(0x10000));
}

std::string HideoutIds::next() {
  if (scattered_) return fmt::format("load-{:016x}", random_.next());
  return fmt::format("load-{}-{:07x}", run_, count_++);
}

Result<std::vector<LoadHideout>> create_hideouts(const LoadTarget& target, const client::RaidClient& client,
                                                 HideoutIds& ids, std::int64_t count) {
  std::vector<LoadHideout> hideouts;
  TRY(call_many(
      target, "creating hideouts", count, [&](std::int64_t) { return client.create_hideout(ids.next()); },
      [&](std::int64_t, const v1::CreateHideoutReply& reply) {
        hideouts.push_back(hideout_with(reply.hideout_id(), reply.raccoons()));
      }));
  return hideouts;
}

}  // namespace packraid::netsim
