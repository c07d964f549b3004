#pragma once

#include <span>
#include <vector>

#include "packraid/v1/raid.pb.h"
#include "sim/raid/offers.hpp"
#include "sim/raid/raid.hpp"

// The raid rules' values as protobuf messages, and back. No message made here holds a roll that has not
// happened.
namespace packraid::wire {

template <class Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

/// `message` is empty. It may be on an arena, to which a returned one would have to be copied.
void fill(v1::Raccoon& message, const raid::Raccoon& raccoon);
v1::Raccoon to_message(const raid::Raccoon& raccoon);
Repeated<v1::Raccoon> to_message(std::span<const raid::Raccoon> raccoons);
Repeated<v1::LootStack> to_message(const raid::Loot& loot);
v1::LootStore to_message(const raid::LootStore& store, std::int64_t capacity);
v1::Threat to_message(const raid::Threat& threat);
v1::Target to_message(const raid::Target& target);
/// At the price that follows `times_bought` purchases, and with no refusal.
v1::Offer to_message(const raid::Offer& offer, int times_bought);
v1::PurchaseMade to_message(const raid::Purchase& purchase);
v1::Raid to_message(const raid::Raid& raid);
/// The event for a step that `raid` has just taken, without its hideout and cursor.
v1::RaidEvent to_event(const raid::Raid& raid, const raid::Transition& step);

// These trust their input: they are for messages that `to_message` made.

raid::Raccoon from_message(const v1::Raccoon& message);
std::vector<raid::Raccoon> from_message(const Repeated<v1::Raccoon>& messages);
raid::Loot from_message(const Repeated<v1::LootStack>& stacks);
raid::Threat from_message(const v1::Threat& message);
raid::Destination from_message(const v1::Destination& message);
/// Without what clients are not shown: the terms, the looting time and the rolls.
raid::Raid from_message(const v1::Raid& message);

// These are for what a client sent.

Result<raid::Class> read_class(v1::RaccoonClass kind);
Result<raid::LiveOutcome> read_outcome(v1::LiveOutcome outcome);
/// Unchecked; a stat that was not given is 0.
raid::PerStat<int> read_stats(const v1::RaccoonStats& stats);
Result<raid::Loot> read_loot(const Repeated<v1::LootStack>& stacks);

}  // namespace packraid::wire
