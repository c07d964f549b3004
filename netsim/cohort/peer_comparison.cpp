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
      check_owner_only_fields(evidence_.peers[peer], peer, declared(), findings_);
      for (const PeerLog::Frame& frame : evidence_.peers[peer].frames) {
        compare_entities(frame.update, peer);
        compare_cues(frame.update, peer);
      }
    }
    for (int peer = 0; peer < std::ssize(evidence_.peers); ++peer) check_cues_are_whole(peer);
    return findings_;
  }

 private:
  const session::Declarations& declared() const { return evidence_.game->rules.declared; }

  void compare_entities(const client::Update& got, int peer) {
    const Ticks tick = got.snapshot.tick;
    const auto [other, is_first] = frames_.emplace(tick, &got);
    findings_.tested += is_first ? 0 : 1;
    findings_.note(tick, peer, difference_in_run(got.snapshot, other->second->snapshot));
    findings_.note(tick, peer, difference_in_ids(ids_in(got), ids_in(*other->second)));
    for (const wire::EntityRow& row : got.snapshot.entities) {
      const wire::FieldList fields = fields_shown_to({}, got.snapshot, row, declared());
      const auto& [first, its_fields] =
          rows_.try_emplace(std::pair(shown_at(got, row.id), row.id), &row, fields).first->second;
      findings_.note(tick, peer, difference_in_entity(got, row, first));
      findings_.note(tick, peer, difference_in_fields(fields, its_fields, declared()));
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
  /// With the declared fields that are for everyone.
  std::map<std::pair<Ticks, std::uint32_t>, std::pair<const wire::EntityRow*, wire::FieldList>> rows_;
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

/// Makes `trace` show a peer's fields that are for their owner alone, as its own latest frame had them.
void add_owners_fields(const Trace& own, const session::Declarations& declared, Trace& trace) {
  for (Snapshot& frame : trace) {
    const auto later = std::ranges::upper_bound(own, frame.tick, {}, &Snapshot::tick);
    if (later == own.begin()) continue;
    const Snapshot& latest = *std::prev(later);
    if (latest.receiver == frame.receiver || latest.epoch != frame.epoch) continue;
    std::ranges::copy_if(latest.fields, std::back_inserter(frame.fields),
                         [&](const session::FieldValue& one) {
                           return one.field < declared.fields.size() && declared.fields[one.field].owner_only;
                         });
    std::ranges::sort(frame.fields, {}, [](const auto& one) { return std::pair(one.entity, one.field); });
  }
}

}  // namespace

FrameFindings compare_frames_of_peers(const SessionEvidence& evidence) {
  return PeerComparison(evidence).run();
}

Trace fullest_trace_of_peers(const SessionEvidence& evidence) {
  Trace trace = whole_frames_of(*std::ranges::max_element(evidence.peers, {}, [](const PeerLog& log) {
    return std::ranges::count_if(log.trace, [](const Snapshot& frame) { return !frame.oldest_deferred; });
  }));
  for (const PeerLog& log : evidence.peers)
    add_owners_fields(log.trace, evidence.game->rules.declared, trace);
  for (Snapshot& frame : trace) frame.receiver = {};
  return trace;
}

}  // namespace packraid::netsim
