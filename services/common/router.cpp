#include "services/common/router.hpp"

#include <google/protobuf/descriptor.h>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

std::unique_ptr<StreamListener> listener_or_finish(Router::Opened opened, Stream& stream) {
  if (!opened) stream.finish(opened.error());
  if (!opened || *opened == nullptr) return std::make_unique<StreamListener>();
  return *std::move(opened);
}

/// Waits for a call's one request, then hands the call to the listener that the handler returns.
class RequestReader final : public StreamListener {
 public:
  RequestReader(const Router::RequestHandler& handle, Caller caller, std::shared_ptr<Stream> stream)
      : handle_(handle), caller_(std::move(caller)), stream_(std::move(stream)) {}

  void on_message(std::string_view message) override {
    if (!rest_) rest_ = listener_or_finish(handle_(caller_, message, stream_), *stream_);
  }
  void on_half_close() override {
    if (!rest_) stream_->finish(fail("MALFORMED_REQUEST", "the call had no request"));
  }
  void on_drained() override {
    if (rest_) rest_->on_drained();
  }
  void on_closed() override {
    if (rest_) rest_->on_closed();
  }

 private:
  const Router::RequestHandler& handle_;
  Caller caller_;
  std::shared_ptr<Stream> stream_;
  std::unique_ptr<StreamListener> rest_;
};

}  // namespace

Error malformed_request(const std::string& type_name) {
  return fail("MALFORMED_REQUEST", "the request is not a valid {}", type_name);
}

Error server_stopping() { return fail("SERVER_STOPPING", "the server is shutting down"); }

void Router::bidirectional(std::string method, Handler open) {
  methods_[std::move(method)] = std::move(open);
}

OwnerField Router::resolve_owner(const std::string& method,
                                 const google::protobuf::Descriptor& request_type) {
  const google::protobuf::MethodDescriptor* call = find_call(method);
  if (call == nullptr || call->input_type() != &request_type) return nullptr;
  const OwnerField owner = owner_field_of(*call);
  if (owner != nullptr) owner_checked_.insert(method);
  return owner;
}

void Router::after_request(std::string method, RequestHandler handle) {
  bidirectional(std::move(method),
                [handle = std::move(handle)](const Caller& caller, std::shared_ptr<Stream> stream) -> Opened {
                  return {std::make_unique<RequestReader>(handle, caller, std::move(stream))};
                });
}

std::unique_ptr<StreamListener> Router::open(const std::string& method, const Caller& caller,
                                             const std::shared_ptr<Stream>& stream) const {
  const auto found = methods_.find(method);
  return listener_or_finish(found != methods_.end()
                                ? found->second(caller, stream)
                                : fail("UNKNOWN_METHOD", "{} is not served here", in_quotes(method)),
                            *stream);
}

}  // namespace packraid::services
