#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace packraid::services {

enum class LogFormat : std::uint8_t { text, json };

/// While this lives, the lines of spdlog, gRPC and protobuf go to standard error from a thread of their own.
/// If nobody reads them the oldest are dropped, and the server goes on. Make it before any other thread, and
/// let it outlive the server.
class ServerLog {
 public:
  /// `level` is debug, info, warn or error.
  ServerLog(LogFormat format, std::string_view level);
  ServerLog(const ServerLog&) = delete;
  ServerLog& operator=(const ServerLog&) = delete;
  /// Writes the lines that are waiting.
  ~ServerLog();
};

/// For a line that callers can cause at will. Thread-safe.
class OncePerSecond {
 public:
  bool is_due() {
    const auto now = std::chrono::steady_clock::now();
    auto due = next_.load();
    return now >= due && next_.compare_exchange_strong(due, now + std::chrono::seconds(1));
  }

 private:
  std::atomic<std::chrono::steady_clock::time_point> next_;
};

/// Makes libraries log through spdlog, and not straight to standard error, where a full pipe would stop the
/// thread. Callers can cause their lines, so those are at `debug` unless they are fatal.
void capture_library_logs();

struct LogField {
  std::string_view name;
  std::string_view value;  ///< Any text: it is escaped. A field with none is left out.
};

enum class LogLevel : std::uint8_t { debug, info };

bool is_logged(LogLevel level);
/// A line whose fields are members of its JSON object, or follow its text as name="value". It needs a
/// ServerLog.
void log_fields(LogLevel level, std::string_view message, std::initializer_list<LogField> fields);

}  // namespace packraid::services
