#include "services/raid/format_1.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <stdexcept>

#include "format_1_records.pb.h"
#include "services/raid/records.hpp"
#include "sim/raid/invariants.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

// Throughout, an empty result means that the bytes are not such a record.

template <class Message>
std::optional<Message> parsed_as(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) return std::nullopt;
  return message;
}

std::optional<std::vector<raid::Raccoon>> old_raccoons(const wire::Repeated<v1::Raccoon>& messages) {
  std::vector<raid::Raccoon> raccoons = wire::from_message(messages);
  const auto is_fit = [](const raid::Raccoon& raccoon) {
    return raccoon.id.value > 0 && check_raccoon(raccoon).ok();
  };
  if (raccoons.empty() || !std::ranges::all_of(raccoons, is_fit)) return std::nullopt;
  return raccoons;
}

/// From what clients were shown, which has no terms and no rolls.
std::optional<raid::Raid> old_shown_raid(const v1::Raid& shown) {
  const v1::RaidEncounter& encounter = shown.encounter();
  if (shown.has_encounter() && encounter.threat().stats_size() != 2) return std::nullopt;
  if (encounter.has_result() && encounter.result().sums_size() != 2) return std::nullopt;
  raid::Raid raid = wire::from_message(shown);
  if (!check_invariants(raid)) return std::nullopt;

  // The looting is the time on site, less the time that the encounter took.
  raid.looting = Millis(shown.leaves_at_ms()) - raid.arrives_at();
  if (raid.encounter) {
    const std::optional<raid::Resolution>& resolution = raid.encounter->resolution;
    raid.looting -= (resolution ? resolution->at : raid.encounter->closes_at) - raid.encounter->opened_at;
  }
  if (raid.completes_at() != Millis(shown.completes_at_ms())) return std::nullopt;
  return raid;
}

std::optional<raid::Raid> old_raid(const persistence::KeyedRecord& old) {
  const auto record = parsed_as<format_1::RaidRecord>(old.record);
  if (!record || (record->has_threat() && record->threat().stats_size() != 2)) return std::nullopt;
  std::optional<raid::Raid> raid = old_shown_raid(record->shown());
  if (!raid || raid->id.value != old.key.number) return std::nullopt;
  raid->looting = Millis(record->looting_ms());
  raid->terms = {record->speed_scale(),
                 Millis(record->backup_window_ms()),
                 {record->light_up_to_percent(), record->light(), record->heavy_up_to_percent(),
                  record->heavy(), record->rout_percent_on_site(), record->rout_at_least()}};
  if (record->has_threat()) raid->rolls.threat = wire::from_message(record->threat());
  raid->rolls.loot = wire::from_message(record->loot());
  return check_invariants(*raid) ? raid : std::nullopt;
}

std::optional<raid::Hideout> old_hideout(const persistence::KeyedRecord& old) {
  const auto record = parsed_as<format_1::HideoutRecord>(old.record);
  // Any bytes that hold only unknown fields would pass for an empty hideout.
  if (!record || !format_1::HideoutRecord::GetReflection()->GetUnknownFields(*record).empty())
    return std::nullopt;
  raid::Hideout hideout{wire::from_message(record->raccoons()),
                        {wire::from_message(record->stored()), wire::from_message(record->claimable())}};
  if (!check_invariants(hideout)) return std::nullopt;
  return hideout;
}

std::optional<raid::Raccoon> old_departed(const persistence::KeyedRecord& old) {
  const auto record = parsed_as<v1::Raccoon>(old.record);
  if (!record) return std::nullopt;
  raid::Raccoon raccoon = wire::from_message(*record);
  if (raccoon.id.value != old.key.number || !check_raccoon(raccoon)) return std::nullopt;
  return raccoon;
}

bool raid_bears_out(const LoggedEvent& event) {
  const raid::Raid& raid = *event.raid;
  if (event.kind == EventKind::raid_completed) return raid.haul.has_value();
  if (event.kind == EventKind::encounter_resolved) return raid.encounter && raid.encounter->resolution;
  return event.wave == 0 || (event.wave > 0 && event.wave < std::ssize(raid.waves));
}

