#include "netsim/scenario/claim.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace packraid::netsim {
namespace {

bool is_total(const Bound& bound) { return bound.measure->kind == Measure::total; }

double miss_of(const Bound& bound, double value) {
  if (bound.allows(value)) return 0;
  return bound.negated ? 1 : std::max(bound.low - value, value - bound.high);
}

std::string show(const Measure& measure, double value) {
  const auto index = static_cast<std::size_t>(value);
  if (measure.kind == Measure::flag) return value != 0 ? "true" : "false";
  if (measure.kind == Measure::word && index < measure.words.size()) return measure.words[index];
  return fmt::format("{:g}", std::round(value * 1000) / 1000);
}

std::string subjects_of(const Claim& claim) {
  if (claim.about == about_session) return "the session";
  std::string names;
  for (int peer = 0; peer < max_peers && claim.peers.bits != PeerSet{}.bits; ++peer) {
    if (claim.peers.has(peer)) names += (names.empty() ? "" : ",") + peer_name(peer);
  }
  const char* need = claim.need == Need::each ? "each" : claim.need == Need::any ? "any" : "summed over each";
  if (claim.about == about_peer)
    return names.size() == 1 ? "peer " + names
                             : fmt::format("{} peer{}{}", need, names.empty() ? "" : " of ", names);
  if (claim.about == about_door)
    return claim.type.empty() ? fmt::format("{} door", need) : "door " + claim.type;
  const char* relation = claim.about == about_member ? " against " : " of ";
  return fmt::format("{} {}{}{}", need, claim.type.empty() ? "member" : claim.type,
                     names.empty() ? "" : relation, names);
}

}  // namespace

bool Claim::has_totals() const { return std::ranges::any_of(bounds, is_total); }

bool Claim::has_levels() const { return !std::ranges::all_of(bounds, is_total); }

bool Claim::needs_lane() const {
  return std::ranges::any_of(bounds, [](const Bound& bound) { return bound.measure->is_peer_only(); });
}

bool Claim::needs_server() const {
  return std::ranges::any_of(bounds, [](const Bound& bound) { return bound.measure->server_only; });
}

std::string describe(const Claim& claim) {
  std::string text = subjects_of(claim) + ":";
  for (const Bound& bound : claim.bounds) {
    const char* when = claim.when == When::always ? " throughout"
                       : claim.when == When::ever ? " at some tick"
                                                  : "";
    text += fmt::format(" {} {}{},", bound.measure->name, bound.written, is_total(bound) ? "" : when);
  }
  text.pop_back();
  return text;
}

ClaimEvaluator::ClaimEvaluator(const Claim& claim, const content::Game& game, Ticks since)
    : claim_(&claim), game_(&game), since_(since), has_levels_(claim.has_levels()) {}

void ClaimEvaluator::add(const Snapshot& before, const Snapshot& now) {
  if (rows_.empty() && claim_->has_totals()) add_subjects(before);  // Who dies in the first tick counts too.
  add_subjects(now);
  last_ = now.tick;
  for (auto& [subject, row] : rows_) {
    const Sample sample{*game_, before, now, since_, subject, claim_->peers};
    add_totals(row, sample);
    if (has_levels_) add_levels(row, sample);
  }
}

void ClaimEvaluator::add_row(EntityId subject, const auto& label) {
  if (!rows_.contains(subject))
    rows_[subject] = {.label = label(), .totals = std::vector<double>(claim_->bounds.size())};
}

void ClaimEvaluator::add_subjects(const Snapshot& snapshot) {
  if (claim_->about == about_session) add_row({}, [] { return "the session"; });
  for (const session::Player& player : snapshot.players) {
    if (claim_->about != about_peer || !claim_->peers.has(player.seat.value)) continue;
    add_row(entity_of(player.seat), [&] { return "peer " + peer_and_seat(player.seat.value); });
  }
  for (const pack::Enemy& enemy : snapshot.enemies) {
    if (claim_->about != about_member || enemy.type >= game_->rules.enemies.size()) continue;
    const std::string& type = game_->rules.enemies[enemy.type].name;
    if (!claim_->type.empty() && claim_->type != type) continue;
    add_row(enemy.id, [&] { return fmt::format("{} {}", type, enemy.id.value); });
  }
  const auto& kinds = game_->rules.declared.kinds;
  for (const session::GameEntity& entity : snapshot.game_entities) {
    if (claim_->about != about_game_entity) break;
    if (entity.kind >= kinds.size() || kinds[entity.kind].name != claim_->type) continue;
    const std::optional<Seat> owner = seat_of(entity.source);
    if (claim_->peers.bits == PeerSet{}.bits || (owner && claim_->peers.has(owner->value)))
      add_row(entity.id, [&] { return fmt::format("{} {}", claim_->type, entity.id.value); });
  }
  for (const session::Door& door : snapshot.doors) {
    if (claim_->about != about_door) break;
    const std::string& name =
        game_->plan.stages.at(snapshot.stage).level->markers().doors.at(door.index).name;
    if (claim_->type.empty() || claim_->type == name)
      add_row(door.id, [&] { return "door " + (name.empty() ? std::to_string(door.id.value) : name); });
  }
}

