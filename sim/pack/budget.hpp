#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/pack/horde.hpp"

namespace packraid::pack {

enum class Answer : std::uint8_t {
  found,
  failed,
  denied,  ///< By the budget. It says nothing about the path.
};

/// One member's turn at the tick's budget of path queries. All queries go through one.
class PathCall {
 public:
  PathCall(const Field& field, world::Path& found) : field_(field), found_(found) {}

  bool can_query() const { return spent_ < field_.tactics.queries_per_call && !tick_is_spent(); }
  bool tick_is_spent() const { return field_.audit.path_queries >= field_.tactics.queries_per_tick; }
  /// Whether the tick's budget ran out before this call had its full share.
  bool cut_short() const { return cut_short_; }

  /// Asks for leave to make a query, without making it.
  bool request() {
    cut_short_ = spent_ < field_.tactics.queries_per_call && tick_is_spent();
    return can_query();
  }

  /// Looks for a complete path, which `found` then holds.
  Answer query(const Member& member, const world::NavPoint& goal, std::optional<world::Zone> avoid = {}) {
    if (!request()) return Answer::denied;
    ++field_.audit.path_queries;
    field_.audit.most_queries_in_a_call = std::max(field_.audit.most_queries_in_a_call, ++spent_);
    const world::PathOutcome outcome = field_.terrain.find_path(member.breed->agent, member.at, goal, found_,
                                                                {.avoid = avoid, .areas = member.areas});
    return outcome == world::PathOutcome::found ? Answer::found : Answer::failed;
  }

  const world::Path& found() const { return found_; }

 private:
  const Field& field_;
  world::Path& found_;
  int spent_ = 0;
  bool cut_short_ = false;
};

}  // namespace packraid::pack
