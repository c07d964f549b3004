#include "services/session/play_stream.hpp"

#include "sim/core/fail.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t most_message_bytes = 8192;
// Ten seconds of one message a tick can arrive at once after a stall.
constexpr int most_waiting_messages = 512;

Result<v1::ClientMessage> read_message(std::string_view bytes, bool first) {
  if (bytes.size() > most_message_bytes) {
    return fail(Code::resource_exhausted, "MESSAGE_TOO_LARGE", "a message has {} bytes; the limit is {}",
                bytes.size(), most_message_bytes);
  }
  v1::ClientMessage message = TRY(parse_request<v1::ClientMessage>(bytes));
  if (message.has_join() != first) {
    return Error{Code::invalid_argument, "BAD_REQUEST", "the first message, and no other, must have a join"};
  }
  if (message.inputs_size() > wire::most_inputs_in_a_message) {
    return fail(Code::resource_exhausted, "MESSAGE_TOO_LARGE", "a message has {} inputs; the limit is {}",
                message.inputs_size(), wire::most_inputs_in_a_message);
  }
  return message;
}

/// The ticking thread's side of a stream.
struct Connection {
  Connection(std::shared_ptr<Stream> to, std::string who, const Rooms& all)
      : stream(std::move(to)), player(std::move(who)), rooms(all) {}

  std::shared_ptr<Stream> stream;
  std::string player;
  const Rooms& rooms;
  std::weak_ptr<Room> room;
  std::atomic<int> waiting_messages = 0;

  Status join(const v1::Join& request) {
    const std::shared_ptr<Room> found = TRY(rooms.find(request.ticket()))->room;
    TRY(found->join(request, player, stream));
    room = found;
    return {};
  }

  void receive(const v1::ClientMessage& message) {
    --waiting_messages;
    if (message.has_join()) {
      if (Status joined = join(message.join()); !joined) stream->finish(std::move(joined));
    } else if (const auto joined = room.lock()) {
      joined->receive(*stream, message);
    }
  }
};

class PlayListener final : public StreamListener {
 public:
  PlayListener(std::shared_ptr<Connection> connection, Inbox& inbox, std::atomic<int>& open_streams)
      : connection_(std::move(connection)), inbox_(inbox), open_streams_(open_streams) {
    ++open_streams_;
  }

  void on_message(std::string_view bytes) override {
    Result<v1::ClientMessage> message = read_message(bytes, std::exchange(first_, false));
    if (!message) return connection_->stream->finish(message.error());
    if (++connection_->waiting_messages > most_waiting_messages) {
      return connection_->stream->finish(fail(Code::resource_exhausted, "TOO_MANY_MESSAGES",
                                              "over {} messages in one tick", most_waiting_messages));
    }
    inbox_.post([from = connection_, sent = *std::move(message)] { from->receive(sent); });
  }

  void on_closed() override {
    inbox_.post([closed = connection_, &open_streams = open_streams_] {
      if (const auto room = closed->room.lock()) room->stream_closed(*closed->stream);
      --open_streams;
    });
  }

 private:
  std::shared_ptr<Connection> connection_;
  Inbox& inbox_;
  std::atomic<int>& open_streams_;
  bool first_ = true;
};

}  // namespace

std::unique_ptr<StreamListener> listen_to_player(std::shared_ptr<Stream> stream, std::string player,
                                                 Inbox& inbox, const Rooms& rooms,
                                                 std::atomic<int>& open_streams) {
  auto connection = std::make_shared<Connection>(std::move(stream), std::move(player), rooms);
  return std::make_unique<PlayListener>(connection, inbox, open_streams);
}

}  // namespace packraid::services
