#pragma once

#include <span>
#include <string>

#include "packraid/v1/raid.pb.h"
#include "sim/raid/raid.hpp"

// Raids in words, for people at a terminal. Raccoons' names are printed as they are: the service refuses
// control characters.
namespace packraid::cli {

/// A player's own text: as it is, or in quotes with escapes if a terminal might take any of it for more.
std::string plain_text(const std::string& text);
/// "Ann (player-7)", or just one of the two.
std::string player_text(const std::string& player_id, const std::string& name);
/// What a session is of: "bin_night (hard)", "encounter of raid-3" or "custom setup".
std::string played_text(const std::string& mission_id, const std::string& difficulty,
                        const std::string& raid_id);
/// "2:05", or "1:02:05".
std::string clock_text(Millis span);
std::string names_of(std::span<const raid::Raccoon> raccoons);
/// "3 fish, 12 scraps", or "nothing".
std::string loot_text(const raid::Loot& loot);
/// "speed or strength 25"
std::string demand_text(const raid::Threat& threat);

std::string roster_table(std::span<const raid::Raccoon> raccoons);
std::string store_text(const v1::LootStore& store);
/// The sums, the verdict and the casualties of a resolved encounter.
std::string resolution_text(const raid::Raid& raid);
/// Where a raid stands and what comes next, on one line.
std::string status_text(const v1::Raid& message, Millis now);
/// The status, and how the encounter went and who was lost in it.
std::string summary_text(const v1::Raid& message, Millis now);
/// All that is known of a raid, on several lines.
std::string raid_report(const v1::Raid& message, Millis now);
std::string event_text(const v1::RaidEvent& event);
std::string reload_text(const v1::ReloadContentReply& reply);

}  // namespace packraid::cli
