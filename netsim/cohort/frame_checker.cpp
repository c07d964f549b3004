#include "netsim/cohort/frame_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "sim/session/session.hpp"
#include "wire/snapshot.hpp"

namespace packraid::netsim {
namespace {

const wire::EntityRow* row_in(const wire::Snapshot& snapshot, std::uint32_t id) {
  const auto found = std::ranges::lower_bound(snapshot.entities, id, {}, &wire::EntityRow::id);
  return found == snapshot.entities.end() || found->id != id ? nullptr : &*found;
}

/// Peers are shown the last phase and cues of an encounter only once the ledger has its outcome.
enum class OutcomeHold : std::uint8_t { none, holding, let_go };

/// Takes the frame's cues off those that are owed.
std::string fault_in_cues(const client::Update& got, std::deque<session::Cue>& owed, OutcomeHold hold) {
  const auto is_due = [&](const session::Cue& cue) { return cue.tick <= got.cues_through; };
  const auto due = hold == OutcomeHold::holding ? 0 : std::ranges::find_if_not(owed, is_due) - owed.begin();
  const auto taken = owed.begin() + std::min(std::ssize(owed), std::max(due, std::ssize(got.cues)));
  // One that was held back bears the tick on which it was let go.
  const auto is_it = [&](const session::Cue& sent, const session::Cue& raised) {
    return same_cue(sent, raised) && (sent.tick == raised.tick || hold != OutcomeHold::none);
  };
  std::string fault;
  if (!std::equal(got.cues.begin(), got.cues.end(), owed.begin(), taken, is_it))
    fault = fmt::format("its {} cues are not the server's {}", got.cues.size(), taken - owed.begin());
  owed.erase(owed.begin(), taken);
  return fault;
}

std::string fault_in_own_motion(const client::Update& got, const session::Player* player) {
  if (player == nullptr) return {};
  if (got.own_motion != player->motion) return "its own motion is not the server's";
  return got.own_movement == player->own_movement ? "" : "the numbers that it moves by are not the server's";
}

}  // namespace

FrameChecker::FrameChecker(const SessionEvidence& evidence)
    : evidence_(evidence), peers_(evidence.peers.size()) {
  for (int peer = 0; peer < std::ssize(peers_); ++peer) {
    check_deferrals(evidence.peers[peer], peer, findings_);
    check_owner_only_fields(evidence.peers[peer], peer, evidence.game->rules.declared, findings_);
    for (const PeerLog::Frame& frame : evidence.peers[peer].frames) {
      for (const wire::DeferredEntity& entity : frame.update.deferred) {
        if (entity.as_of) earlier_.try_emplace(*entity.as_of);
      }
    }
  }
}

void FrameChecker::check_tick(const session::Session& session) {
  if (!std::ranges::equal(session.goals(), goal_lists_.back()))
    goal_lists_.emplace_back(session.goals().begin(), session.goals().end());
  std::optional<wire::Snapshot> truth;
  if (earlier_.contains(session.now())) truth = earlier_[session.now()] = wire::snapshot_of(session);
  for (int peer = 0; peer < std::ssize(peers_); ++peer) {
    const std::vector<PeerLog::Frame>& frames = evidence_.peers[peer].frames;
    auto& [next, owed] = peers_[peer];
    owed.insert(owed.end(), session.cues().begin(), session.cues().end());
    for (; next < frames.size() && frames[next].update.snapshot.tick == session.now(); ++next) {
      if (!truth) truth = wire::snapshot_of(session);
      check_frame(peer, session, *truth);
    }
  }
}

void FrameChecker::check_frame(int peer, const session::Session& session, wire::Snapshot& truth) {
  ++findings_.tested;
  auto& [next, owed] = peers_[peer];
  const auto& [got, follows_on] = evidence_.peers[peer].frames[next];
  OutcomeHold hold = OutcomeHold::none;
  if (!evidence_.raid_id.empty() && session.results())
    hold = got.snapshot.phase == session::Phase::playing ? OutcomeHold::holding : OutcomeHold::let_go;
  truth.phase = hold == OutcomeHold::holding ? session::Phase::playing : session.phase();

  findings_.note(truth.tick, peer, difference_in_run(got.snapshot, truth));
  findings_.note(truth.tick, peer, fault_in_entities(peer, got, truth));
  findings_.note(truth.tick, peer,
                 fault_in_own_motion(got, session.player(Seat{static_cast<std::uint8_t>(peer)})));
  if (follows_on) {
    findings_.note(truth.tick, peer, fault_in_cues(got, owed, hold));
  } else {
    owed.clear();
  }
}

std::string FrameChecker::fault_in_entities(int peer, const client::Update& got,
                                            const wire::Snapshot& truth) const {
  std::vector<std::uint32_t> ids(truth.entities.size());
  std::ranges::transform(truth.entities, ids.begin(), &wire::EntityRow::id);
  std::string fault = difference_in_ids(ids_in(got), ids);
  for (auto row = got.snapshot.entities.begin(); row != got.snapshot.entities.end() && fault.empty(); ++row) {
    const Ticks as_of = shown_at(got, row->id);
    const wire::Snapshot& then = as_of == truth.tick ? truth : earlier_.at(as_of);
    // After a reset, the same id may be another entity.
    const wire::EntityRow* whole = then.epoch == truth.epoch ? row_in(then, row->id) : nullptr;
    fault = difference_in_entity(got, *row, whole);
    if (!fault.empty() || whole == nullptr) break;
    const session::Declarations& declared = evidence_.game->rules.declared;
    fault = difference_in_fields(wire::fields_of_entity(got.snapshot.fields, row->id),
                                 fields_shown_to(entity_of_peer(peer), then, *whole, declared), declared);
  }
  return fault;
}

FrameFindings FrameChecker::finish(Ticks last_recorded) {
  for (int peer = 0; peer < std::ssize(peers_); ++peer) {
    for (const Snapshot& frame : evidence_.peers[peer].trace) {
      if (!evidence_.may_lack(frame.tick + Ticks(1)) &&
          std::ranges::find(goal_lists_, frame.goals) == goal_lists_.end())
        findings_.note(frame.tick, peer, "it was shown goals that the server never had");
    }
    const auto unmatched = std::span(evidence_.peers[peer].trace).subspan(peers_[peer].next_frame);
    if (unmatched.empty()) continue;
    if (evidence_.may_lack(last_recorded + Ticks(1)) && unmatched.front().tick > last_recorded &&
        std::ranges::is_sorted(unmatched, {}, &Snapshot::tick))
      continue;
    findings_.note(unmatched.front().tick, peer,
                   "it got a frame that is out of order, or of a tick that the server never recorded");
  }
  return findings_;
}

}  // namespace packraid::netsim
