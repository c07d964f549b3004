#include "services/raid/records.hpp"

#include <zlib.h>

#include <array>
#include <stdexcept>

#include "services/raid/record_fields.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/invariants.hpp"

namespace packraid::services {
namespace {

using persistence::Table;

constexpr char format_mark = 2;
constexpr char lost_mark = 0;
constexpr std::size_t checksum_bytes = 4;

void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
}

std::string checksum_of(const RecordKey& key, std::string_view body) {
  std::string place(1, static_cast<char>(key.table));
  append_little_endian(place, key.number, sizeof key.number);
  uLong crc = 0;
  for (const std::string_view part : {std::string_view(place), std::string_view(key.name), body})
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
  std::string checksum;
  append_little_endian(checksum, crc, checksum_bytes);
  return checksum;
}

std::string with_checksum(const RecordKey& key, std::string body) {
  body += checksum_of(key, body);
  return body;
}

Error damaged_record(const RecordKey& key, std::string_view how) {
  return fail("LEDGER_DAMAGED", "the record of {} is damaged: {}", name_of(key), how);
}

Result<std::string_view> message_in(const RecordKey& key, std::string_view bytes) {
  if (bytes.size() <= checksum_bytes) return damaged_record(key, "it is too short");
  const std::string_view body = bytes.substr(0, bytes.size() - checksum_bytes);
  if (checksum_of(key, body) != bytes.substr(body.size()))
    return damaged_record(key, "its checksum is wrong");
  if (body.back() == format_mark) return body.substr(0, body.size() - 1);
  if (body.back() != lost_mark) return damaged_record(key, "its format is unknown");
  return fail("RECORD_LOST", "the record of {} was damaged, and could not be rebuilt", name_of(key));
}

/// A message whose many small parts are kept on the stack, as far as they fit.
template <class Message>
class OnStack {
 public:
  Message& operator*() { return *message_; }

 private:
  alignas(std::max_align_t) std::array<char, 16384> block_;
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
};

template <class Message, class Write>
std::string encode(const RecordKey& key, const Write& write) {
  OnStack<Message> message;
  write(*message);
  const std::size_t size = (*message).ByteSizeLong();
  std::string body;
  body.reserve(size + sizeof format_mark + checksum_bytes);
  body.resize(size);
  (*message).SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(body.data()));
  body += format_mark;
  return with_checksum(key, std::move(body));
}

template <class Message, class Value, class Read>
Result<Value> decode(const RecordKey& key, std::string_view bytes, const Read& read) {
  const std::string_view body = TRY(message_in(key, bytes));
  OnStack<Message> message;
  if (!(*message).ParseFromArray(body.data(), static_cast<int>(body.size())))
    return damaged_record(key, "it cannot be parsed");
  try {
    return read(*message);
  } catch (const std::out_of_range&) {
    return damaged_record(key, "it holds a value that this release does not know");
  }
}

void write_receipt(records::Receipt& record, const Receipt& receipt) {
  record.set_epoch(receipt.cursor.epoch);
  record.set_last_event(receipt.cursor.number);
  records::write(*record.mutable_raccoons(), receipt.raccoons);
  records::write(*record.mutable_moved(), receipt.moved);
  records::write(*record.mutable_stored(), receipt.store.stored);
  records::write(*record.mutable_claimable(), receipt.store.claimable);
  record.set_capacity(receipt.capacity);
  if (receipt.purchase) records::write(*record.mutable_purchase(), *receipt.purchase);
  if (receipt.unchanged) {
    record.mutable_unchanged()->set_raid(receipt.unchanged->raid.value);
    record.mutable_unchanged()->set_phase(records::number_of(receipt.unchanged->phase));
    record.mutable_unchanged()->set_at(receipt.unchanged->at.count());
  } else if (receipt.raid) {
    records::write(*record.mutable_raid(), *receipt.raid);
  }
}

