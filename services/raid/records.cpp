#include "services/raid/records.hpp"

#include <array>

#include "raid_records.pb.h"
#include "sim/core/fail.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

Error damaged(const char* what) {
  return fail(Code::data_loss, "LEDGER_DAMAGED", "the ledger's record of a {} cannot be read", what);
}

/// A message whose many small parts are kept on the stack, as far as they fit.
template <class Message>
class OnStack {
 public:
  Message* operator->() { return message_; }

 private:
  alignas(std::max_align_t) std::array<char, 16384> block_;
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
};

}  // namespace

std::string to_record(const raid::Hideout& hideout) {
  OnStack<records::HideoutRecord> record;
  for (const raid::Raccoon& raccoon : hideout.raccoons) wire::fill(*record->add_raccoons(), raccoon);
  *record->mutable_stored() = wire::to_message(hideout.store.stored);
  *record->mutable_claimable() = wire::to_message(hideout.store.claimable);
  return record->SerializeAsString();
}

std::string to_record(const raid::Raid& raid, v1::Raid& shown) {
  records::RaidRecord record;
  record.set_looting_ms(raid.looting.count());
  record.set_speed_scale(raid.terms.speed_scale);
  record.set_backup_window_ms(raid.terms.backup_window.count());
  const raid::CasualtyRules& casualties = raid.terms.casualties;
  record.set_light_up_to_percent(casualties.light_up_to_percent);
  record.set_light(casualties.light);
  record.set_heavy_up_to_percent(casualties.heavy_up_to_percent);
  record.set_heavy(casualties.heavy);
  record.set_rout_percent_on_site(casualties.rout_percent_on_site);
  record.set_rout_at_least(casualties.rout_at_least);
  if (raid.rolls.threat) *record.mutable_threat() = wire::to_message(*raid.rolls.threat);
  *record.mutable_loot() = wire::to_message(raid.rolls.loot);
  record.mutable_shown()->Swap(&shown);
  std::string bytes = record.SerializeAsString();
  record.mutable_shown()->Swap(&shown);
  return bytes;
}

std::string to_record(const raid::Raccoon& raccoon) { return wire::to_message(raccoon).SerializeAsString(); }

Result<raid::Hideout> hideout_from_record(const std::string& bytes) {
  OnStack<records::HideoutRecord> record;
  if (!record->ParseFromString(bytes)) return damaged("hideout");
  return raid::Hideout{wire::from_message(record->raccoons()),
                       {wire::from_message(record->stored()), wire::from_message(record->claimable())}};
}

Result<raid::Raid> raid_from_record(const std::string& bytes) {
  OnStack<records::RaidRecord> record;
  if (!record->ParseFromString(bytes) || record->shown().crew().empty()) return damaged("raid");
  raid::Raid raid = wire::from_message(record->shown());
  raid.looting = Millis(record->looting_ms());
  raid.terms = {record->speed_scale(),
                Millis(record->backup_window_ms()),
                {record->light_up_to_percent(), record->light(), record->heavy_up_to_percent(),
                 record->heavy(), record->rout_percent_on_site(), record->rout_at_least()}};
  if (record->has_threat()) raid.rolls.threat = wire::from_message(record->threat());
  raid.rolls.loot = wire::from_message(record->loot());
  return raid;
}

Result<raid::Raccoon> raccoon_from_record(const std::string& bytes) {
  v1::Raccoon record;
  if (!record.ParseFromString(bytes)) return damaged("raccoon");
  return wire::from_message(record);
}

}  // namespace packraid::services
