#include "services/session/outcome_hold.hpp"

#include <algorithm>

namespace packraid::services {
namespace {

/// In the last tick, a game's own cue may.
bool tells_the_outcome(const session::Cue& cue) {
  using Kind = session::CueKind;
  return cue.kind == Kind::reward || cue.kind == Kind::victory || cue.kind == Kind::defeat ||
         session::game_cue_index(cue.kind);
}

}  // namespace

std::span<const session::Cue> OutcomeHold::follow(const session::Session& session) {
  const std::span<const session::Cue> cues = session.cues();
  if (undecided() && session.results()) state_ = State::pending;
  if (pending()) {
    const auto first = withheld_cues_.empty() ? std::ranges::find_if(cues, tells_the_outcome) : cues.begin();
    withheld_cues_.insert(withheld_cues_.end(), first, cues.end());
    return {cues.begin(), first};
  }
  if (state_ == State::cancelled) {
    shown_phase_ = session::Phase::ended;
    return {};
  }
  shown_phase_ = session.phase();
  if (state_ != State::confirmed) return cues;

  state_ = State::shown;
  withheld_cues_.insert(withheld_cues_.end(), cues.begin(), cues.end());
  // Streams are sent cues by tick, and have had the ticks that these were raised in.
  for (session::Cue& cue : withheld_cues_) cue.tick = session.now();
  return withheld_cues_;
}

}  // namespace packraid::services