Receipt read_receipt(const records::Receipt& record) {
  Receipt receipt{{record.epoch(), record.last_event()},
                  records::read(record.raccoons()),
                  records::read(record.moved()),
                  {records::read(record.stored()), records::read(record.claimable())},
                  record.capacity()};
  if (record.has_raid()) receipt.raid = records::read(record.raid());
  if (record.has_purchase()) receipt.purchase = records::read(record.purchase());
  if (record.has_unchanged()) {
    const records::RaidMoment& moment = record.unchanged();
    receipt.unchanged = RaidMoment{{moment.raid()}, records::read_phase(moment.phase()), Millis(moment.at())};
  }
  return receipt;
}

LoggedEvent read_event(const records::Event& record) {
  LoggedEvent event{.kind = static_cast<EventKind>(record.kind()),
                    .at = Millis(record.at()),
                    .raccoons = records::read(record.raccoons()),
                    .loot = records::read(record.loot()),
                    .wave = record.wave(),
                    .overflow = records::read(record.overflow())};
  if (record.has_raid()) event.raid = records::read(record.raid());
  if (record.has_purchase()) event.purchase = records::read(record.purchase());
  if (record.has_rewarded()) event.rewarded = records::read(record.rewarded());
  if (record.has_run()) event.run = records::read(record.run());
  return event;
}

}  // namespace

RecordKey hideout_key(std::string_view id) { return {Table::hideouts, std::string(id)}; }
RecordKey request_key(std::string_view scoped_id) { return {Table::requests, std::string(scoped_id)}; }
RecordKey key_of(const persistence::RaidRow& row) { return {Table::raids, row.hideout, row.id}; }
RecordKey key_of(const persistence::EventRow& row) { return {Table::events, row.hideout, row.number}; }
RecordKey key_of(const persistence::RunRow& row) { return {Table::runs, row.session, row.epoch}; }
RecordKey key_of(const RunId& run) { return {Table::runs, run.session_id, run.epoch}; }
RecordKey key_of(std::string_view hideout_id, const persistence::DepartedRow& row) {
  return {Table::departed, std::string(hideout_id), row.raccoon};
}

std::string name_of(const RecordKey& key) {
  const std::string name = in_quotes(key.name);
  switch (key.table) {
    case Table::hideouts:
      return "hideout " + name;
    case Table::departed:
      return fmt::format("departed {} of hideout {}", to_string(raid::RaccoonId{key.number}), name);
    case Table::raids:
      return fmt::format("{} of hideout {}", to_string(raid::RaidId{key.number}), name);
    case Table::events:
      if (key.name.empty()) return fmt::format("event {}", key.number);
      return fmt::format("event {} of hideout {}", key.number, name);
    case Table::requests:
      return "request " + name;
    case Table::runs:
      return fmt::format("run {} of session {}", key.number, name);
    case Table::held_rewards:
      return fmt::format("the reward of event {}, held for player {}", key.number, name);
    case Table::head:
      break;
  }
  return "the ledger's counters";
}

std::string to_record(const RecordKey& key, const raid::Hideout& hideout) {
  return encode<records::Hideout>(key, [&](records::Hideout& record) { records::write(record, hideout); });
}

std::string to_record(const RecordKey& key, const raid::Raid& raid) {
  return encode<records::Raid>(key, [&](records::Raid& record) { records::write(record, raid); });
}

std::string to_record(const RecordKey& key, const raid::Raccoon& raccoon) {
  return encode<records::Raccoon>(key, [&](records::Raccoon& record) { records::write(record, raccoon); });
}

std::string to_record(const RecordKey& key, const LoggedEvent& event) {
  return encode<records::Event>(key, [&](records::Event& record) {
    record.set_kind(static_cast<std::uint32_t>(event.kind));
    record.set_at(event.at.count());
    records::write(*record.mutable_raccoons(), event.raccoons);
    records::write(*record.mutable_loot(), event.loot);
    if (event.raid) records::write(*record.mutable_raid(), *event.raid);
    record.set_wave(event.wave);
    records::write(*record.mutable_overflow(), event.overflow);
    if (event.purchase) records::write(*record.mutable_purchase(), *event.purchase);
    if (event.rewarded) records::write(*record.mutable_rewarded(), *event.rewarded);
    if (event.run) records::write(*record.mutable_run(), *event.run);
  });
}

