#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "services/common/router.hpp"

namespace packraid::content {
class GameLibrary;
}
namespace packraid::services {
class SessionHost;
}

// The calls of packraid.v1.ConsoleService.
namespace packraid::console {

class Bots;

/// Runs slow jobs on another thread, one at a time and in order.
using Background = std::function<void(std::function<void()>)>;

/// Gives the content that is in force.
using Games = std::function<std::shared_ptr<content::GameLibrary>()>;

inline std::string console_method(const std::string& name) { return "/packraid.v1.ConsoleService/" + name; }

void add_city_route(services::Router& router, const std::filesystem::path& content,
                    const Background& background);

void add_session_routes(services::Router& router, services::SessionHost& host,
                        const std::weak_ptr<Bots>& bots, const Background& background);

struct ReplaySettings {
  Games games;
  std::filesystem::path folder;  ///< Empty if sessions are not recorded.
  bool dev = false;              ///< Takes uploads that have a setup, which can name any level file.
};

void add_replay_routes(services::Router& router, const ReplaySettings& settings,
                       const Background& background);

void add_level_route(services::Router& router, const Games& games, bool dev, const Background& background);

}  // namespace packraid::console
