#include "services/session/host_reports.hpp"

#include <spdlog/spdlog.h>

#include <set>

#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr Millis look_for_changes_interval{100};
constexpr Millis heartbeat_interval{1000};
constexpr Millis pause_after_failure{500};
/// For a raid server that places no sessions, and may start to.
constexpr Millis pause_with_no_directory{30'000};
constexpr Millis max_wait_until_listed{2000};
constexpr client::RetryPolicy one_report{.attempt_timeout = Millis(2000), .give_up_after = Millis::zero()};
/// Half of what a server takes by default. The rest follows in the next report.
constexpr std::size_t max_report_bytes = std::size_t{128} * 1024;

v1::SessionListing listing_of(const Rooms::Entry& entry) {
  v1::SessionListing listing;
  listing.set_session_id(entry.room->id());
  listing.set_opened_at_us(entry.opened_at.count());
  listing.set_join_code(entry.reply.join_code());
  listing.set_creator(entry.creator);
  for (const std::string& player : entry.room->seated_ids()) listing.add_seated(player);
  const auto add_if_awaited = [&](const std::string& player) {
    if (!player.empty() && !entry.room->has_seated(player) && entry.awaits(player))
      listing.add_awaited(player);
  };
  add_if_awaited(entry.creator);
  if (entry.origin.hideout_id != entry.creator) add_if_awaited(entry.origin.hideout_id);
  for (const v1::Guest& guest : entry.request.guests()) add_if_awaited(guest.player_id());
  return listing;
}

/// These never change and take time to make, so they are left out when listings are compared.
void add_search_keys(const Rooms::Entry& entry, v1::SessionListing& listing) {
  listing.set_request_key(request_key(entry.creator, entry.request.request_id()));
  listing.set_ticket_hash(sha256(entry.reply.ticket()));
  listing.set_mission_id(lower_case(entry.origin.mission_id));
}

std::string without_search_keys(v1::SessionListing listing) {
  listing.clear_request_key();
  listing.clear_ticket_hash();
  listing.clear_mission_id();
  return listing.SerializeAsString();
}

/// Its capacity wavers with its load, which can wait for the next heartbeat.
std::string without_capacity(v1::HostState state) {
  state.clear_capacity();
  return state.SerializeAsString();
}

}  // namespace

void HostReports::tick(Micros now) {
  now_ = now;
  if (call_) {
    if (const auto answer = call_->poll()) take_answer(*answer);
  }
  if (!call_ && now >= next_look_) report_if_due();
  std::erase_if(waiters_, [this](const Waiter& waiter) {
    if (!listed_.contains(waiter.session_id) && now_ < waiter.until) return false;
    waiter.then();
    return true;
  });
}

void HostReports::expect_directory() {
  if (!expected_.exchange(true)) next_look_ = now_;
}

void HostReports::when_listed(std::string session_id, std::function<void()> then) {
  if (listed_.contains(session_id)) return then();
  waiters_.push_back({std::move(session_id), now_ + max_wait_until_listed, std::move(then)});
  next_look_ = now_;
}

void HostReports::report_if_due() {
  next_look_ = now_ + look_for_changes_interval;
  if (unconfirmed_) return send();
  v1::ReportHostRequest report = changes();
  if (report.address().empty()) return;
  const bool has_news = from_scratch_ || !report.changed().empty() || !report.closed().empty() ||
                        without_capacity(report.host()) != listed_state_;
  if (!has_news && now_ - *taken_at_ < heartbeat_interval) return;
  report.set_sequence(++sequence_);
  unconfirmed_ = std::move(report);
  send();
}

v1::ReportHostRequest HostReports::changes() const {
  v1::ReportHostRequest report;
  *report.mutable_host() = state_();
  report.set_address(settings_.fleet->address());
  report.set_from_scratch(from_scratch_);
  std::size_t bytes = 0;
  std::set<std::string_view> open;
  for (const Rooms::Entry& entry : rooms_.all()) {
    open.insert(entry.room->id());
    if (bytes > max_report_bytes) continue;
    v1::SessionListing listing = listing_of(entry);
    const auto known = listed_.find(listing.session_id());
    if (known != listed_.end() && known->second == listing.SerializeAsString()) continue;
    add_search_keys(entry, listing);
    bytes += listing.ByteSizeLong();
    *report.add_changed() = std::move(listing);
  }
  for (const auto& [session_id, listing] : listed_) {
    if (open.contains(session_id) || bytes > max_report_bytes) continue;
    bytes += session_id.size();
    report.add_closed(session_id);
  }
  return report;
}

void HostReports::send() {
  if (!channel_) channel_ = settings_.connect_to_raids();
  call_.emplace(channel_, report_host_method, *unconfirmed_, one_report);
}

void HostReports::take_answer(const Result<v1::ReportHostReply>& answer) {
  call_.reset();
  if (!answer) return take_failure(answer.error());
  const v1::ReportHostRequest report = *std::exchange(unconfirmed_, std::nullopt);
  from_scratch_ = !answer->taken();
  if (from_scratch_ || !waiters_.empty()) next_look_ = now_;
  if (from_scratch_) return listed_.clear();

  for (const v1::SessionListing& listing : report.changed())
    listed_[listing.session_id()] = without_search_keys(listing);
  for (const std::string& session_id : report.closed()) listed_.erase(session_id);
  listed_state_ = without_capacity(report.host());
  if (std::exchange(warned_, false) || !taken_at_)
    spdlog::info("this host is in the fleet's directory, at {}", report.address());
  taken_at_ = now_;
  expected_ = true;
}

void HostReports::take_failure(const Error& error) {
  channel_.reset();
  if (from_scratch_) unconfirmed_.reset();  // It builds on nothing, so a fresh one does as well.
  const bool has_no_directory = !expected_ && has_reason(error, "UNKNOWN_METHOD");
  next_look_ = now_ + (has_no_directory ? pause_with_no_directory : pause_after_failure);
  if (expected_ && !reach_directory() && !std::exchange(warned_, true)) {
    spdlog::warn("this host gets no sessions until its reports reach a replica: {}: {}", error.reason,
                 error.message);
  }
}

}  // namespace packraid::services
