#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace packraid::services {

enum class LogFormat : std::uint8_t { text, json };

/// Sends spdlog's lines to standard error. `level` is debug, info, warn or error. Call it before any thread
/// starts.
void set_up_logging(LogFormat format, std::string_view level);

struct LogField {
  std::string_view name;
  std::string_view value;  ///< Any text: it is escaped. A field with none is left out.
};

enum class LogLevel : std::uint8_t { debug, info };

bool is_logged(LogLevel level);
/// A line whose fields are members of its JSON object, or follow its text as name="value".
void log_fields(LogLevel level, std::string_view message, std::initializer_list<LogField> fields);

}  // namespace packraid::services
