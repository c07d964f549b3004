#include "services/common/content_reloader.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "sim/core/fail.hpp"

namespace packraid::services {

void ContentReloader::add_route(Router& router, std::string method) {
  router.unary<v1::ReloadContentRequest, v1::ReloadContentReply>(
      std::move(method),
      [this](const Caller&, const v1::ReloadContentRequest&, Responder<v1::ReloadContentReply> respond) {
        if (reloading_for_call_.exchange(true)) {
          return respond(fail("RELOAD_IN_PROGRESS", "content is already being reloaded; try again"));
        }
        const std::scoped_lock lock(thread_mutex_);
        thread_ = std::jthread([this, respond] {
          const Result<v1::ReloadContentReply> reply = reload();
          reloading_for_call_ = false;
          respond(reply);
        });
      });
}

Result<v1::ReloadContentReply> ContentReloader::reload() {
  // One at a time, or an older reading of the files could win over a newer one.
  const std::scoped_lock lock(reload_mutex_);
  std::vector<CheckedContent> parts;
  std::vector<std::string> errors;
  for (const Reader& read : readers_) {
    if (Result<CheckedContent> part = read()) {
      parts.push_back(*std::move(part));
    } else {
      errors.push_back(part.error().message);
    }
  }
  if (!errors.empty()) {
    Error refusal = fail("BAD_CONTENT", "{}", fmt::join(errors, "\n"));
    spdlog::error("content refused; the old content stays in force:\n{}", refusal.message);
    return refusal;
  }

  v1::ReloadContentReply reply;
  for (const CheckedContent& part : parts) {
    part.put_in_force();
    reply.set_target_count(reply.target_count() + part.target_count);
    reply.set_mission_count(reply.mission_count() + part.mission_count);
    reply.mutable_warnings()->Add(part.warnings.begin(), part.warnings.end());
  }
  spdlog::info("content reloaded: {} targets and {} missions", reply.target_count(), reply.mission_count());
  return reply;
}

}  // namespace packraid::services
