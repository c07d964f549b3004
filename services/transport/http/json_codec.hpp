#pragma once

#include <string>

#include "sim/core/result.hpp"

namespace packraid::v1 {
class CallFailure;
}

namespace packraid::services {

/// Turns one method's messages between protobuf's JSON mapping and its binary form.
class JsonCodec {
 public:
  /// Fails with UNKNOWN_METHOD.
  static Result<JsonCodec> for_method(const std::string& method);

  bool is_unary() const { return is_unary_; }
  bool takes_many_requests() const { return takes_many_requests_; }
  /// Fails with MALFORMED_REQUEST, or MESSAGE_TOO_LARGE for one that would take long to convert.
  Result<std::string> read_request(const std::string& json) const;
  /// Fields that hold their default are written too.
  Result<std::string> write_reply(const std::string& bytes) const;

 private:
  std::string request_type_;
  std::string reply_type_;
  bool is_unary_ = false;
  bool takes_many_requests_ = false;
};

v1::CallFailure failure_of(const Error& error);
/// The same, as JSON.
std::string failure_json(const Error& error);

}  // namespace packraid::services