void ClaimEvaluator::add_totals(Row& row, const Sample& sample) const {
  for (std::size_t i = 0; i < claim_->bounds.size(); ++i) {
    const Bound& bound = claim_->bounds[i];
    if (!is_total(bound)) continue;
    row.totals[i] += bound.measure->read(sample).value_or(0);
    if (!row.exceeded && row.totals[i] > bound.high) row.exceeded = sample.now.tick;
  }
}

void ClaimEvaluator::add_levels(Row& row, const Sample& sample) const {
  std::vector<double> levels(claim_->bounds.size());
  double miss = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (is_total(claim_->bounds[i])) continue;
    const std::optional<double> value = claim_->bounds[i].measure->read(sample);
    if (!value) return;
    levels[i] = *value;
    miss += miss_of(claim_->bounds[i], *value);
  }
  // What decides is the first miss, the best tick or the last one.
  const bool decides = !row.decided || claim_->when == When::at_end ||
                       (claim_->when == When::always ? row.miss == 0 : miss < row.miss);
  if (!decides) return;
  row.levels = std::move(levels);
  row.miss = miss;
  row.decided = sample.now.tick;
}

/// A subject that is gone by the end says nothing about the end.
bool ClaimEvaluator::counts(const Row& row) const {
  return !has_levels_ || claim_->when != When::at_end || row.decided == last_;
}

bool ClaimEvaluator::holds(const Row& row) const {
  for (std::size_t i = 0; i < claim_->bounds.size(); ++i) {
    if (is_total(claim_->bounds[i]) && !claim_->bounds[i].allows(row.totals[i])) return false;
  }
  return was_measured(row) && row.miss == 0;
}

ClaimEvaluator::Row ClaimEvaluator::sum() const {
  Row all{.label = "all together", .totals = std::vector<double>(claim_->bounds.size())};
  for (const auto& [subject, row] : rows_) {
    std::ranges::transform(all.totals, row.totals, all.totals.begin(), std::plus());
  }
  return all;
}

bool ClaimEvaluator::holds() const {
  if (claim_->need == Need::together) return !rows_.empty() && holds(sum());
  int counted = 0;
  int held = 0;
  for (const auto& [subject, row] : rows_) {
    counted += counts(row) ? 1 : 0;
    held += counts(row) && holds(row) ? 1 : 0;
  }
  return held > 0 && (claim_->need == Need::any || held == counted);
}

Finding ClaimEvaluator::finding() const {
  if (claim_->need == Need::together && !rows_.empty()) return finding_for({}, sum());
  const bool verdict = holds();
  for (const bool measured : {true, false}) {
    for (const auto& [subject, row] : rows_) {
      if (counts(row) && holds(row) == verdict && was_measured(row) == measured)
        return finding_for(subject, row);
    }
  }
  return {.happened = "there was no such subject to measure", .tick = last_};
}

Finding ClaimEvaluator::finding_for(EntityId subject, const Row& row) const {
  Finding finding{
      .holds = holds(row), .happened = row.label + ":", .tick = last_, .measured = was_measured(row)};
  for (std::size_t i = 0; i < claim_->bounds.size(); ++i) {
    const Measure& measure = *claim_->bounds[i].measure;
    const std::string value = measure.kind == Measure::total ? show(measure, row.totals[i])
                              : row.decided                  ? show(measure, row.levels[i])
                                                             : "never had a value";
    finding.happened += fmt::format(" {} {},", measure.name, value);
  }
  finding.happened.pop_back();
  if (row.decided && row.miss > 0) {
    finding.tick = *row.decided;
    if (claim_->when == When::ever) finding.happened += " at best";
  } else if (row.exceeded) {
    finding.tick = *row.exceeded;
  }
  if (const std::optional<Seat> seat = seat_of(subject)) finding.peer = seat->value;
  return finding;
}

}  // namespace packraid::netsim