std::string to_record(const RecordKey& key, const StoredRequest& request) {
  return encode<records::Request>(key, [&](records::Request& record) {
    record.set_digest(request.digest);
    if (request.outcome) return write_receipt(*record.mutable_receipt(), *request.outcome);
    record.mutable_refusal()->set_code(static_cast<std::uint32_t>(request.outcome.error().code));
    record.mutable_refusal()->set_reason(request.outcome.error().reason);
    record.mutable_refusal()->set_message(request.outcome.error().message);
  });
}

std::string to_record(const RecordKey& key, const RunState& run) {
  return encode<records::Run>(key, [&](records::Run& record) { records::write(record, run); });
}

std::string to_record(const RecordKey& key, const raid::Loot& held_reward) {
  return encode<records::HeldReward>(
      key, [&](records::HeldReward& record) { records::write(*record.mutable_loot(), held_reward); });
}

std::string lost_record(const RecordKey& key) { return with_checksum(key, std::string(1, lost_mark)); }

Result<raid::Hideout> hideout_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::Hideout, raid::Hideout>(
      key, bytes, [](const records::Hideout& record) { return records::read(record); });
}

Result<raid::Raid> raid_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::Raid, raid::Raid>(key, bytes,
                                           [](const records::Raid& record) { return records::read(record); });
}

Result<raid::Raccoon> raccoon_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::Raccoon, raid::Raccoon>(
      key, bytes, [](const records::Raccoon& record) { return records::read(record); });
}

Result<LoggedEvent> event_from_row(const persistence::EventRow& row) {
  Result<LoggedEvent> event = decode<records::Event, LoggedEvent>(key_of(row), row.record, read_event);
  if (event && static_cast<int>(event->kind) != row.kind)
    return damaged_record(key_of(row), "it is filed under another kind");
  return event;
}

Result<StoredRequest> request_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::Request, StoredRequest>(key, bytes, [](const records::Request& record) {
    if (record.has_receipt()) return StoredRequest{record.digest(), read_receipt(record.receipt())};
    const records::Refusal& refusal = record.refusal();
    return StoredRequest{record.digest(),
                         Error{static_cast<Code>(refusal.code()), refusal.reason(), refusal.message()}};
  });
}

Result<RunState> run_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::Run, RunState>(key, bytes,
                                        [](const records::Run& record) { return records::read(record); });
}

Result<raid::Loot> held_reward_from_record(const RecordKey& key, std::string_view bytes) {
  return decode<records::HeldReward, raid::Loot>(
      key, bytes, [](const records::HeldReward& record) { return records::read(record.loot()); });
}

Status check_raid_row(const persistence::RaidRow& row, const raid::Raid& raid, const raid::Hideout& hideout) {
  TRY(raid::check_invariants(raid, hideout));
  const std::optional<raid::Transition> next = raid::next_step(raid);
  if (next ? row.completed_event == 0 && row.next_deadline == next->at
           : row.completed_event != 0 && !row.next_deadline)
    return {};
  return fail(
      "LEDGER_DAMAGED", "{} is {}", to_string(raid.id),
      next ? "under way, but is set aside or has lost its deadline" : "complete, but is filed as under way");
}

Result<RunState> run_from_row(const persistence::RunRow& row) {
  RunState run = TRY(run_from_record(key_of(row), row.record));
  if (run.is_over() ? row.completed_event != 0 && !row.next_deadline
                    : row.completed_event == 0 && row.next_deadline == run.lease_ends_at)
    return run;
  return fail("LEDGER_DAMAGED", "{} is {}", name_of(key_of(row)),
              run.is_over() ? "over, but is filed as under way"
                            : "under way, but is set aside or has lost its deadline");
}

}  // namespace packraid::services
