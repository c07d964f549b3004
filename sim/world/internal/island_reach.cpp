#include "sim/world/internal/island_reach.hpp"

#include <algorithm>

namespace packraid::world {

// Tarjan's search for strongly connected components, with a stack of its own since a chain may be long.
IslandReach::IslandReach(const std::vector<std::vector<int>>& next) : group_(next.size(), -1) {
  struct Visit {
    int island;
    int earliest;  ///< The first place in `waiting` that it is known to lead to.
    std::size_t links_followed = 0;
  };
  std::vector<Visit> visits;
  std::vector<int> waiting;  // Islands that were met and are in no group yet.
  std::vector<int> place(next.size(), -1);
  const auto meet = [&](int island) {
    place[island] = static_cast<int>(waiting.size());
    waiting.push_back(island);
    visits.push_back({island, place[island]});
  };
  for (int root = 0; root < std::ssize(next); ++root) {
    if (place[root] < 0) meet(root);
    while (!visits.empty()) {
      Visit& visit = visits.back();
      if (visit.links_followed < next[visit.island].size()) {
        const int other = next[visit.island][visit.links_followed++];
        if (place[other] < 0) {
          meet(other);
        } else if (group_[other] < 0) {
          visit.earliest = std::min(visit.earliest, place[other]);
        }
        continue;
      }
      const Visit done = visit;
      visits.pop_back();
      if (done.earliest < place[done.island]) {
        visits.back().earliest = std::min(visits.back().earliest, done.earliest);
      } else {
        add_group({waiting.begin() + done.earliest, waiting.end()}, next);
        waiting.resize(done.earliest);
      }
    }
  }
}

void IslandReach::add_group(const std::vector<int>& islands, const std::vector<std::vector<int>>& next) {
  const int group = static_cast<int>(runs_.size());
  for (const int island : islands) group_[island] = group;
  std::vector<Run> reached{{group, group}};
  for (const int island : islands) {
    for (const int other : next[island]) {
      if (group_[other] != group)
        reached.insert(reached.end(), runs_[group_[other]].begin(), runs_[group_[other]].end());
    }
  }
  std::ranges::sort(reached, {}, &Run::first);
  std::vector<Run>& joined = runs_.emplace_back();
  for (const Run& run : reached) {
    if (joined.empty() || run.first > joined.back().last + 1) joined.push_back(run);
    joined.back().last = std::max(joined.back().last, run.last);
  }
}

bool IslandReach::leads_to(int from, int to) const {
  const std::vector<Run>& runs = runs_[group_[from]];
  const auto run = std::ranges::lower_bound(runs, group_[to], {}, &Run::last);
  return run != runs.end() && run->first <= group_[to];
}

}  // namespace packraid::world
