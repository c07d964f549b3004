#include "services/raid/questions.hpp"

#include <algorithm>
#include <limits>

#include "services/raid/cursor.hpp"
#include "services/raid/records.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

constexpr int usual_page_size = 20;
constexpr int most_page_size = 100;

/// Pages run from the highest key down.
struct Page {
  std::int64_t first_key = std::numeric_limits<std::int64_t>::max();
  int size = 0;
};

template <class Request>
Result<Page> page_of(const Books& books, const Request& request) {
  TRY(books.hideout(request.hideout_id()));
  if (request.page_size() < 0)
    return fail(Code::invalid_argument, "BAD_PAGE", "page_size is {}; it must not be negative",
                request.page_size());
  Page page{.size =
                request.page_size() == 0 ? usual_page_size : std::min(request.page_size(), most_page_size)};
  if (request.page_token().empty()) return page;
  const Result<Cursor> token = parse_cursor(request.page_token());
  if (!token || token->epoch != books.head().epoch) {
    return fail(Code::invalid_argument, "BAD_PAGE", "{} is not a page token of this ledger",
                in_quotes(request.page_token()));
  }
  page.first_key = token->number;
  return page;
}

/// `rows` were asked for with one to spare: if it came, it is taken off and starts the next page.
template <class Row>
std::string split_off_next_page(const Books& books, std::vector<Row>& rows, const Page& page,
                                std::int64_t Row::* key) {
  if (std::ssize(rows) <= page.size) return {};
  const Cursor next{books.head().epoch, rows.back().*key};
  rows.pop_back();
  return to_string(next);
}

Result<wire::Repeated<v1::Raid>> shown(const std::vector<persistence::RaidRow>& rows) {
  wire::Repeated<v1::Raid> raids;
  for (const persistence::RaidRow& row : rows) raids.Add(wire::to_message(TRY(raid_from_record(row.record))));
  return raids;
}

}  // namespace

Result<v1::ListTargetsReply> answer(const Books& books, const v1::ListTargetsRequest& /*request*/) {
  v1::ListTargetsReply reply;
  for (const raid::Target& target : books.game().targets) *reply.add_targets() = wire::to_message(target);
  reply.set_speed_scale(books.game().terms.speed_scale);
  reply.set_backup_window_ms(books.game().terms.backup_window.count());
  return reply;
}

Result<v1::GetHideoutReply> answer(const Books& books, const v1::GetHideoutRequest& request) {
  const raid::Hideout hideout = TRY(books.hideout(request.hideout_id()));
  v1::GetHideoutReply reply;
  reply.set_hideout_id(request.hideout_id());
  for (const raid::Raccoon& raccoon : hideout.raccoons) {
    *(raccoon.standing == raid::Standing::captured ? reply.add_captured() : reply.add_raccoons()) =
        wire::to_message(raccoon);
  }
  *reply.mutable_store() = wire::to_message(hideout.store, books.game().hideout.store_capacity);
  reply.set_now_ms(books.now().count());
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::ListDepartedReply> answer(const Books& books, const v1::ListDepartedRequest& request) {
  const Page page = TRY(page_of(books, request));
  auto rows = books.tables().departed(request.hideout_id(), page.first_key, page.size + 1);
  v1::ListDepartedReply reply;
  reply.set_next_page_token(split_off_next_page(books, rows, page, &persistence::DepartedRow::raccoon));
  for (const persistence::DepartedRow& row : rows) {
    const raid::Raccoon raccoon = TRY(raccoon_from_record(row.record));
    *reply.add_raccoons() = wire::to_message(raccoon);
  }
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::GetRaidReply> answer(const Books& books, const v1::GetRaidRequest& request) {
  TRY(books.hideout(request.hideout_id()));
  const raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  v1::GetRaidReply reply;
  *reply.mutable_raid() = wire::to_message(raid);
  reply.set_now_ms(books.now().count());
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::GetActiveRaidsReply> answer(const Books& books, const v1::GetActiveRaidsRequest& request) {
  TRY(books.hideout(request.hideout_id()));
  v1::GetActiveRaidsReply reply;
  *reply.mutable_raids() = TRY(shown(books.tables().active_raids(request.hideout_id())));
  reply.set_now_ms(books.now().count());
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::ListRaidHistoryReply> answer(const Books& books, const v1::ListRaidHistoryRequest& request) {
  const Page page = TRY(page_of(books, request));
  auto rows = books.tables().completed_raids(request.hideout_id(), page.first_key, page.size + 1);
  v1::ListRaidHistoryReply reply;
  reply.set_next_page_token(split_off_next_page(books, rows, page, &persistence::RaidRow::completed_event));
  *reply.mutable_raids() = TRY(shown(rows));
  reply.set_cursor(books.cursor());
  return reply;
}

}  // namespace packraid::services
