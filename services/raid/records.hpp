#pragma once

#include <string>

#include "packraid/v1/raid.pb.h"
#include "sim/raid/raid.hpp"

// The ledger's records as bytes. Reading one fails with LEDGER_DAMAGED if it is not what was written.
namespace packraid::services {

std::string to_record(const raid::Hideout& hideout);
/// `shown` is the raid as clients see it. It is borrowed, and left as it was.
std::string to_record(const raid::Raid& raid, v1::Raid& shown);
std::string to_record(const raid::Raccoon& raccoon);

Result<raid::Hideout> hideout_from_record(const std::string& bytes);
Result<raid::Raid> raid_from_record(const std::string& bytes);
Result<raid::Raccoon> raccoon_from_record(const std::string& bytes);

}  // namespace packraid::services
