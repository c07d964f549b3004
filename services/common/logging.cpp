#include "services/common/logging.hpp"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t most_waiting_lines = 4096;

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

}  // namespace

ServerLog::ServerLog(LogFormat format, std::string_view level) {
  spdlog::init_thread_pool(most_waiting_lines, 1);
  spdlog::set_default_logger(new_logger(format, level, "%*"));
  field_logger = new_logger(format, level, "%v");
  field_format = format;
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
