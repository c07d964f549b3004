#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netsim/scenario/measures.hpp"

namespace packraid::netsim {

/// The values that one measure may have. Both ends are allowed.
struct Bound {
  std::shared_ptr<const Measure> measure;
  double low = -INFINITY;
  double high = INFINITY;
  bool negated = false;
  std::string written;

  bool allows(double value) const { return (value >= low && value <= high) != negated; }
};

/// How many of the subjects must keep within the bounds. `together` adds their totals up.
enum class Need : std::uint8_t { each, any, together };
/// At which ticks the measures that are not totals must.
enum class When : std::uint8_t { always, ever, at_end };

/// A statement about a span of a session, which a step waits for or an expectation asserts.
struct Claim {
  About about = about_session;
  std::string type;  ///< Of the members or the entities, or the door's name. Empty for all.
  PeerSet peers;
  Need need = Need::each;
  When when = When::always;
  std::vector<Bound> bounds;
  content::Place place;  ///< Of the key that names its door.

  bool has_totals() const;
  bool has_levels() const;
  bool needs_server() const;
  bool needs_lane() const;
};

/// "each spitter: moved <= 0.01, intent engage always"
std::string describe(const Claim& claim);

struct Finding {
  bool holds = false;
  std::string happened;
  Ticks tick{};
  std::optional<int> peer;
  bool measured = false;  ///< Else it fails for want of anything to measure.
};

/// Judges a claim over the snapshots that it is fed, in order.
class ClaimEvaluator {
 public:
  /// `claim` and `game` must outlive it. Cues before `since` do not count.
  ClaimEvaluator(const Claim& claim, const content::Game& game, Ticks since);

  void add(const Snapshot& before, const Snapshot& now);
  /// False also when there was nothing to measure.
  bool holds() const;
  Finding finding() const;

 private:
  struct Row {
    std::string label;
    std::vector<double> totals;     ///< For each bound.
    std::optional<Ticks> exceeded;  ///< When a total first passed its upper bound.
    std::vector<double> levels;     ///< For each bound, at the tick that decides.
    std::optional<Ticks> decided;   ///< That tick. Empty if the levels could never be read.
    double miss = 0;                ///< How far outside their bounds they were then.
  };

  void add_subjects(const Snapshot& snapshot);
  void add_row(EntityId subject, const auto& label);
  void add_totals(Row& row, const Sample& sample) const;
  void add_levels(Row& row, const Sample& sample) const;
  bool counts(const Row& row) const;
  bool was_measured(const Row& row) const { return !has_levels_ || row.decided; }
  bool holds(const Row& row) const;
  Row sum() const;
  Finding finding_for(EntityId subject, const Row& row) const;

  const Claim* claim_;
  const content::Game* game_;
  Ticks since_;
  Ticks last_{};
  bool has_levels_;
  std::map<EntityId, Row> rows_;
};

}  // namespace packraid::netsim
