#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "content/sessions/game_library.hpp"
#include "services/session/inbox.hpp"
#include "services/session/session_host.hpp"

namespace packraid::services {

using SharedLibrary = std::shared_ptr<content::GameLibrary>;
using GameCallback = std::function<void(const Result<std::shared_ptr<const content::Game>>&)>;

/// Bakes every mission and encounter, so that no session waits for a level. An encounter that cannot be baked
/// fails only those who try to play it, so it is only warned of at the start, and for as long as it stays so
/// in the content that is `in_force`.
Status bake_for_serving(content::GameLibrary& library, const content::GameLibrary* in_force);

/// The content that a host's next session is made from. A call takes `library` once and keeps to it, so that
/// a reload cannot give it parts of two. Thread-safe.
class HostContent {
 public:
  HostContent(SharedLibrary library, const HostSettings& settings, Inbox& inbox)
      : settings_(settings), inbox_(inbox), library_(std::move(library)) {}

  SharedLibrary library() const;
  void replace(SharedLibrary library);
  /// What a request that names no mission plays. Null on a host that bakes lazily.
  std::shared_ptr<const content::Game> default_game() const;
  /// Calls `use` at a later tick, once the levels of the game are baked.
  void prepare(const SharedLibrary& library, const std::string& setup, const GameCallback& use) const;

 private:
  const HostSettings& settings_;
  Inbox& inbox_;
  mutable std::mutex mutex_;
  SharedLibrary library_;
};

}  // namespace packraid::services
