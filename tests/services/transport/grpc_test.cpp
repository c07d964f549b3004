#include <gmock/gmock.h>
#include <google/protobuf/wrappers.pb.h>

#include <atomic>

#include "client/core/pending.hpp"
#include "client/grpc/connect.hpp"
#include "services/transport/grpc/grpc_server.hpp"
#include "tests/support/results.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using Text = google::protobuf::StringValue;
using testing::must;
using testing::reason_of;

class Grpc : public ::testing::Test {
 protected:
  struct Echo : StreamListener {
    Echo(std::shared_ptr<Stream> to, std::atomic<int>& count) : stream(std::move(to)), closed(count) {}
    void on_message(std::string_view message) override { stream->send(std::string(message)); }
    void on_half_close() override { stream->finish({}); }
    void on_closed() override { ++closed; }
    std::shared_ptr<Stream> stream;
    std::atomic<int>& closed;
  };

  Grpc() {
    router.unary<Text, Text>("/test.Service/Say", [this](const Caller&, Text text, Responder<Text> respond) {
      if (text.value() == "busy" && ++busy_calls < 3)
        return respond(Error{Code::unavailable, "BUSY", "later"});
      if (text.value() == "no") return respond(Error{Code::not_found, "NO_SUCH_THING", "Zoé is not here"});
      respond(std::move(text));
    });
    router.bidirectional("/test.Service/Echo", [this](const Caller&, std::shared_ptr<Stream> stream) {
      return Router::Opened(std::make_unique<Echo>(std::move(stream), closed));
    });
    serve({});
  }

  void serve(const GrpcSettings& settings) {
    server = must(GrpcServer::start(router, settings));
    channel = client::connect(server->address());
  }

  Result<Text> say(const std::string& words, const client::RetryPolicy& policy = {}) {
    Text text;
    text.set_value(words);
    return client::Pending<Text>(channel, "/test.Service/Say", text, policy).wait();
  }

  std::unique_ptr<client::Call> open_echo() {
    auto call = channel->open("/test.Service/Echo", {});
    call->send("hello");
    EXPECT_TRUE(eventually([&] { return call->receive() == "hello"; }));
    return call;
  }

  template <class Condition>
  bool eventually(Condition holds) {
    for (const auto start = channel->now(); channel->now() - start < 60s; channel->wait(5ms)) {
      if (holds()) return true;
    }
    return false;
  }

  Status end_of(client::Call& call) {
    EXPECT_TRUE(eventually([&] { return !call.receive() && call.ended(); }));
    return call.ended().value();
  }

  std::atomic<int> closed = 0;
  std::atomic<int> busy_calls = 0;
  Router router;
  std::unique_ptr<GrpcServer> server;
  std::shared_ptr<client::Channel> channel;
};

TEST_F(Grpc, AnEmptyRequestAndReplyGetThrough) { EXPECT_EQ(must(say("")).value(), ""); }

TEST_F(Grpc, AnErrorKeepsItsCodeReasonAndMessage) {
  const Error error = say("no").error();
  EXPECT_EQ(error.code, Code::not_found);
  EXPECT_EQ(error.reason, "NO_SUCH_THING");
  EXPECT_EQ(error.message, "Zoé is not here");
}

TEST_F(Grpc, ATransientFailureIsRetried) {
  EXPECT_EQ(must(say("busy")).value(), "busy");
  EXPECT_EQ(busy_calls, 3);
}

TEST_F(Grpc, AnOversizedOrMalformedRequestIsRefused) {
  EXPECT_EQ(say(std::string(300'000, 'x')).error().code, Code::resource_exhausted);
  EXPECT_EQ(reason_of(client::RetriedCall(channel, "/test.Service/Say", "\xFF\xFF", {}).wait()),
            "MALFORMED_REQUEST");
  EXPECT_EQ(reason_of(client::RetriedCall(channel, "/test.Service/Other", "", {}).wait()), "UNKNOWN_METHOD");
}

TEST_F(Grpc, AStreamKeepsOrderAndEndsAfterItsLastMessage) {
  const auto call = channel->open("/test.Service/Echo", {});
  for (int i = 0; i < 1000; ++i) call->send(std::to_string(i));
  call->close_send();
  int received = 0;
  ASSERT_TRUE(eventually([&] {
    while (const auto message = call->receive()) EXPECT_EQ(*message, std::to_string(received++));
    return call->ended().has_value();
  }));
  EXPECT_EQ(received, 1000);
  EXPECT_EQ(reason_of(*call->ended()), "ok");
}

TEST_F(Grpc, EveryCancelledStreamIsClosedOnce) {
  for (int i = 0; i < 200; ++i) open_echo()->send("unread");
  EXPECT_TRUE(eventually([&] { return server->open_calls() == 0; }));
  EXPECT_EQ(closed, 200);
}

TEST_F(Grpc, CallsOverTheLimitAreRefused) {
  serve({.max_calls = 1});
  const auto call = open_echo();
  EXPECT_EQ(reason_of(say("one more", {.give_up_after = Millis::zero()})), "TOO_MANY_CALLS");
}

TEST_F(Grpc, StoppingTellsOpenStreamsWhy) {
  const auto call = open_echo();
  server.reset();
  EXPECT_EQ(closed, 1);
  const Status status = end_of(*call);
  EXPECT_EQ(reason_of(status), "SERVER_STOPPING");
  EXPECT_EQ(status.error().code, Code::unavailable);
}

TEST_F(Grpc, ASecondServerOnOnePortRefuses) {
  EXPECT_EQ(reason_of(GrpcServer::start(router, {.listen = server->address()})), "CANNOT_LISTEN");
  EXPECT_EQ(reason_of(GrpcServer::start(router, {.listen = "127.0.0.1:99999"})), "BAD_ADDRESS");
}

}  // namespace
}  // namespace packraid::services
