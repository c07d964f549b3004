#include "services/session/play_stream.hpp"

#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

// Ten seconds of one message a tick can arrive at once after a stall.
constexpr int max_waiting_messages = 512;

/// The sessions' side of a stream. The loop reads its join, to find the room; the room's thread reads the
/// rest.
struct Connection : std::enable_shared_from_this<Connection> {
  Connection(std::shared_ptr<Stream> to, std::string who, const Rooms& all)
      : stream(std::move(to)), player(std::move(who)), rooms(all) {}

  const std::shared_ptr<Stream> stream;
  const std::string player;
  std::atomic<int> waiting_messages = 0;
  // The loop's alone.
  const Rooms& rooms;
  std::weak_ptr<HostedRoom> hosted;
  bool first = true;

  void finish_if_failed(Status status) const {
    if (!status) stream->finish(std::move(status));
  }

  void route(std::string bytes) {
    if (std::exchange(first, false)) return finish_if_failed(route_join(bytes));
    const std::shared_ptr<HostedRoom> joined = hosted.lock();
    if (!joined) return;
    joined->post([self = shared_from_this(), sent = std::move(bytes)](Room& room) {
      self->finish_if_failed(self->receive(room, sent));
    });
  }

  Status route_join(const std::string& bytes) {
    --waiting_messages;
    v1::ClientMessage message;
    TRY(read_play_message(bytes, true, message));
    const std::shared_ptr<HostedRoom> found = TRY(rooms.find(message.join().ticket()))->room;
    hosted = found;
    found->post([self = shared_from_this(), join = message.join()](Room& room) {
      self->finish_if_failed(room.closed() ? no_session_with_ticket()
                                           : room.join(join, self->player, self->stream));
    });
    return {};
  }

  Status receive(Room& room, const std::string& bytes) {
    thread_local v1::ClientMessage message;  // Kept for its memory.
    --waiting_messages;
    TRY(read_play_message(bytes, false, message));
    room.receive(*stream, message);
    return {};
  }
};

class PlayListener final : public StreamListener {
 public:
  PlayListener(std::shared_ptr<Connection> connection, Inbox& inbox, std::atomic<int>& open_streams)
      : connection_(std::move(connection)), inbox_(inbox), open_streams_(open_streams) {
    ++open_streams_;
  }

  void on_message(std::string_view bytes) override {
    if (bytes.size() > max_play_message_bytes) {
      return connection_->stream->finish(fail("MESSAGE_TOO_LARGE", "a message has {} bytes; the limit is {}",
                                              bytes.size(), max_play_message_bytes));
    }
    if (++connection_->waiting_messages > max_waiting_messages) {
      return connection_->stream->finish(
          fail("TOO_MANY_MESSAGES", "over {} messages in one tick", max_waiting_messages));
    }
    inbox_.post_routing(
        [from = connection_, sent = std::string(bytes)]() mutable { from->route(std::move(sent)); });
  }

  void on_closed() override {
    inbox_.post_routing([closed = connection_, &open_streams = open_streams_] {
      const std::shared_ptr<HostedRoom> joined = closed->hosted.lock();
      if (!joined) return void(--open_streams);
      joined->post([closed, &open_streams](Room& room) {
        room.stream_closed(*closed->stream);
        --open_streams;
      });
    });
  }

 private:
  std::shared_ptr<Connection> connection_;
  Inbox& inbox_;
  std::atomic<int>& open_streams_;
};

}  // namespace

Status read_play_message(const std::string& bytes, bool first, v1::ClientMessage& message) {
  if (!message.ParseFromString(bytes)) return malformed_request(message.GetTypeName());
  if (message.has_join() != first) {
    return fail("BAD_REQUEST", "the first message, and no other, must have a join");
  }
  if (message.inputs_size() <= wire::max_inputs_in_a_message) return {};
  return fail("MESSAGE_TOO_LARGE", "a message has {} inputs; the limit is {}", message.inputs_size(),
              wire::max_inputs_in_a_message);
}

std::unique_ptr<StreamListener> listen_to_player(std::shared_ptr<Stream> stream, std::string player,
                                                 Inbox& inbox, const Rooms& rooms,
                                                 std::atomic<int>& open_streams) {
  auto connection = std::make_shared<Connection>(std::move(stream), std::move(player), rooms);
  return std::make_unique<PlayListener>(connection, inbox, open_streams);
}

}  // namespace packraid::services
