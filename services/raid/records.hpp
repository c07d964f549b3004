#pragma once

#include <string>
#include <string_view>

#include "persistence/store.hpp"
#include "services/raid/event.hpp"
#include "services/raid/receipt.hpp"
#include "sim/core/reasons.hpp"

// The ledger's records as bytes: a message of ledger_records.proto, one byte for the format, and a CRC-32 of
// those and the record's key. So a record that is changed, or put in another's place, is not believed.
namespace packraid::services {

using persistence::RecordKey;

RecordKey hideout_key(std::string_view id);
RecordKey request_key(std::string_view scoped_id);
RecordKey key_of(const persistence::RaidRow& row);
RecordKey key_of(const persistence::EventRow& row);
RecordKey key_of(const persistence::RunRow& row);
RecordKey key_of(const RunId& run);
RecordKey key_of(std::string_view hideout_id, const persistence::DepartedRow& row);
/// `raid-7 of hideout "den"`, for messages.
std::string name_of(const RecordKey& key);

std::string to_record(const RecordKey& key, const raid::Hideout& hideout);
std::string to_record(const RecordKey& key, const raid::Raid& raid);
std::string to_record(const RecordKey& key, const raid::Raccoon& raccoon);
std::string to_record(const RecordKey& key, const LoggedEvent& event);
std::string to_record(const RecordKey& key, const StoredRequest& request);
std::string to_record(const RecordKey& key, const RunState& run);
std::string to_record(const RecordKey& key, const raid::Loot& held_reward);
/// What a repair leaves in the place of a record that it could not rebuild.
std::string lost_record(const RecordKey& key);

// These fail with LEDGER_DAMAGED if the record is not what was written, and with RECORD_LOST for a lost one.

Result<raid::Hideout> hideout_from_record(const RecordKey& key, std::string_view bytes);
Result<raid::Raid> raid_from_record(const RecordKey& key, std::string_view bytes);
Result<raid::Raccoon> raccoon_from_record(const RecordKey& key, std::string_view bytes);
Result<LoggedEvent> event_from_row(const persistence::EventRow& row);
Result<StoredRequest> request_from_record(const RecordKey& key, std::string_view bytes);
Result<RunState> run_from_record(const RecordKey& key, std::string_view bytes);
Result<raid::Loot> held_reward_from_record(const RecordKey& key, std::string_view bytes);

/// Checks a raid's invariants, and that its row has the deadline that its record calls for. One that is set
/// aside has none.
Status check_raid_row(const persistence::RaidRow& row, const raid::Raid& raid, const raid::Hideout& hideout);
/// Reads a run, and checks its row likewise.
Result<RunState> run_from_row(const persistence::RunRow& row);

/// Whether a reading failed for a fault that no repair has dealt with.
template <class Value>
bool is_damaged(const Result<Value>& read) {
  return !read && !has_reason(read.error(), "RECORD_LOST");
}

}  // namespace packraid::services
