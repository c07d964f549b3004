#include "services/access/logged_call.hpp"

#include <fmt/core.h>

#include <array>

#include "services/access/tokens.hpp"
#include "services/common/code_names.hpp"
#include "services/common/id_limit.hpp"
#include "services/common/logging.hpp"
#include "sim/core/time.hpp"

namespace packraid::services {
namespace {

constexpr int max_lines_per_second = 200;

/// Refusals have a rate of their own, so that a flood of them pushes no change out of the log.
bool log_has_room(bool for_refusal, Rate::Time now) {
  static std::mutex mutex;
  static std::array lines{Rate(max_lines_per_second / 2), Rate(max_lines_per_second / 2)};
  const std::lock_guard lock(mutex);
  if (lines.at(for_refusal ? 1 : 0).take(now)) return true;
  metrics().unlogged_calls.Increment();
  return false;
}

}  // namespace

MethodRecord::MethodRecord(std::string full_name, Policy declared)
    : route(std::move(full_name)),
      policy(std::move(declared)),
      succeeded(calls_ended(policy.method, code_names.front())),
      seconds(policy.kind == CallKind::unary ? &call_seconds(policy.method) : nullptr) {}

void LoggedCall::finish(Status status) {
  record(status ? nullptr : &status.error());
  stream_->finish(std::move(status));
}

void LoggedCall::reply(std::string message) {
  record(nullptr);
  stream_->reply(std::move(message));
}

void LoggedCall::note_request_id(std::string_view id) {
  const std::lock_guard lock(mutex_);
  request_id_ = id.substr(0, max_id_bytes);
}

void LoggedCall::closed() {
  const Error cancelled{Code::cancelled};
  record(&cancelled);
}

void LoggedCall::record(const Error* error) {
  if (recorded_.exchange(true)) return;
  const Rate::Time now = Rate::Time::clock::now();
  const char* code = error != nullptr ? code_name(error->code) : code_names.front();
  const bool refused = error != nullptr && !error->reason.empty();
  (error != nullptr ? calls_ended(method_->policy.method, code) : method_->succeeded).Increment();
  if (refused) refusals(error->reason).Increment();
  if (method_->seconds != nullptr) method_->seconds->Observe(to_seconds(now - began_));

  const std::lock_guard lock(mutex_);
  const LogLevel level = refused || !request_id_.empty() ? LogLevel::info : LogLevel::debug;
  if (!is_logged(level) || (!is_logged(LogLevel::debug) && !log_has_room(refused, now))) return;
  const bool known = caller_.role != Role::unchecked;
  log_fields(level, refused ? "call refused" : "call ended",
             {{"method", method_->policy.method},
              {"request_id", request_id_},
              {"code", code},
              {"reason", refused ? std::string_view(error->reason) : ""},
              {"role", known ? role_names.at(static_cast<std::size_t>(caller_.role)) : ""},
              {"subject", caller_.subject},
              {"address", caller_.address},
              {"ms", fmt::format("{:.1f}", to_millis(now - began_))}});
}

}  // namespace packraid::services
