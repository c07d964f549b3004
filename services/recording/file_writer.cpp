#include "services/recording/file_writer.hpp"

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <fstream>
#include <mutex>
#include <system_error>
#include <utility>

#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

/// About what a job takes in memory besides its bytes.
constexpr std::size_t job_overhead_bytes = 160;

Error disk_error() { return fail("FILE_UNWRITABLE", "{}", std::generic_category().message(errno)); }

}  // namespace

struct FileWriter::Target {
  explicit Target(std::filesystem::path where) : path(std::move(where)) {}

  Status write(const std::string& bytes, std::size_t max_bytes) {
    if (bytes.size() > max_bytes - written)
      return fail("FILE_TOO_LARGE", "it has reached its limit of {} bytes", max_bytes);
    if (!stream.is_open()) stream.open(path, std::ios::binary);
    if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return disk_error();
    written += bytes.size();
    return {};
  }

  Status close() {
    if (!stream.is_open()) return {};
    stream.close();
    return stream ? Status() : disk_error();
  }

  const std::filesystem::path path;
  // Under the queue's mutex.
  bool begun = false;
  bool stopped = false;
  // The writing thread's alone.
  std::ofstream stream;
  std::size_t written = 0;
  bool failed = false;
};

/// Shared with the thread, which a frozen disk may keep for longer than the writer lives.
struct FileWriter::Queue {
  struct Job {
    std::shared_ptr<Target> target;
    std::function<std::string()> make;  ///< Empty to close the file.
    std::size_t cost = 0;
  };

  explicit Queue(FileWriterSettings chosen) : settings(std::move(chosen)) {}

  bool append(Job job) {
    {
      const std::lock_guard lock(mutex);
      if (waiting_bytes + job.cost > settings.max_waiting_bytes)
        stop(*job.target, fmt::format("the disk is over {} bytes behind", settings.max_waiting_bytes));
      if (job.target->stopped || exiting) return false;
      job.target->begun = true;
      waiting_bytes += job.cost;
      jobs.push_back(std::move(job));
    }
    work_waits.notify_one();
    return true;
  }

  void close(const std::shared_ptr<Target>& target) {
    const std::lock_guard lock(mutex);
    if (!target->begun || exiting) return;
    jobs.push_back({target});
    work_waits.notify_one();
  }

  /// A job stays at the front while it is done, so that it is still there to be given up.
  void run() {
    std::unique_lock lock(mutex);
    while (true) {
      work_waits.wait(lock, [this] { return exiting || !jobs.empty(); });
      if (jobs.empty() || given_up) return;
      const Job& job = jobs.front();
      lock.unlock();
      const Status done = perform(job);
      lock.lock();
      if (!done) stop(*job.target, done.error().message);
      waiting_bytes -= job.cost;
      jobs.pop_front();
      if (jobs.empty()) emptied.notify_one();
    }
  }

  Status perform(const Job& job) const {
    Target& target = *job.target;
    if (!job.make) return target.close();
    if (target.failed) return {};
    Status written;
    try {
      written = target.write(job.make(), settings.max_file_bytes);
    } catch (const std::exception& error) {
      written = fail("INTERNAL", "{}", error.what());
    }
    target.failed = !written;
    return written;
  }

  /// Whether all was written in time.
  bool finish() {
    std::unique_lock lock(mutex);
    exiting = true;
    work_waits.notify_one();
    if (emptied.wait_for(lock, settings.max_wait_at_exit, [this] { return jobs.empty(); })) return true;
    for (const Job& job : jobs) {
      if (job.make) stop(*job.target, "the disk did not take the rest before the exit");
    }
    given_up = true;
    return false;
  }

  /// With the mutex held.
  void stop(Target& target, const std::string& why) const {
    if (!std::exchange(target.stopped, true) && !given_up) settings.on_stopped(target.path, why);
  }

  const FileWriterSettings settings;
  std::mutex mutex;
  std::condition_variable work_waits;
  std::condition_variable emptied;
  std::deque<Job> jobs;
  std::size_t waiting_bytes = 0;
  bool exiting = false;
  bool given_up = false;
};

FileWriter::File::File(std::shared_ptr<Queue> queue, std::filesystem::path path)
    : queue_(std::move(queue)), target_(std::make_shared<Target>(std::move(path))) {}

FileWriter::File::~File() { queue_->close(target_); }

bool FileWriter::File::append(std::function<std::string()> make, std::size_t held_bytes) {
  return queue_->append({target_, std::move(make), held_bytes + job_overhead_bytes});
}

FileWriter::FileWriter(FileWriterSettings settings)
    : queue_(std::make_shared<Queue>(std::move(settings))), thread_([queue = queue_] { queue->run(); }) {}

FileWriter::~FileWriter() {
  if (queue_->finish()) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

std::unique_ptr<FileWriter::File> FileWriter::create(std::filesystem::path path) {
  return std::make_unique<File>(queue_, std::move(path));
}

std::size_t FileWriter::waiting_bytes() const {
  const std::lock_guard lock(queue_->mutex);
  return queue_->waiting_bytes;
}

}  // namespace packraid::services
