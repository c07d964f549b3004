#include "services/session/recording_folder.hpp"

#include <spdlog/spdlog.h>

#include "services/common/metrics.hpp"
#include "services/recording/file_writer.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/recording.hpp"

namespace packraid::services {

Result<std::function<RecordingSink(const std::string&)>> record_in_folder(
    const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    return fail("FILE_UNWRITABLE", "cannot make the folder {} for recordings: {}", in_quotes(folder.string()),
                error.message());
  }
  const auto writer = std::make_shared<FileWriter>(FileWriterSettings{
      .max_file_bytes = wire::max_recording_bytes, .on_stopped = report_stopped_recording});
  return {[folder, writer](const std::string& session_id) {
    const std::shared_ptr<FileWriter::File> file = writer->create(folder / (session_id + ".recording"));
    RecordingSink sink;
    sink.append = std::bind_front(&FileWriter::File::append, file);
    return sink;
  }};
}

void report_stopped_recording(const std::string& name, const std::string& why) {
  metrics().recordings_stopped.Increment();
  spdlog::error("the recording {} stops here: {}", in_quotes(name), why);
}

}  // namespace packraid::services
