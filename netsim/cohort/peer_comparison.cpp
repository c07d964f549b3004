#include "netsim/cohort/peer_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace packraid::netsim {
namespace {

/// Numbers start again in each epoch, so it takes the tick as well to name a cue.
using CueKey = std::pair<Ticks, std::uint32_t>;

/// Whoever first showed a thing stands in for the server.
class PeerComparison {
 public:
  explicit PeerComparison(const SessionEvidence& evidence) : evidence_(evidence) {}

  FrameFindings run() {
    for (int peer = 0; peer < std::ssize(evidence_.peers); ++peer) {
      check_deferrals(evidence_.peers[peer], peer, findings_);
      for (const PeerLog::Frame& frame : evidence_.peers[peer].frames) {
        compare_entities(frame.update, peer);
        compare_cues(frame.update, peer);
      }
    }
    for (int peer = 0; peer < std::ssize(evidence_.peers); ++peer) check_cues_are_whole(peer);
    return findings_;
  }

 private:
  void compare_entities(const client::Update& got, int peer) {
    const Ticks tick = got.snapshot.tick;
    const auto [other, is_first] = frames_.emplace(tick, &got);
    findings_.tested += is_first ? 0 : 1;
    findings_.note(tick, peer, difference_in_run(got.snapshot, other->second->snapshot));
    findings_.note(tick, peer, difference_in_ids(ids_in(got), ids_in(*other->second)));
    for (const wire::EntityRow& row : got.snapshot.entities) {
      const wire::EntityRow* first =
          rows_.emplace(std::pair(shown_at(got, row.id), row.id), &row).first->second;
      findings_.note(tick, peer, difference_in_entity(got, row, first));
    }
  }

  /// The last cues of an encounter wait for the ledger, and bear the tick on which each peer was sent them.
  bool has_own_cue_ticks(const client::Update& got) const {
    return !evidence_.raid_id.empty() && got.snapshot.phase > session::Phase::playing;
  }

  void compare_cues(const client::Update& got, int peer) {
    if (has_own_cue_ticks(got)) return;
    for (const session::Cue& cue : got.cues) {
      if (!same_cue(cue, *cues_.emplace(CueKey(cue.tick, cue.number), &cue).first->second))
        findings_.note(got.snapshot.tick, peer, fmt::format("cue {} differs", cue.number));
    }
  }

  /// Each once and in order, and none that another peer got is missing.
  void check_cues_are_whole(int peer) {
    std::set<CueKey> given;
    CueKey last;
    auto owed = cues_.begin();
    for (const auto& [got, follows_on] : evidence_.peers[peer].frames) {
      const Ticks tick = got.snapshot.tick;
      if (!follows_on) {
        given.clear();
        owed = cues_.lower_bound({tick + Ticks(1), 0});
      }
      for (const session::Cue& cue : got.cues) {
        const CueKey key(cue.tick, cue.number);
        const bool is_next =
            given.empty() || ((cue.number == last.second + 1 || cue.number == 1) && cue.tick >= last.first);
        if (!given.insert(key).second || !is_next)
          findings_.note(tick, peer, fmt::format("cue {} came twice or out of order", cue.number));
        last = key;
      }
      for (; owed != cues_.end() && owed->first.first <= got.cues_through; ++owed) {
        if (!given.contains(owed->first) && !has_own_cue_ticks(got))
          findings_.note(tick, peer, fmt::format("cue {} is missing", owed->first.second));
      }
    }
  }

  const SessionEvidence& evidence_;
  std::map<Ticks, const client::Update*> frames_;
  std::map<std::pair<Ticks, std::uint32_t>, const wire::EntityRow*> rows_;
  std::map<CueKey, const session::Cue*> cues_;
  FrameFindings findings_;
};

Trace whole_frames_of(const PeerLog& log) {
  Trace trace;
  std::vector<session::Cue> cues;
  for (const Snapshot& frame : log.trace) {
    cues.insert(cues.end(), frame.cues.begin(), frame.cues.end());
    if (!frame.oldest_deferred) trace.emplace_back(frame).cues.clear();
  }
  for (const session::Cue& cue : cues) {
    const auto frame = std::ranges::lower_bound(trace, cue.tick, {}, &Snapshot::tick);
    if (frame != trace.end()) frame->cues.push_back(cue);
  }
  return trace;
}

}  // namespace

FrameFindings compare_frames_of_peers(const SessionEvidence& evidence) {
  return PeerComparison(evidence).run();
}

Trace fullest_trace_of_peers(const SessionEvidence& evidence) {
  return whole_frames_of(*std::ranges::max_element(evidence.peers, {}, [](const PeerLog& log) {
    return std::ranges::count_if(log.trace, [](const Snapshot& frame) { return !frame.oldest_deferred; });
  }));
}

}  // namespace packraid::netsim
