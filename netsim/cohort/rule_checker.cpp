#include "netsim/cohort/rule_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>

#include "netsim/cohort/frame_checker.hpp"
#include "netsim/cohort/movement_checker.hpp"
#include "netsim/cohort/peer_comparison.hpp"
#include "services/session/playback.hpp"
#include "sim/core/reasons.hpp"
#include "sim/core/text.hpp"
#include "sim/session/movement.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::netsim {
namespace {

using session::Cue;

constexpr Ticks decision_interval{3};
/// The most that anyone moves within the tick on which it looks or is seen.
constexpr float look_tolerance_m = 1;
constexpr float eye_tolerance_m = 0.02F;

void note_violation(RuleChecker::Rule& rule, int session, Ticks tick, std::string happened,
                    std::optional<int> peer = {}) {
  if (!std::exchange(rule.check.passed, false)) return;
  rule.check.happened = std::move(happened);
  rule.check.tick = tick.count();
  rule.check.seat = peer;
  rule.check.session = session;
}

void note_findings(RuleChecker::Rule& rule, int session, const FrameFindings& findings) {
  rule.tested += findings.tested;
  if (const auto& fault = findings.first_fault)
    note_violation(rule, session, fault->tick, fault->happened, fault->peer);
}

/// A peer's last frame is from before a fault, so only the farewell has its tick. 0 if it names none.
Ticks tick_named_in(std::string_view farewell) {
  constexpr std::string_view words = "at tick ";
  int tick = 0;
  if (const std::size_t found = farewell.find(words); found != std::string_view::npos)
    std::from_chars(farewell.data() + found + words.size(), farewell.data() + farewell.size(), tick);
  return Ticks(tick);
}

Snapshot snapshot_after(const Snapshot* before, const session::Session& session) {
  Snapshot now{.tick = session.now(),
               .epoch = session.epoch(),
               .stage = session.stage(),
               .phase = session.phase(),
               .players = {session.players().begin(), session.players().end()},
               .enemies = {session.enemies().begin(), session.enemies().end()},
               .cues = {session.cues().begin(), session.cues().end()},
               .results = session.results(),
               .doors = {session.doors().begin(), session.doors().end()},
               .game_entities = {session.game_entities().begin(), session.game_entities().end()},
               .fields = {session.fields().begin(), session.fields().end()},
               .goals = {session.goals().begin(), session.goals().end()},
               .squads = session.squads(),
               .queries_in_a_tick = session.audit().path_queries,
               .queries_in_a_call = session.audit().most_queries_in_a_call};
  for (const pack::Enemy& enemy : now.enemies) {
    const pack::Explanation explanation = session.explain(enemy.id).value();
    now.flank_failures[enemy.id] = explanation.flank_failures;
    now.why[enemy.id] = lower_case(explanation.why);
    const std::optional<pack::Guidance>& guidance = explanation.guidance;
    if (!guidance) continue;
    const Guided* last = before != nullptr ? before->guidance(enemy.id) : nullptr;
    now.guided.push_back({enemy.id, *guidance,
                          last != nullptr && last->guidance.seat == guidance->seat ? last->since : now.tick});
  }
  return now;
}

}  // namespace

/// Checks one replayed session, a tick at a time.
class RuleChecker::SessionChecker {
 public:
  SessionChecker(RuleChecker& checker, const SessionEvidence& evidence, int number,
                 const session::Session& session)
      : checker_(checker),
        number_(number),
        session_(session),
        frames_(evidence),
        movement_(session.rules()) {}

  void check_tick() {
    trace_.push_back(snapshot_after(trace_.empty() ? nullptr : &trace_.back(), session_));
    terrains_.push_back(session_.terrain());
    if (std::ssize(terrains_) > decision_interval.count() + 2) terrains_.pop_front();
    check_attacks();
    if (has_rules()) check_harm();
    check_budget();
    check_feet();
    frames_.check_tick(session_);
  }

  Trace finish() {
    note_findings(checker_.agreement_, number_, frames_.finish(session_.now()));
    return std::move(trace_);
  }

 private:
  const Snapshot& now() const { return trace_.back(); }
  bool has_rules() const { return session_.rules().game_rules != nullptr; }

  void check_attacks() {
    for (const Cue& cue : now().cues) {
      if (cue.kind != session::CueKind::windup) continue;
      ++checker_.contact_.tested;
      if (const std::optional<std::string> fault = fault_in_contact(cue)) {
        note_violation(checker_.contact_, number_, now().tick,
                       fmt::format("member {} attacked, but {}", cue.source.value, *fault),
                       seat_of(cue.target).value_or(Seat{}).value);
      }
    }
  }

