#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace packraid::services {

struct FileWriterSettings {
  std::size_t max_waiting_bytes = std::size_t{64} << 20U;  ///< For all files together.
  std::size_t max_file_bytes = std::size_t{256} << 20U;
  std::chrono::milliseconds max_wait_at_exit{5000};
  /// Told once of each file that stops short, and why. It is called on any thread, never after the writer is
  /// gone, and must not call the writer.
  std::function<void(const std::filesystem::path&, const std::string& why)> on_stopped;
};

/// Opens, writes and closes files on a thread of its own, so that its callers never wait for a disk. A file
/// always holds a beginning of what was appended to it: one that meets an error or a limit stops there.
/// Thread-safe.
class FileWriter {
  struct Queue;
  struct Target;

 public:
  /// Closed some time after this is destroyed. It may outlive its writer, and then takes nothing.
  class File {
   public:
    File(std::shared_ptr<Queue> queue, std::filesystem::path path);
    ~File();
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    /// `make` gives the next bytes, on the writer's thread, so it may be slow. Until then it counts as
    /// `held_bytes`. False once the file has stopped.
    bool append(std::function<std::string()> make, std::size_t held_bytes);

   private:
    std::shared_ptr<Queue> queue_;
    std::shared_ptr<Target> target_;
  };

  explicit FileWriter(FileWriterSettings settings);
  /// Waits up to `max_wait_at_exit` for what is still to be written, and then gives that up.
  ~FileWriter();
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  /// The file is created or emptied when its first bytes are written.
  std::unique_ptr<File> create(std::filesystem::path path);
  /// Appended and not yet written, with what it costs to keep them.
  std::size_t waiting_bytes() const;

 private:
  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace packraid::services
