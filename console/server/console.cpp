#include "console/server/console.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "console/server/admin_port.hpp"
#include "console/server/bots.hpp"
#include "console/server/routes.hpp"
#include "console/server/session_tools.hpp"
#include "content/files/files.hpp"
#include "services/server/server.hpp"
#include "services/transport/http/http_port.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
namespace {

namespace asio = boost::asio;

constexpr std::size_t max_file_bytes = std::size_t{4} << 20U;

/// A thread for slow jobs. Those that are handed to it after it is gone are dropped.
class Worker {
 public:
  ~Worker() {
    thread_->stop();
    thread_->join();
  }

  Background background() const {
    return [weak = std::weak_ptr(thread_)](std::function<void()> job) {
      if (const auto thread = weak.lock()) asio::post(*thread, std::move(job));
    };
  }

 private:
  std::shared_ptr<asio::thread_pool> thread_ = std::make_shared<asio::thread_pool>(1);
};

Result<std::map<std::string, Page, std::less<>>> read_pages() {
  struct Bundled {
    const char* path;
    const char* file;
    const char* type;
  };
  std::map<std::string, Page, std::less<>> pages;
  for (const auto& [path, file, type] : {Bundled{"/", "index.html", "text/html; charset=utf-8"},
                                         Bundled{"/main.js", "main.js", "text/javascript; charset=utf-8"},
                                         Bundled{"/style.css", "style.css", "text/css; charset=utf-8"},
                                         Bundled{"/raccoon.svg", "raccoon.svg", "image/svg+xml"}}) {
    std::string body = TRY(content::read_file(content::shipped("console") / file, max_file_bytes));
    pages[path] = {type, std::move(body)};
  }
  return pages;
}

class RunningConsole final : public Console {
 public:
  Status open(const ConsoleSettings& settings, const services::Server& server) {
    add_city_route(tools_, settings.content, drawing_.background());
    for (const auto& [method, open] : server.console_routes().methods()) tools_.bidirectional(method, open);
    if (server.sessions() != nullptr && server.console_routes().methods().empty())
      session_tools_ = add_session_tools(tools_, server, settings.recordings, settings.dev);
    guarded_tools_ = TRY(server.gate().guard(tools_));
    AdminSite site{.origins = {"the console", "--admin-origin", settings.dev, settings.origins},
                   .pages = TRY(read_pages()),
                   .probes = server.probes(),
                   .metrics = [&server] { return server.scrape(); },
                   .router_for = [this, &server](const std::string& method) -> const services::Router& {
                     return tools_.methods().contains(method) ? guarded_tools_ : server.router();
                   }};
    auto listener = std::make_unique<services::TcpListener>(server.connections());
    address_ = TRY(bind_admin_port(*listener, settings.listen, settings.or_any_port));
    port_ = TRY(services::HttpPort::start(std::move(listener),
                                          {settings.max_message_bytes, settings.max_calls}, std::move(site)));
    return {};
  }

  std::string url() const override { return "http://" + address_ + "/"; }

 private:
  // Each member uses only those above it, and they stop from the bottom up.
  Worker drawing_;
  std::shared_ptr<void> session_tools_;
  services::Router tools_;
  services::Router guarded_tools_;
  std::string address_;
  std::unique_ptr<services::HttpPort> port_;
};

}  // namespace

std::shared_ptr<void> add_session_tools(services::Router& router, const services::Server& server,
                                        const std::filesystem::path& recordings, bool dev) {
  struct Threads {
    Worker drawing;
    Worker replaying;
    Worker baking;
    std::shared_ptr<Bots> bots;
  };
  const auto threads = std::make_shared<Threads>();
  threads->bots =
      Bots::start([&server] { return server.connect_as(services::Role::backend, "console-bots"); });
  add_session_routes(router, *server.sessions(), threads->bots, threads->drawing.background());
  const auto games = [&server] { return server.games(); };
  add_replay_routes(router, {games, recordings, dev}, threads->replaying.background());
  add_level_route(router, games, dev, threads->baking.background());
  return threads;
}

Result<std::unique_ptr<Console>> Console::start(const ConsoleSettings& settings,
                                                const services::Server& server) {
  auto console = std::make_unique<RunningConsole>();
  TRY(console->open(settings, server));
  return {std::move(console)};
}

}  // namespace packraid::console
