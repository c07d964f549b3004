#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "services/access/policy.hpp"
#include "services/common/metrics.hpp"
#include "services/common/rate.hpp"
#include "services/common/stream.hpp"

namespace packraid::services {

/// What the calls of one method share.
struct MethodRecord {
  MethodRecord(std::string full_name, Policy declared);

  const std::string route;
  const Policy policy;
  prometheus::Counter& succeeded;
  prometheus::Histogram* const seconds;  ///< Null for a stream.
};

/// A call that is counted and logged as it ends. Changes and refusals are logged at `info`, at most 200 a
/// second in the long run; at `debug`, every call is.
class LoggedCall final : public Stream {
 public:
  LoggedCall(std::shared_ptr<const MethodRecord> method, Caller caller, std::shared_ptr<Stream> stream)
      : method_(std::move(method)), caller_(std::move(caller)), stream_(std::move(stream)) {}

  void send(std::string message) override { stream_->send(std::move(message)); }
  void finish(Status status) override;
  void reply(std::string message) override;
  void note_request_id(std::string_view id) override;
  /// Counts it as cancelled, unless it was finished.
  void closed();

  const Caller& caller() const { return caller_; }
  const Policy& policy() const { return method_->policy; }

 private:
  void record(const Error* error);

  const std::shared_ptr<const MethodRecord> method_;
  const Caller caller_;
  const std::shared_ptr<Stream> stream_;
  const Rate::Time began_ = Rate::Time::clock::now();
  std::mutex mutex_;
  std::string request_id_;
  std::atomic<bool> recorded_ = false;
};

}  // namespace packraid::services
