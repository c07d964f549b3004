#include "services/common/logging.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <span>

#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

/// spdlog's messages have no fields. Its formatter runs on the thread that logs, and finds them here.
thread_local std::span<const LogField> fields_of_line;

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The pattern's `%*`: the message and its fields.
class LineBody final : public spdlog::custom_flag_formatter {
 public:
  explicit LineBody(LogFormat format) : json_(format == LogFormat::json) {}

  void format(const spdlog::details::log_msg& line, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string_view message(line.payload.data(), line.payload.size());
    std::string body = json_ ? json_string(message) : std::string(message);
    for (const auto& [name, value] : fields_of_line) {
      if (value.empty()) continue;
      body += json_ ? fmt::format(R"(,"{}":{})", name, json_string(value))
                    : fmt::format(" {}={}", name, in_quotes(value));
    }
    out.append(body.data(), body.data() + body.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<LineBody>(json_ ? LogFormat::json : LogFormat::text);
  }

 private:
  bool json_;
};

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return level == LogLevel::info ? spdlog::level::info : spdlog::level::debug;
}

}  // namespace

void set_up_logging(LogFormat format, std::string_view level) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<LineBody>('*', format)
      .set_pattern(format == LogFormat::json
                       ? R"({"time":"%Y-%m-%dT%H:%M:%S.%e%z","level":"%l","message":%*})"
                       : "%Y-%m-%dT%H:%M:%S.%e%z %l %*");
  const auto logger =
      std::make_shared<spdlog::logger>("packraid", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog::level::from_str(std::string(level)));
  spdlog::set_default_logger(logger);
}

bool is_logged(LogLevel level) { return spdlog::should_log(spdlog_level(level)); }

void log_fields(LogLevel level, std::string_view message, std::initializer_list<LogField> fields) {
  fields_of_line = fields;
  spdlog::log(spdlog_level(level), message);
  fields_of_line = {};
}

}  // namespace packraid::services
