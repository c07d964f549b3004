#include "netsim/bots/raider.hpp"

#include <algorithm>
#include <array>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

using client::Feed;

Raider::Raider(const std::shared_ptr<client::Channel>& channel, v1::CreateHideoutReply hideout)
    : client_(channel), hideout_(std::move(hideout)) {}

void Raider::watch(const v1::CreateHideoutReply& hideout) {
  for (const Feed feed : {Feed::encounter_pending, Feed::encounter_resolved, Feed::raid_completed}) {
    watched_.push_back(
        {feed, hideout.hideout_id(), client_.watch(feed, hideout.hideout_id(), hideout.cursor())});
  }
}

Status Raider::start(const RaidOrder& order) {
  const std::size_t roster = hideout_.raccoons_size();
  if (std::ranges::max(order.crew) >= roster) {
    return fail("BAD_CREW", "the starter roster has only {} raccoons", roster);
  }
  target_ = order.target;
  crew_.clear();
  reserve_.clear();
  stage_.reset();
  for (std::size_t i = 0; i < roster; ++i) {
    const bool in_crew = std::ranges::find(order.crew, i) != order.crew.end();
    (in_crew ? crew_ : reserve_).push_back(hideout_.raccoons(i).raccoon_id());
  }
  if (!order.sends_backup) reserve_.clear();
  dispatch();
  return {};
}

Status Raider::poll() {
  if (const auto reply = dispatching_ ? dispatching_->poll() : std::nullopt) {
    dispatching_.reset();
    TRY(*reply);
    reach(RaidStage::dispatched);
  }
  if (const auto reply = backing_up_ ? backing_up_->poll() : std::nullopt) {
    backing_up_.reset();
    TRY(*reply);
    reach(RaidStage::backup_sent);
  }
  for (WatchedStream& stream : watched_) {
    while (const std::optional<v1::RaidEvent> event = TRY(stream.watch.poll())) {
      stream.cursors.push_back(event->cursor());
      if (event->hideout_id() == hideout_.hideout_id()) react_to(*event);
    }
  }
  return {};
}

std::string Raider::progress() const {
  constexpr std::array words{"its raid was under way", "its encounter was pending", "its backup was sent",
                             "its encounter was resolved", "its crew was home"};
  return stage_ ? words.at(static_cast<std::size_t>(*stage_)) : "it had no raid";
}

void Raider::dispatch() { dispatching_ = client_.dispatch_raid(hideout_.hideout_id(), target_, crew_); }

void Raider::react_to(const v1::RaidEvent& event) {
  if (event.has_encounter_pending()) {
    raid_id_ = event.raid_id();
    reach(RaidStage::encounter);
    if (!reserve_.empty())
      backing_up_ = client_.dispatch_backup(hideout_.hideout_id(), event.raid_id(), reserve_);
  } else if (event.has_encounter_resolved()) {
    reach(RaidStage::resolved);
  } else if (event.has_raid_completed() && event.raid().has_encounter()) {
    reach(RaidStage::home);
  } else if (event.has_raid_completed()) {
    dispatch();
  }
}

void Raider::reach(RaidStage stage) { stage_ = std::max(stage_.value_or(stage), stage); }

}  // namespace packraid::netsim
