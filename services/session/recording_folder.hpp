#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "services/session/recording_sink.hpp"
#include "sim/core/result.hpp"

namespace packraid::services {

/// For `HostSettings::record`: writes each session to `folder`/SESSION_ID.recording, on a thread that lives
/// as long as the result. A file that cannot be written, or not in time, stops, and its session plays on.
Result<std::function<RecordingSink(const std::string& session_id)>> record_in_folder(
    const std::filesystem::path& folder);

/// Logs and counts a recording that ends before its session does.
void report_stopped_recording(const std::string& name, const std::string& why);

}  // namespace packraid::services
