#include "services/raid/audit.hpp"

#include <limits>
#include <map>

#include "packraid/v1/raid.pb.h"
#include "persistence/ledger_files.hpp"
#include "persistence/sqlite_store.hpp"
#include "services/raid/records.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr int audited_at_once = 256;
constexpr std::int64_t highest_key = std::numeric_limits<std::int64_t>::max();

/// Which raid each raccoon is out on.
using Whereabouts = std::multimap<raid::RaccoonId, std::optional<raid::RaidId>>;

Error unsound(std::string what) { return {Code::data_loss, "LEDGER_DAMAGED", std::move(what)}; }

void add_those_out(Whereabouts& out, std::span<const raid::Raccoon> group, raid::RaidId on) {
  for (const raid::Raccoon& raccoon : group) {
    if (raccoon.standing == raid::Standing::raiding) out.emplace(raccoon.id, on);
  }
}

class Audit {
 public:
  explicit Audit(persistence::Tables& tables) : tables_(tables) {}

  Result<LedgerSummary> run() {
    for (auto ids = tables_.hideout_ids({}, audited_at_once); !ids.empty();
         ids = tables_.hideout_ids(ids.back(), audited_at_once)) {
      for (const std::string& id : ids) {
        if (const Status sound = check_hideout(id); !sound)
          return unsound(fmt::format("in hideout {}: {}", in_quotes(id), sound.error().message));
      }
    }
    if (const std::int64_t found = summary_.active_raids + summary_.completed_raids; found != head_.last_raid)
      return unsound(fmt::format("{} raids were dispatched, and {} are there", head_.last_raid, found));
    if (raccoons_ != head_.last_raccoon)
      return unsound(
          fmt::format("{} raccoons were enrolled, and {} are there", head_.last_raccoon, raccoons_));
    TRY(check_log());
    return summary_;
  }

 private:
  Status check_hideout(const std::string& id) {
    ++summary_.hideouts;
    const raid::Hideout hideout = TRY(hideout_from_record(tables_.hideout(id).value_or("")));
    raccoons_ += std::ssize(hideout.raccoons);
    Whereabouts by_roster;
    for (const raid::Raccoon& raccoon : hideout.raccoons) {
      if (raccoon.standing == raid::Standing::raiding) by_roster.emplace(raccoon.id, raccoon.raid);
    }
    if (by_roster != TRY(out_on_raids(id)))
      return unsound("the roster and the raids under way disagree on who is out");
    return check_history(id);
  }

  Result<Whereabouts> out_on_raids(const std::string& hideout_id) {
    Whereabouts out;
    for (const persistence::RaidRow& row : tables_.active_raids(hideout_id)) {
      ++summary_.active_raids;
      const raid::Raid raid = TRY(raid_from_record(row.record));
      const std::optional<raid::Step> next = raid::next_step(raid);
      if (!next || next->at != row.next_deadline)
        return unsound(to_string(raid.id) + " is under way, but lacks the deadline of its next step");
      add_those_out(out, raid.crew, raid.id);
      for (const raid::Wave& wave : raid.waves) {
        if (wave.state != raid::WaveState::done) add_those_out(out, wave.raccoons, raid.id);
      }
    }
    return out;
  }

  Status check_history(const std::string& id) {
    for (auto rows = tables_.completed_raids(id, highest_key, audited_at_once); !rows.empty();
         rows = tables_.completed_raids(id, rows.back().completed_event - 1, audited_at_once)) {
      summary_.completed_raids += std::ssize(rows);
      for (const persistence::RaidRow& row : rows) TRY(raid_from_record(row.record));
    }
    for (auto rows = tables_.departed(id, highest_key, audited_at_once); !rows.empty();
         rows = tables_.departed(id, rows.back().raccoon - 1, audited_at_once)) {
      raccoons_ += std::ssize(rows);
      for (const persistence::DepartedRow& row : rows) TRY(raccoon_from_record(row.record));
    }
    return {};
  }

  Status check_log() {
    std::int64_t& last = summary_.last_event = head_.forgotten_through;
    v1::RaidEvent event;
    for (persistence::EventPage page; !page.reached_end;) {
      page = tables_.events({}, last, audited_at_once);
      for (const persistence::EventRow& row : page.events) {
        if (row.number != ++last) return unsound(fmt::format("event {} is missing from the log", last));
        if (!event.ParseFromString(row.record) || event.hideout_id() != row.hideout)
          return unsound(fmt::format("event {} cannot be read", last));
      }
    }
    if (last == head_.last_event) return {};
    return unsound(fmt::format("the log ends at event {}, and should at {}", last, head_.last_event));
  }

  persistence::Tables& tables_;
  const persistence::Head head_ = tables_.head();
  LedgerSummary summary_;
  std::int64_t raccoons_ = 0;
};

}  // namespace

Result<LedgerSummary> audit_ledger(const std::filesystem::path& file) {
  TRY(persistence::check_pages(file));
  const std::unique_ptr<persistence::Store> store = TRY(persistence::read_sqlite_store(file));
  Result<LedgerSummary> summary = LedgerSummary();
  TRY(store->read([&](persistence::Tables& tables) { summary = Audit(tables).run(); }));
  return summary;
}

}  // namespace packraid::services