std::optional<LoggedEvent> old_event(const persistence::KeyedRecord& old) {
  const auto record = parsed_as<v1::RaidEvent>(old.record);
  if (!record || record->hideout_id() != old.key.name) return std::nullopt;
  // EventKind took its numbers from the fields that the API had then.
  LoggedEvent event{static_cast<EventKind>(record->kind_case()), Millis(record->at_ms())};
  if (event.kind < EventKind::hideout_created || event.kind > EventKind::window_resumed) return std::nullopt;
  if (record->has_hideout_created() || record->has_roster_changed()) {
    auto raccoons = old_raccoons(
        (record->has_hideout_created() ? record->hideout_created() : record->roster_changed()).raccoons());
    if (!raccoons) return std::nullopt;
    event.raccoons = *std::move(raccoons);
  } else if (record->has_loot_claimed() || record->has_loot_taken()) {
    event.loot = wire::from_message(
        (record->has_loot_claimed() ? record->loot_claimed() : record->loot_taken()).moved());
  } else {
    event.raid = old_shown_raid(record->raid());
    event.wave =
        record->backup_sent().wave() + record->backup_arrived().wave() + record->backup_returned().wave();
    if (!event.raid || !raid_bears_out(event)) return std::nullopt;
  }
  return event;
}

template <class Reply>
std::optional<Receipt> old_reply_as(const std::string& bytes) {
  const auto reply = parsed_as<Reply>(bytes);
  if (!reply) return std::nullopt;
  const Result<Cursor> cursor = parse_cursor(reply->cursor());
  if (!cursor) return std::nullopt;
  Receipt receipt{*cursor};
  if constexpr (requires { reply->raid(); }) {
    receipt.raid = old_shown_raid(reply->raid());
    if (!receipt.raid) return std::nullopt;
  } else if constexpr (requires { reply->raccoons(); }) {
    auto raccoons = old_raccoons(reply->raccoons());
    if (!raccoons) return std::nullopt;
    receipt.raccoons = *std::move(raccoons);
  } else {
    const v1::LootStore& store = reply->store();
    if (!reply->has_store() || !v1::LootStore::GetReflection()->GetUnknownFields(store).empty())
      return std::nullopt;
    receipt.moved = wire::from_message(reply->moved());
    receipt.store = {wire::from_message(store.stored()), wire::from_message(store.claimable())};
    receipt.capacity = store.capacity();
  }
  return receipt;
}

/// A row does not always say which call it answers, but a reply passes for only one of these. That of
/// ReportLiveEncounter has the form of ResolveEncounter's.
std::optional<Receipt> old_reply(const std::string& bytes) {
  const google::protobuf::LogSilencer of_wrong_guesses;
  for (const auto read :
       {old_reply_as<v1::DispatchRaidReply>, old_reply_as<v1::ResolveEncounterReply>,
        old_reply_as<v1::DispatchBackupReply>, old_reply_as<v1::LiveEncounterReply>,
        old_reply_as<v1::CreateHideoutReply>, old_reply_as<v1::RosterReply>, old_reply_as<v1::LootReply>}) {
    if (std::optional<Receipt> receipt = read(bytes)) return receipt;
  }
  return std::nullopt;
}

std::optional<StoredRequest> old_request(const std::string& arguments, const Result<std::string>& outcome) {
  // Short arguments were kept whole, after the name of their message, and long ones as their digest.
  std::string digest = arguments.find("Request:") == std::string::npos ? arguments : digest_of(arguments);
  if (!outcome) return StoredRequest{std::move(digest), outcome.error()};
  std::optional<Receipt> receipt = old_reply(*outcome);
  if (!receipt) return std::nullopt;
  return StoredRequest{std::move(digest), *std::move(receipt)};
}

template <class Value>
std::optional<std::string> in_format_2(const RecordKey& key, const std::optional<Value>& value) {
  try {
    return value ? std::optional(to_record(key, *value)) : std::nullopt;
  } catch (const std::out_of_range&) {
    return std::nullopt;  // Such as a class that no raccoon has.
  }
}

std::optional<std::string> convert_old_record(const persistence::KeyedRecord& old) {
  switch (old.key.table) {
    case persistence::Table::hideouts:
      return in_format_2(old.key, old_hideout(old));
    case persistence::Table::departed:
      return in_format_2(old.key, old_departed(old));
    case persistence::Table::raids:
      return in_format_2(old.key, old_raid(old));
    case persistence::Table::events:
      return in_format_2(old.key, old_event(old));
    default:
      return std::nullopt;
  }
}

}  // namespace

persistence::Format1Conversion format_1_conversion() {
  return {
      [] { spdlog::info("converting the ledger from format 1; if this is interrupted, it starts again"); },
      convert_old_record,
      [](const RecordKey& key, const std::string& arguments, const Result<std::string>& outcome) {
        return in_format_2(key, old_request(arguments, outcome));
      }};
}

}  // namespace packraid::services
