#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "packraid/v1/raid.pb.h"
#include "persistence/store.hpp"
#include "sim/raid/raid.hpp"

namespace packraid::services {

constexpr std::size_t most_id_bytes = 128;

/// Refuses an id that a client made up, such as a `hideout_id`, if it is empty, too long or not printable.
Status check_id(std::string_view field, std::string_view id);

/// For each hideout, the kinds of event that were logged: bit N stands for `RaidEvent::KindCase` N.
using News = std::map<std::string, std::uint64_t>;

/// The ledger inside one transaction, in the game's own terms.
class Books {
 public:
  using Seeds = std::function<std::uint64_t()>;

  Books(persistence::Tables& tables, const raid::Game& game, Millis now, double time_scale,
        const Seeds& seeds)
      : tables_(tables),
        game_(game),
        now_(now),
        time_scale_(time_scale),
        seeds_(seeds),
        head_(tables.head()) {}

  persistence::Tables& tables() const { return tables_; }
  const raid::Game& game() const { return game_; }
  Millis now() const { return now_; }
  /// How far the raid clock runs in a span of real time.
  Millis on_the_clock(Millis real) const { return from_seconds<Millis>(to_seconds(real) * time_scale_); }
  /// The caller stores it at the end of a write.
  persistence::Head& head() { return head_; }
  const persistence::Head& head() const { return head_; }
  /// The end of the log.
  std::string cursor() const;
  /// A generator that tells nothing about any other.
  Random dice() const { return Random(seeds_()); }
  const News& news() const { return news_; }
  const std::vector<Millis>& deadlines_met() const { return deadlines_met_; }

  Result<raid::Hideout> hideout(const std::string& id) const;
  Result<raid::Raid> raid(const std::string& hideout_id, std::string_view raid_id) const;
  /// The id of a raccoon that is in `hideout`. One that has departed is refused with what became of it.
  Result<raid::RaccoonId> raccoon(const std::string& hideout_id, raid::Hideout& hideout,
                                  std::string_view id) const;

  /// Stores a hideout and logs `event`.
  void save(const std::string& hideout_id, raid::Hideout& hideout, v1::RaidEvent event);
  /// Stores a hideout and a raid that has just taken `step`, and logs that. Returns the raid as
  /// clients see it.
  v1::Raid save(const std::string& hideout_id, raid::Hideout& hideout, const raid::Raid& raid,
                const raid::Step& step);
  /// Stores a raid and logs nothing.
  void save(const std::string& hideout_id, const raid::Raid& raid);

  /// Takes up to `most` of the steps that are due, in order of time, for one hideout or, if empty, for all.
  void catch_up(const std::string& hideout_id, int most);

 private:
  void store_and_log(const std::string& hideout_id, raid::Hideout& hideout, v1::RaidEvent& event);
  void store(const std::string& hideout_id, const raid::Raid& raid, v1::Raid& shown);
  Status take_step(const persistence::RaidRow& row);

  persistence::Tables& tables_;
  const raid::Game& game_;
  Millis now_;
  double time_scale_;
  const Seeds& seeds_;
  persistence::Head head_;
  News news_;
  /// Looked up once, so that changes need not each search for overdue steps. It may be true when none is
  /// left.
  std::optional<bool> any_due_;
  std::vector<Millis> deadlines_met_;
};

}  // namespace packraid::services
