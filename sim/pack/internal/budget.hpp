#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/pack/internal/roster.hpp"

namespace packraid::pack {

enum class Answer : std::uint8_t {
  found,
  failed,
  denied,  ///< By the budget. It says nothing about the path.
};

/// One member's turn at the tick's budget of path queries. All queries go through one.
class PathCall {
 public:
  PathCall(const TickContext& context, world::Path& found) : context_(context), found_(found) {}

  bool can_query() const { return spent_ < context_.tactics.queries_per_call && !tick_is_spent(); }
  bool tick_is_spent() const { return context_.audit.path_queries >= context_.tactics.queries_per_tick; }
  /// Whether the tick's budget ran out before this call had its full share.
  bool cut_short() const { return cut_short_; }

  /// Asks for leave to make a query, without making it.
  bool request() {
    cut_short_ = spent_ < context_.tactics.queries_per_call && tick_is_spent();
    return can_query();
  }

  /// Pays for a query that was allowed, or for other work that is as dear.
  void spend() {
    ++context_.audit.path_queries;
    context_.audit.most_queries_in_a_call = std::max(context_.audit.most_queries_in_a_call, ++spent_);
  }

  /// Looks for a complete path, which `found` then holds.
  Answer query(const Member& member, const world::NavPoint& goal, std::optional<world::Zone> avoid = {}) {
    if (!request()) return Answer::denied;
    spend();
    const world::PathOutcome outcome = context_.terrain.find_path(member.type->agent, member.at, goal, found_,
                                                                  {.avoid = avoid, .areas = member.areas});
    return outcome == world::PathOutcome::found ? Answer::found : Answer::failed;
  }

  const world::Path& found() const { return found_; }

 private:
  const TickContext& context_;
  world::Path& found_;
  int spent_ = 0;
  bool cut_short_ = false;
};

}  // namespace packraid::pack