  /// A game's rules deal damage with no windup. What a member has launched may hit whoever is in its way,
  /// long after, so all that can be told from outside is that it has seen somebody. One that the rules took
  /// out of play in this tick may have done so unobserved.
  void check_harm() {
    for (const pack::Enemy& enemy : now().enemies) {
      if (enemy.contacts != 0) have_seen_.insert(enemy.id);
    }
    for (const Cue& cue : now().cues) {
      if (cue.kind == session::CueKind::windup) have_seen_.insert(cue.source);
      const std::optional<Seat> victim = seat_of(cue.target);
      const pack::Enemy* member = now().enemy(cue.source);
      if (cue.kind != session::CueKind::hit || !victim || member == nullptr ||
          member->action == pack::Action::disabled || have_seen_.contains(member->id))
        continue;
      note_violation(checker_.contact_, number_, now().tick,
                     fmt::format("member {} did damage, but it has never seen anyone", member->id.value),
                     victim->value);
    }
  }

  /// The simulation says which sight line allowed an attack. That is believed only as far as it fits where
  /// both really were, and the ray is cast again here.
  std::optional<std::string> fault_in_contact(const Cue& windup) const {
    const std::vector<pack::AttackStart>& attacks = session_.audit().attacks;
    const auto start = std::ranges::find(attacks, windup.source, &pack::AttackStart::member);
    if (start == attacks.end()) return "no sighting is on record for it";
    const int age = (now().tick - start->seen_at).count();
    if (age < 0 || age > decision_interval.count() || age >= std::ssize(terrains_))
      return fmt::format("its sighting was {} ticks old", age);

    // The stage ended within this tick.
    if (trace_[trace_.size() - 1 - age].stage != now().stage) return std::nullopt;
    const std::optional<std::string> fault = fault_in_sighting(*start, windup, age);
    // After the look and within its tick, a game's rules may have moved, changed or removed either of them,
    // or shut a door. The tick before then shows what it saw.
    const bool fits_before = fault && has_rules() && age + 1 < std::ssize(terrains_) &&
                             !fault_in_sighting(*start, windup, age + 1);
    return fits_before ? std::nullopt : fault;
  }

  /// By the state `age` ticks ago.
  std::optional<std::string> fault_in_sighting(const pack::AttackStart& start, const Cue& windup,
                                               int age) const {
    const Snapshot& then = trace_[trace_.size() - 1 - age];
    const pack::Enemy* member = then.enemy(windup.source);
    const session::Player* victim = then.player(windup.target);
    // One that a game's rules spawned and removed within this tick has no eye on record, and any type.
    const bool came_and_went = has_rules() && age == 0 && member == nullptr && trace_.size() > 1 &&
                               !trace_[trace_.size() - 2].has(windup.source);
    if ((member == nullptr && !came_and_went) || victim == nullptr)
      return "one of them was not there to see or be seen";
    const std::vector<pack::EnemyType>& types = session_.rules().enemies;
    const pack::EnemyType& type = member != nullptr
                                      ? types.at(member->type)
                                      : *std::ranges::max_element(types, {}, &pack::EnemyType::sight_range);
    if (member != nullptr &&
        glm::distance(start.eye, member->position + Vec3(0, type.eye_height, 0)) > look_tolerance_m)
      return "the sighting was not from its own eye";
    // A game's rules may have placed the victim elsewhere after the look, in the tick of the member's spawn.
    const session::Player* earlier = has_rules() && age + 1 < std::ssize(trace_)
                                         ? trace_[trace_.size() - 2 - age].player(windup.target)
                                         : nullptr;
    std::optional<std::string> fault = fault_in_point_seen(start.seen, *victim);
    if (fault && (earlier == nullptr || fault_in_point_seen(start.seen, *earlier))) return fault;
    if (glm::distance(start.eye, start.seen) > type.sight_range + 0.01F)
      return "its victim was out of its sight range";
    if (!terrains_[terrains_.size() - 1 - age].line_of_sight(start.eye, start.seen)) {
      return fmt::format("the line from {} to {} was blocked", text_of(start.eye), text_of(start.seen));
    }
    return std::nullopt;
  }

  std::optional<std::string> fault_in_point_seen(Vec3 seen, const session::Player& victim) const {
    const Vec3 eye = session::eye_of(session_.rules().player, victim);
    if (glm::distance(seen, eye) > look_tolerance_m) return "the sighting was not of its victim";
    // Players move before members look, and a crouch lowers the eye by less than the tolerance.
    if (victim.motion && std::abs(seen.y - eye.y) > eye_tolerance_m)
      return fmt::format("it looked at {}, and its victim's eye was at {}", text_of(seen), text_of(eye));
    return std::nullopt;
  }

  void check_budget() {
    ++checker_.budget_.tested;
    const pack::Audit& spent = session_.audit();
    const pack::Tactics& allowed = session_.rules().tactics;
    if (spent.path_queries <= allowed.queries_per_tick &&
        spent.most_queries_in_a_call <= allowed.queries_per_call)
      return;
    note_violation(
        checker_.budget_, number_, now().tick,
        fmt::format("{} queries in the tick (of {}), and {} in one call (of {})", spent.path_queries,
                    allowed.queries_per_tick, spent.most_queries_in_a_call, allowed.queries_per_call));
  }

