#include "services/raid/watchers.hpp"

#include <algorithm>

#include "services/common/metrics.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_pages_in_round = 256;

}  // namespace

void Watchers::add(const std::shared_ptr<Watcher>& watcher) {
  by_hideout_[watcher->filter.hideout].insert(watcher);
  ++count_;
  line_up(watcher);
}

void Watchers::remove(const std::shared_ptr<Watcher>& watcher) {
  watcher->closed = true;
  const auto group = by_hideout_.find(watcher->filter.hideout);
  if (group == by_hideout_.end()) return;
  count_ -= static_cast<int>(group->second.erase(watcher));
  if (group->second.empty()) by_hideout_.erase(group);
}

void Watchers::drained(const std::shared_ptr<Watcher>& watcher) {
  watcher->writing = false;
  line_up(watcher);
}

void Watchers::wake(const ChangedHideouts& changed, std::int64_t previous) {
  std::uint64_t all_kinds = 0;
  for (const auto& [hideout, kinds] : changed) {
    wake_group(hideout, kinds, previous);
    all_kinds |= kinds;
  }
  if (all_kinds != 0) wake_group({}, all_kinds, previous);
}

void Watchers::wake_group(const std::string& hideout, std::uint64_t kinds, std::int64_t previous) {
  const auto group = by_hideout_.find(hideout);
  if (group == by_hideout_.end()) return;
  for (const std::shared_ptr<Watcher>& watcher : group->second) {
    if (watcher->filter.kind != 0 && (kinds >> watcher->filter.kind & 1U) == 0) continue;
    // Nothing since it caught up was for it, so however long that was, its place has not grown too old.
    if (!watcher->behind) watcher->position = std::max(watcher->position, previous);
    watcher->behind = true;
    line_up(watcher);
  }
}

void Watchers::line_up(const std::shared_ptr<Watcher>& watcher) {
  if (!watcher->behind || watcher->writing || watcher->in_line) return;
  watcher->in_line = true;
  line_.push_back(watcher);
}

void Watchers::feed(Ledger& ledger) {
  for (std::size_t left = std::min(line_.size(), max_pages_in_round); left > 0; --left) {
    const std::shared_ptr<Watcher> watcher = std::move(line_.front());
    line_.pop_front();
    watcher->in_line = false;
    if (watcher->closed) continue;

    Result<persistence::EventPage> page = ledger.events(watcher->filter, watcher->position);
    if (!page) {
      watcher->stream->finish(page.error());
      remove(watcher);
      continue;
    }
    watcher->position = page->searched_through;
    watcher->behind = !page->reached_end;
    watcher->writing = !page->events.empty();
    for (persistence::EventRow& event : page->events) {
      if (watcher->caught_up) metrics().watcher_lag_seconds.Observe(ledger.seconds_since(event.logged_at));
      watcher->stream->send(std::move(event.record));
    }
    watcher->caught_up |= page->reached_end;
    line_up(watcher);
  }
}

}  // namespace packraid::services
