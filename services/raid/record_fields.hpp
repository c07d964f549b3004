#pragma once

#include <span>
#include <vector>

#include "ledger_records.pb.h"
#include "services/raid/run.hpp"
#include "sim/raid/offers.hpp"
#include "sim/raid/raid.hpp"

// The rules' values as the messages of ledger_records.proto, and back. A choice that is out of range throws.
namespace packraid::records {

template <class Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

void write(Raccoon& record, const raid::Raccoon& raccoon);
void write(Repeated<Raccoon>& records, std::span<const raid::Raccoon> raccoons);
void write(Repeated<Stack>& records, const raid::Loot& loot);
void write(Hideout& record, const raid::Hideout& hideout);
void write(Purchase& record, const raid::Purchase& purchase);
void write(Raid& record, const raid::Raid& raid);
void write(Run& record, const services::RunState& run);
void write(RewardedStage& record, const services::RewardedStage& stage);
std::uint32_t number_of(raid::Phase phase);

raid::Raccoon read(const Raccoon& record);
std::vector<raid::Raccoon> read(const Repeated<Raccoon>& records);
raid::Loot read(const Repeated<Stack>& records);
raid::Hideout read(const Hideout& record);
raid::Purchase read(const Purchase& record);
raid::Raid read(const Raid& record);
services::RunState read(const Run& record);
services::RewardedStage read(const RewardedStage& record);
raid::Phase read_phase(std::uint32_t number);

}  // namespace packraid::records
