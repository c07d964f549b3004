#pragma once

#include <span>
#include <vector>

#include "ledger_records.pb.h"
#include "sim/raid/raid.hpp"

// The rules' values as the messages of ledger_records.proto, and back. A choice that is out of range throws.
namespace packraid::records {

template <class Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

void write(Raccoon& record, const raid::Raccoon& raccoon);
void write(Repeated<Raccoon>& records, std::span<const raid::Raccoon> raccoons);
void write(Repeated<Stack>& records, const raid::Loot& loot);
void write(Raid& record, const raid::Raid& raid);
std::uint32_t number_of(raid::Phase phase);

raid::Raccoon read(const Raccoon& record);
std::vector<raid::Raccoon> read(const Repeated<Raccoon>& records);
raid::Loot read(const Repeated<Stack>& records);
raid::Raid read(const Raid& record);
raid::Phase read_phase(std::uint32_t number);

}  // namespace packraid::records
