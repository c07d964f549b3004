#include <atomic>

#include "console/server/level_upload.hpp"
#include "console/server/routes.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
namespace {

constexpr int max_uploads = 2;

/// Counts as an upload until its bake is over, also if its call has been cancelled by then.
struct CountedUpload {
  explicit CountedUpload(std::shared_ptr<std::atomic<int>> counter) : uploads(std::move(counter)) {
    ++*uploads;
  }
  ~CountedUpload() { --*uploads; }
  CountedUpload(const CountedUpload&) = delete;
  CountedUpload& operator=(const CountedUpload&) = delete;

  std::shared_ptr<std::atomic<int>> uploads;
  LevelUpload files;
};

class LevelListener final : public services::StreamListener {
 public:
  LevelListener(std::shared_ptr<CountedUpload> upload, std::shared_ptr<services::Stream> stream, Games games,
                Background background)
      : upload_(std::move(upload)),
        stream_(std::move(stream)),
        games_(std::move(games)),
        background_(std::move(background)) {}

  void on_message(std::string_view bytes) override {
    if (!upload_) return;
    if (const Status taken = take(bytes); !taken) refuse(taken.error());
  }

  void on_half_close() override {
    if (upload_) refuse(fail("BAD_REQUEST", "send `settings` after the files"));
  }

  void on_closed() override { upload_.reset(); }

 private:
  Status take(std::string_view bytes) {
    const auto request = TRY(services::parse_request<v1::OpenLevelRequest>(bytes));
    if (request.has_name()) return upload_->files.begin_file(request.name());
    if (request.has_part()) return upload_->files.append(request.part());
    if (!request.has_settings()) return fail("BAD_REQUEST", "send a name, a part or the settings");
    background_([upload = std::move(upload_), settings = request.settings(), games = games_,
                 respond = services::Responder<v1::OpenedLevel>(stream_)]() mutable {
      const Result<v1::OpenedLevel> opened = std::move(upload->files).open(settings, *games());
      upload.reset();  // Before the reply, after which the client may send another.
      respond(opened);
    });
    return {};
  }

  void refuse(const Error& error) {
    upload_.reset();
    stream_->finish(error);
  }

  std::shared_ptr<CountedUpload> upload_;  ///< Null once no more is wanted.
  const std::shared_ptr<services::Stream> stream_;
  const Games games_;
  const Background background_;
};

}  // namespace

void add_level_route(services::Router& router, const Games& games, bool dev, const Background& background) {
  const auto uploads = std::make_shared<std::atomic<int>>();
  router.bidirectional(
      console_method("OpenLevel"), [=](const services::Caller&, auto stream) -> services::Router::Opened {
        if (!dev) return fail("DEV_ONLY", "only a server started with --dev opens a level of your own");
        if (*uploads >= max_uploads)
          return fail("TOO_MANY_STREAMS", "{} levels are being opened already", max_uploads);
        return {std::make_unique<LevelListener>(std::make_shared<CountedUpload>(uploads), std::move(stream),
                                                games, background)};
      });
}

}  // namespace packraid::console
