#pragma once

#include <string>

#include "packraid/v1/session.pb.h"
#include "wire/raid_messages.hpp"

// Missions and sessions in words, for people at a terminal.
namespace packraid::cli {

/// A table of the missions, with a row for each difficulty, and one of each set of loadouts.
std::string mission_tables(const v1::ListMissionsReply& reply);
/// All that it takes to join.
std::string invitation_text(const v1::CreateSessionReply& session);
std::string session_table(const wire::Repeated<v1::LiveSessionInfo>& sessions, const std::string& if_empty);
std::string session_report(const v1::InspectSessionReply& reply);
std::string stage_report(const v1::StageInfo& info);

}  // namespace packraid::cli
