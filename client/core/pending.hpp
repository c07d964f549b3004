#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/core/channel.hpp"
#include "client/core/retry.hpp"
#include "sim/core/fail.hpp"

namespace packraid::client {

struct RetryPolicy {
  Millis attempt_timeout{10'000};
  Millis give_up_after{30'000};  ///< No new attempt starts later than this after the first. Zero: try once.
};

/// A unary call in serialized messages, sent again unchanged after each transient failure.
class RetriedCall {
 public:
  RetriedCall(std::shared_ptr<Channel> channel, std::string method, std::string request, RetryPolicy policy);

  /// Never blocks. Empty until the outcome is known; from then on, that outcome.
  const std::optional<Result<std::string>>& poll();
  const Result<std::string>& wait();

 private:
  void attempt();

  std::shared_ptr<Channel> channel_;
  std::string method_;
  std::string request_;
  RetryPolicy policy_;
  Micros first_attempt_;
  Micros next_attempt_{};
  Backoff backoff_;
  std::unique_ptr<Call> call_;
  std::optional<std::string> reply_;
  std::optional<Result<std::string>> outcome_;
};

template <class Message>
Result<Message> parse_reply(const std::string& bytes) {
  Message message;
  if (message.ParseFromString(bytes)) return message;
  return fail("MALFORMED_REPLY", "the server's reply is not a valid {}", message.GetTypeName());
}

/// A reply on its way. Poll it from a game loop, or wait for it.
template <class Reply>
class [[nodiscard]] Pending {
 public:
  template <class Request>
  Pending(std::shared_ptr<Channel> channel, std::string method, const Request& request,
          RetryPolicy policy = {})
      : call_(std::move(channel), std::move(method), request.SerializeAsString(), policy) {}

  std::optional<Result<Reply>> poll() {
    if (!call_.poll()) return std::nullopt;
    return wait();
  }

  Result<Reply> wait() {
    const Result<std::string>& bytes = call_.wait();
    if (!bytes) return bytes.error();
    return parse_reply<Reply>(*bytes);
  }

 private:
  RetriedCall call_;
};

}  // namespace packraid::client
