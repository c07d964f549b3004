#include "services/common/logging.hpp"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_waiting_lines = 4096;

/// spdlog's messages have no fields, so lines with some are written out here, and go through this logger as
/// they are.
std::shared_ptr<spdlog::logger> field_logger;
LogFormat field_format = LogFormat::text;

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The pattern's `%*`: the message as a JSON string.
class JsonMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& line, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string text = json_string({line.payload.data(), line.payload.size()});
    out.append(text.data(), text.data() + text.size());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<JsonMessage>(); }
};

std::shared_ptr<spdlog::logger> new_logger(LogFormat format, std::string_view level,
                                           const char* json_message) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  const char* time = "%Y-%m-%dT%H:%M:%S.%e%z";
  formatter->add_flag<JsonMessage>('*').set_pattern(
      format == LogFormat::json
          ? fmt::format(R"({{"time":"{}","level":"%l","message":{}}})", time, json_message)
          : fmt::format("{} %l %v", time));
  auto logger = std::make_shared<spdlog::async_logger>(
      "packraid", std::make_shared<spdlog::sinks::stderr_sink_mt>(), spdlog::thread_pool(),
      spdlog::async_overflow_policy::overrun_oldest);
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog::level::from_str(std::string(level)));
  return logger;
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return level == LogLevel::info ? spdlog::level::info : spdlog::level::debug;
}

void log_for_library(const char* library, std::string_view message, bool is_fatal) {
  constexpr std::size_t max_line_bytes = 2000;
  constexpr std::chrono::milliseconds time_to_write{200};  // The process is about to abort.
  spdlog::log(is_fatal ? spdlog::level::err : spdlog::level::debug, "{}: {}", library,
              in_quotes(message, max_line_bytes));
  if (is_fatal) std::this_thread::sleep_for(time_to_write);
}

}  // namespace

void capture_library_logs() {
  namespace pb = google::protobuf;
  gpr_set_log_function([](gpr_log_func_args* entry) {
    log_for_library("grpc", entry->message, lower_case(entry->message).starts_with("assertion failed"));
  });
  pb::SetLogHandler([](pb::LogLevel level, const char* /*file*/, int /*line*/, const std::string& message) {
    log_for_library("protobuf", message, level == pb::LOGLEVEL_FATAL);
  });
}

ServerLog::ServerLog(LogFormat format, std::string_view level) {
  spdlog::init_thread_pool(max_waiting_lines, 1);
  spdlog::set_default_logger(new_logger(format, level, "%*"));
  field_logger = new_logger(format, level, "%v");
  field_format = format;
  capture_library_logs();
}

ServerLog::~ServerLog() {
  field_logger.reset();
  // gRPC's threads may still log, and spdlog hands them the default logger by a bare pointer.
  spdlog::default_logger()->set_level(spdlog::level::off);
  spdlog::details::registry::instance().set_tp(nullptr);
}

bool is_logged(LogLevel level) { return field_logger && field_logger->should_log(spdlog_level(level)); }

void log_fields(LogLevel level, std::string_view message, std::initializer_list<LogField> fields) {
  if (!is_logged(level)) return;
  const bool json = field_format == LogFormat::json;
  std::string body = json ? json_string(message) : std::string(message);
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    body += json ? fmt::format(R"(,"{}":{})", name, json_string(value))
                 : fmt::format(" {}={}", name, in_quotes(value));
  }
  field_logger->log(spdlog_level(level), body);
}

}  // namespace packraid::services
