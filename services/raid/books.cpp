#include "services/raid/books.hpp"

#include <spdlog/spdlog.h>

#include "services/raid/cursor.hpp"
#include "services/raid/records.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {

Status check_id(std::string_view field, std::string_view id) {
  if (raid::is_name(id, most_id_bytes)) return {};
  return fail(Code::invalid_argument, "BAD_ID",
              "{} is {}; it must have 1 to {} bytes and no control characters", field, in_quotes(id),
              most_id_bytes);
}

std::string Books::cursor() const { return to_string(Cursor{head_.epoch, head_.last_event}); }

Result<raid::Hideout> Books::hideout(const std::string& id) const {
  TRY(check_id("hideout_id", id));
  if (const std::optional<std::string> record = tables_.hideout(id)) return hideout_from_record(*record);
  return fail(Code::not_found, "HIDEOUT_NOT_FOUND", "there is no hideout {}", in_quotes(id));
}

Result<raid::Raid> Books::raid(const std::string& hideout_id, std::string_view raid_id) const {
  const std::optional<raid::RaidId> id = raid::parse_raid_id(raid_id);
  const std::optional<persistence::RaidRow> row = id ? tables_.raid(id->value) : std::nullopt;
  if (row && row->hideout == hideout_id) return raid_from_record(row->record);
  return fail(Code::not_found, "RAID_NOT_FOUND", "hideout {} has no raid {}", in_quotes(hideout_id),
              in_quotes(raid_id));
}

Result<raid::RaccoonId> Books::raccoon(const std::string& hideout_id, raid::Hideout& hideout,
                                       std::string_view id) const {
  if (const std::optional<raid::RaccoonId> parsed = raid::parse_raccoon_id(id)) {
    if (hideout.find(*parsed)) return *parsed;
    const std::vector<persistence::DepartedRow> rows = tables_.departed(hideout_id, parsed->value, 1);
    if (!rows.empty() && rows.front().raccoon == parsed->value) {
      const raid::Raccoon gone = TRY(raccoon_from_record(rows.front().record));
      return fail(Code::failed_precondition, "RACCOON_NOT_IDLE", "{} is {}", describe(gone),
                  name_of(gone.standing));
    }
  }
  return fail(Code::not_found, "RACCOON_NOT_FOUND", "hideout {} has no raccoon {}", in_quotes(hideout_id),
              in_quotes(id));
}

void Books::save(const std::string& hideout_id, raid::Hideout& hideout, v1::RaidEvent event) {
  store_and_log(hideout_id, hideout, event);
}

void Books::store_and_log(const std::string& hideout_id, raid::Hideout& hideout, v1::RaidEvent& event) {
  for (const raid::Raccoon& gone : hideout.remove_departed())
    tables_.add_departed(hideout_id, {gone.id.value, to_record(gone)});
  tables_.put_hideout(hideout_id, to_record(hideout));

  event.set_hideout_id(hideout_id);
  if (!event.has_raid()) event.set_at_ms(now_.count());
  tables_.add_event({++head_.last_event, hideout_id, event.kind_case(), now_, event.SerializeAsString()});
  news_[hideout_id] |= std::uint64_t{1} << event.kind_case();
}

v1::Raid Books::save(const std::string& hideout_id, raid::Hideout& hideout, const raid::Raid& raid,
                     const raid::Step& step) {
  v1::RaidEvent event = wire::to_event(raid, step);
  store_and_log(hideout_id, hideout, event);
  store(hideout_id, raid, *event.mutable_raid());
  return std::move(*event.mutable_raid());
}

void Books::save(const std::string& hideout_id, const raid::Raid& raid) {
  v1::Raid shown = wire::to_message(raid);
  store(hideout_id, raid, shown);
}

void Books::store(const std::string& hideout_id, const raid::Raid& raid, v1::Raid& shown) {
  const std::optional<raid::Step> next = raid::next_step(raid);
  if (next && next->at <= now_) any_due_ = true;
  tables_.put_raid({.id = raid.id.value,
                    .hideout = hideout_id,
                    .next_deadline = next ? std::optional(next->at) : std::nullopt,
                    .completed_event = next ? 0 : head_.last_event,
                    .record = to_record(raid, shown)});
}

Status Books::take_step(const persistence::RaidRow& row) {
  raid::Raid raid = TRY(raid_from_record(row.record));
  raid::Hideout home = TRY(hideout(row.hideout));
  const raid::Step step = raid::advance(raid, home, game_.hideout.store_capacity);
  save(row.hideout, home, raid, step);
  deadlines_met_.push_back(step.at);
  return {};
}

void Books::catch_up(const std::string& hideout_id, int most) {
  if (!any_due_) any_due_ = tables_.earliest_deadline().value_or(Millis::max()) <= now_;
  if (!*any_due_) return;
  for (int taken = 0; taken < most; ++taken) {
    std::optional<persistence::RaidRow> row = tables_.first_due(hideout_id, now_);
    if (!row) return;
    if (const Status stepped = take_step(*row); !stepped) {
      // Left due, it would come first for ever and hold up everyone else's raids.
      spdlog::error("{} is set aside: {}", to_string(raid::RaidId{row->id}), stepped.error().message);
      row->next_deadline.reset();
      tables_.put_raid(*row);
    }
  }
}

}  // namespace packraid::services
