#pragma once

#include <filesystem>

#include "services/session/session_host.hpp"

namespace packraid::services {

/// For `HostSettings::record`: writes each session to `folder`/SESSION_ID.recording. If a file cannot be
/// written, that is logged once and its session plays on.
Result<decltype(HostSettings::record)> record_in_folder(const std::filesystem::path& folder);

}  // namespace packraid::services