  void check_feet() {
    const std::size_t earlier = trace_.size() > 1 ? 2 : 1;
    TickChange change{trace_[trace_.size() - earlier], now(), terrains_[terrains_.size() - earlier],
                      session_.terrain()};
    for (const session::Player& player : now().players)
      change.placed.set(player.seat.value, session_.was_placed(player.seat));
    const auto note = [&](Rule& rule, std::string fault, std::optional<int> peer) {
      ++rule.tested;
      if (!fault.empty()) note_violation(rule, number_, now().tick, std::move(fault), peer);
    };
    for (const session::Player& player : now().players) {
      note(player.motion ? checker_.movement_ : checker_.navmesh_, movement_.fault_of(player, change),
           player.seat.value);
    }
    for (const pack::Enemy& enemy : now().enemies)
      note(checker_.navmesh_, movement_.fault_of(enemy, change), std::nullopt);
  }

  RuleChecker& checker_;
  int number_;
  const session::Session& session_;
  Trace trace_;
  std::deque<world::Terrain> terrains_;  ///< Of the last few ticks: cover comes and goes.
  std::set<EntityId> have_seen_;
  FrameChecker frames_;
  MovementChecker movement_;
};

Trace RuleChecker::check_session(const SessionEvidence& evidence, int session,
                                 content::GameLibrary& library) {
  check_scripts(evidence, session);
  if (evidence.recording.empty()) return compare_peers(evidence, session);
  had_recording_ = true;
  Result<services::Playback> playback = services::Playback::open(evidence.recording, library);
  if (!playback) {
    note_violation(replay_, session, {}, playback.error().message);
    return {};
  }
  SessionChecker session_checker(*this, evidence, session, playback->session());
  Result<bool> stepped = playback->step();
  for (; stepped && *stepped; stepped = playback->step()) {
    ++replay_.tested;
    session_checker.check_tick();
    keep_printed(playback->session(), session);
  }
  const bool is_torn_by_kill = !stepped && has_reason(stepped.error(), "RECORDING_DAMAGED") &&
                               evidence.may_lack(playback->session().now() + Ticks(1));
  if (!stepped && !is_torn_by_kill)
    note_violation(replay_, session, playback->session().now(), stepped.error().message);
  final_hashes_.push_back(fmt::format("{:016x}", playback->session().hash()));
  return session_checker.finish();
}

void RuleChecker::keep_printed(const session::Session& replayed, int session) {
  for (const session::ScriptLine& line : replayed.script_lines()) {
    ++printed_count_;
    if (printed_.size() == max_printed_lines_a_run) printed_.pop_front();
    printed_.push_back({session, replayed.now().count(), line.where, line.text});
  }
}

/// The recording has the whole of a fault. A production server may tell its players less.
void RuleChecker::check_scripts(const SessionEvidence& evidence, int session) {
  if (!evidence.game->rules.game_rules) return;
  ++scripts_.tested;
  if (const Result<wire::RecordingReader> recording = wire::RecordingReader::open(evidence.recording)) {
    for (const v1::RecordedMark& mark : recording->marks()) {
      if (mark.kind() == v1::RecordedMark::FAULT)
        note_violation(scripts_, session, Ticks(mark.tick()), mark.text());
    }
  }
  for (const PeerLog& log : evidence.peers) {
    if (!log.script_fault) continue;
    note_violation(scripts_, session, tick_named_in(log.script_fault->message),
                   fmt::format("{} ({})", log.script_fault->message, log.script_fault->reason));
  }
}

Trace RuleChecker::compare_peers(const SessionEvidence& evidence, int session) {
  if (evidence.peers.empty()) return {};
  lacked_recording_ = true;
  note_findings(among_peers_, session, compare_frames_of_peers(evidence));
  return fullest_trace_of_peers(evidence);
}

std::vector<Check> RuleChecker::checks() const {
  std::vector<const Rule*> rules;
  if (had_recording_) rules = rules_of_recordings();
  if (scripts_.tested > 0) rules.push_back(&scripts_);
  if (movement_.tested > 0) rules.push_back(&movement_);
  if (among_peers_.tested > 0 || !among_peers_.check.passed) rules.push_back(&among_peers_);
  std::vector<Check> checks;
  for (const Rule* one : rules) {
    checks.push_back(one->check);
    if (one->check.passed) checks.back().happened = fmt::format("so in all {} {}", one->tested, one->unit);
  }
  return checks;
}

std::vector<PassedOver> RuleChecker::passed_over() const {
  std::vector<PassedOver> rules;
  if (!lacked_recording_) return rules;
  for (const Rule* one : rules_of_recordings())
    rules.push_back({CheckKind::rule, one->check.name, "", "there is no recording of the session"});
  if (among_peers_.tested == 0 && among_peers_.check.passed)
    rules.push_back({CheckKind::rule, among_peers_.check.name, "", "no two peers got the same tick"});
  return rules;
}

}  // namespace packraid::netsim
