#include "services/session/recording_folder.hpp"

#include <spdlog/spdlog.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

std::function<void(std::string_view)> record_in_file(const std::filesystem::path& path) {
  return
      [path, file = std::make_shared<std::ofstream>(path, std::ios::binary)](std::string_view bytes) mutable {
        if (!file || file->write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return;
        spdlog::error("the recording {} stops here: {}", in_quotes(path.string()), std::strerror(errno));
        file.reset();
      };
}

}  // namespace

Result<decltype(HostSettings::record)> record_in_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    return fail(Code::invalid_argument, "FILE_UNWRITABLE", "cannot make the folder {} for recordings: {}",
                in_quotes(folder.string()), error.message());
  }
  return {[folder](const std::string& session_id) {
    return record_in_file(folder / (session_id + ".recording"));
  }};
}

}  // namespace packraid::services
