#pragma once

#include <vector>

namespace packraid::world {

/// Which islands lead to which, by any number of links.
///
/// Islands that all lead to each other form a group. Groups are numbered as a depth-first search leaves them,
/// so those that one leads to are a few runs of numbers, where a table would grow with their square.
class IslandReach {
 public:
  /// `next[island]` lists the islands that one link leads to.
  explicit IslandReach(const std::vector<std::vector<int>>& next);

  bool leads_to(int from, int to) const;

 private:
  struct Run {
    int first;
    int last;
  };

  void add_group(const std::vector<int>& islands, const std::vector<std::vector<int>>& next);

  std::vector<int> group_;              ///< By island.
  std::vector<std::vector<Run>> runs_;  ///< By group, in order.
};

}  // namespace packraid::world
