#pragma once

#include <string>
#include <vector>

#include "packraid/v1/raid.pb.h"

// Requests, briefly. Raccoons and raids are given by the numbers in their ids.
namespace packraid::testing {

template <class Request>
Request about(const std::string& hideout) {
  Request request;
  request.set_hideout_id(hideout);
  return request;
}

template <class Request>
Request about(const std::string& hideout, int raid) {
  auto request = about<Request>(hideout);
  request.set_raid_id("raid-" + std::to_string(raid));
  return request;
}

template <class Request>
Request with_raccoons(Request request, const std::vector<int>& raccoons) {
  for (const int number : raccoons) request.add_raccoon_ids("raccoon-" + std::to_string(number));
  return request;
}

inline v1::DispatchRaidRequest dispatch(const std::string& hideout, const std::string& target,
                                        const std::vector<int>& crew) {
  auto request = with_raccoons(about<v1::DispatchRaidRequest>(hideout), crew);
  request.set_target_id(target);
  return request;
}

inline v1::DispatchBackupRequest backup(const std::string& hideout, int raid, const std::vector<int>& wave) {
  return with_raccoons(about<v1::DispatchBackupRequest>(hideout, raid), wave);
}

inline v1::RenewLiveEncounterRequest renewal(const std::string& hideout, int raid, int attempt) {
  auto request = about<v1::RenewLiveEncounterRequest>(hideout, raid);
  request.set_attempt(attempt);
  return request;
}

inline v1::ReportLiveEncounterRequest report(const std::string& hideout, int raid, int attempt,
                                             v1::LiveOutcome outcome) {
  auto request = about<v1::ReportLiveEncounterRequest>(hideout, raid);
  request.set_attempt(attempt);
  request.set_outcome(outcome);
  return request;
}

inline v1::TakeLootRequest take(const std::string& hideout, const std::string& item, std::int64_t amount) {
  auto request = about<v1::TakeLootRequest>(hideout);
  v1::LootStack& stack = *request.add_loot();
  stack.set_item(item);
  stack.set_amount(amount);
  return request;
}

inline v1::AddRaccoonsRequest recruit(const std::string& hideout, const std::string& name, int every_stat) {
  auto request = about<v1::AddRaccoonsRequest>(hideout);
  v1::Recruit& added = *request.add_recruits();
  added.set_name(name);
  added.set_raccoon_class(v1::RACCOON_CLASS_HAULER);
  v1::RaccoonStats& stats = *added.mutable_stats();
  stats.set_speed(every_stat);
  stats.set_stealth(every_stat);
  stats.set_strength(every_stat);
  stats.set_cunning(every_stat);
  stats.set_luck(every_stat);
  return request;
}

}  // namespace packraid::testing
