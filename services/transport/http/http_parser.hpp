#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <optional>

#include "services/transport/http/site.hpp"

namespace packraid::services {

using BeastRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// Parses one connection's requests, each as a head and then a body, within limits. It does no I/O.
class HttpParser {
 public:
  /// For the first line and the headers. Browsers send every cookie of localhost.
  static constexpr std::uint32_t max_head_bytes = 32 << 10;

  void begin_request();
  /// Once the head is whole. Fails with MESSAGE_TOO_LARGE if it announces more.
  Status begin_body(int max_bytes);

  /// Where to put the next bytes from the client, and how many were put there.
  boost::asio::mutable_buffer space();
  void received(std::size_t bytes) { buffer_.commit(bytes); }
  /// Whether the part that was last begun is whole. Fails with BAD_REQUEST or MESSAGE_TOO_LARGE.
  Result<bool> parse();

  HttpRequest head() const;
  BeastRequest& request() { return parser_->get(); }
  bool is_done() const { return parser_->is_done(); }
  /// Whether the client sends no body until it is told to go on.
  bool expects_continue() const;
  /// Empty if the body is in chunks.
  std::optional<std::uint64_t> announced_bytes() const;

 private:
  boost::beast::flat_buffer buffer_;
  std::optional<boost::beast::http::request_parser<boost::beast::http::string_body>> parser_;
  std::size_t head_bytes_ = 0;
  std::optional<int> max_body_bytes_;  ///< Set once the body is begun.
};

}  // namespace packraid::services
