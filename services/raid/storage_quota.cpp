#include "services/raid/storage_quota.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr Micros quota_period = std::chrono::days(1);
constexpr std::size_t min_size_to_prune = 1024;

}  // namespace

Status StorageQuota::check(const std::string& hideout_id, Micros now) const {
  const auto found = earned_back_at_.find(hideout_id);
  if (found == earned_back_at_.end() || found->second - now < quota_period) return {};
  return fail("STORAGE_QUOTA",
              "hideout {} has used up the {} bytes that it may add to the ledger in a day; try again in {} s",
              in_quotes(hideout_id), bytes_a_day_,
              1 + std::chrono::floor<std::chrono::seconds>(found->second - now - quota_period).count());
}

void StorageQuota::use(const std::string& hideout_id, std::int64_t bytes, Micros now) {
  Micros& earned_back_at = earned_back_at_.try_emplace(hideout_id, now).first->second;
  const double share = static_cast<double>(bytes) / static_cast<double>(bytes_a_day_);
  earned_back_at = std::max(earned_back_at, now) + from_seconds<Micros>(share * to_seconds(quota_period));

  if (earned_back_at_.size() < prune_at_size_) return;
  std::erase_if(earned_back_at_, [&](const auto& entry) { return entry.second <= now; });
  prune_at_size_ = std::max(min_size_to_prune, 2 * earned_back_at_.size());
}

}  // namespace packraid::services
