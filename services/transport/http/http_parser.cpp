#include "services/transport/http/http_parser.hpp"

#include <boost/beast/websocket/rfc6455.hpp>
#include <limits>

#include "services/transport/connections/inflate.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

void HttpParser::begin_request() {
  parser_.emplace();
  parser_->header_limit(max_head_bytes);
  parser_->body_limit(std::numeric_limits<std::uint64_t>::max());  // It depends on the head.
  head_bytes_ = 0;
  max_body_bytes_.reset();
}

Status HttpParser::begin_body(int max_bytes) {
  if (std::cmp_greater(announced_bytes().value_or(0), max_bytes)) return message_too_large(max_bytes);
  parser_->body_limit(max_bytes);
  max_body_bytes_ = max_bytes;
  return {};
}

boost::asio::mutable_buffer HttpParser::space() {
  constexpr std::size_t read_bytes = 4096;  // An idle connection holds this much.
  return buffer_.prepare(read_bytes);
}

Result<bool> HttpParser::parse() {
  using boost::beast::http::error;
  const auto is_whole = [this] { return max_body_bytes_ ? parser_->is_done() : parser_->is_header_done(); };
  boost::system::error_code failed;
  while (!is_whole() && !failed && buffer_.size() > 0) {
    const std::size_t used = parser_->put(buffer_.data(), failed);
    buffer_.consume(used);
    if (!max_body_bytes_) head_bytes_ += used;
  }
  // Beast limits only the headers that it sees at once, and not the lines between a body's chunks.
  const std::size_t waiting = failed == error::need_more ? buffer_.size() : 0;
  if (failed == error::header_limit || waiting + (max_body_bytes_ ? 0 : head_bytes_) > max_head_bytes)
    return fail("BAD_REQUEST", "a request's headers may have at most {} bytes", max_head_bytes);
  if (failed == error::body_limit) return message_too_large(max_body_bytes_.value_or(0));
  if (failed && failed != error::need_more)
    return fail("BAD_REQUEST", "the request is not HTTP/1.1: {}", failed.message());
  return is_whole();
}

HttpRequest HttpParser::head() const {
  const BeastRequest& request = parser_->get();
  const std::string target(request.target());
  const std::size_t mark = std::min(target.find('?'), target.size());
  HttpRequest head{.method = std::string(request.method_string()),
                   .path = target.substr(0, mark),
                   .query = target.substr(mark),
                   .wants_websocket = boost::beast::websocket::is_upgrade(request)};
  for (const auto& field : request) {
    std::string& value = head.headers[lower_case(field.name_string())];
    value.append(value.empty() ? "" : ", ").append(std::string_view(field.value()));
  }
  return head;
}

bool HttpParser::expects_continue() const {
  constexpr unsigned http_1_1 = 11;
  const BeastRequest& request = parser_->get();
  return request.version() >= http_1_1 &&
         lower_case(request[boost::beast::http::field::expect]) == "100-continue";
}

std::optional<std::uint64_t> HttpParser::announced_bytes() const {
  if (parser_->chunked()) return std::nullopt;
  return parser_->content_length().value_or(0);
}

}  // namespace packraid::services
