#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "services/common/call_options.hpp"
#include "services/common/caller.hpp"
#include "services/common/stream.hpp"

namespace packraid::services {

/// The one answer to a unary call. Copyable, and callable from any thread.
template <class Reply>
class Responder {
 public:
  explicit Responder(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) {}

  void operator()(const Result<Reply>& result) const {
    if (result) {
      stream_->reply(result->SerializeAsString());
    } else {
      stream_->finish(result.error());
    }
  }

 private:
  std::shared_ptr<Stream> stream_;
};

Error malformed_request(const std::string& type_name);
/// What a transport ends its open calls with when it closes.
Error server_stopping();

template <class Message>
Result<Message> parse_request(std::string_view bytes) {
  Message message;
  if (message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return message;
  return malformed_request(message.GetTypeName());
}

/// Whose hideout a request names is checked here, so that no handler can forget to.
template <class Request>
Result<Request> read_request(const Caller& caller, std::string_view bytes, OwnerField owner, Stream& stream) {
  Result<Request> request = parse_request<Request>(bytes);
  if (!request) return request;
  request->DiscardUnknownFields();  // Handlers keep and compare requests, and these could be any size.
  if constexpr (requires { request->request_id(); }) stream.note_request_id(request->request_id());
  if (const Status own = check_owner(caller, *request, owner); !own) return own.error();
  return request;
}

/// The calls that a server answers, by method: "/packraid.v1.RaidService/DispatchRaid". It knows no
/// transport. Fill it before serving; handlers run on the transport's thread and must not block.
class Router {
 public:
  /// The listener for the rest of a call (null if it needs none), or the error that ends it.
  using Opened = Result<std::unique_ptr<StreamListener>>;
  using Handler = std::function<Opened(const Caller&, std::shared_ptr<Stream>)>;

  template <class Request, class Reply>
  void unary(std::string method, std::function<void(const Caller&, Request, Responder<Reply>)> handle) {
    const OwnerField owner = resolve_owner(method, *Request::descriptor());
    after_request(std::move(method),
                  [owner, handle = std::move(handle)](const Caller& caller, std::string_view bytes,
                                                      std::shared_ptr<Stream> stream) -> Opened {
                    Result<Request> request = read_request<Request>(caller, bytes, owner, *stream);
                    if (!request) return request.error();
                    handle(caller, *std::move(request), Responder<Reply>(std::move(stream)));
                    return std::unique_ptr<StreamListener>();
                  });
  }

  template <class Request>
  void server_stream(std::string method,
                     std::function<Opened(const Caller&, Request, std::shared_ptr<Stream>)> open) {
    const OwnerField owner = resolve_owner(method, *Request::descriptor());
    after_request(std::move(method),
                  [owner, open = std::move(open)](const Caller& caller, std::string_view bytes,
                                                  std::shared_ptr<Stream> stream) -> Opened {
                    Result<Request> request = read_request<Request>(caller, bytes, owner, *stream);
                    if (!request) return request.error();
                    return open(caller, *std::move(request), std::move(stream));
                  });
  }

  void bidirectional(std::string method, Handler open);

  /// For transports: starts a call. Never null.
  std::unique_ptr<StreamListener> open(const std::string& method, const Caller& caller,
                                       const std::shared_ptr<Stream>& stream) const;
  const std::map<std::string, Handler>& methods() const { return methods_; }
  /// Whether the call has an owner field, and each of its requests is checked against it.
  bool checks_owner(const std::string& method) const { return owner_checked_.contains(method); }

  using RequestHandler = std::function<Opened(const Caller&, std::string_view, std::shared_ptr<Stream>)>;

 private:
  OwnerField resolve_owner(const std::string& method, const google::protobuf::Descriptor& request_type);
  void after_request(std::string method, RequestHandler handle);

  std::map<std::string, Handler> methods_;
  std::set<std::string> owner_checked_;
};

}  // namespace packraid::services
