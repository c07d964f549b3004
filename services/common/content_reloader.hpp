#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "packraid/v1/raid.pb.h"
#include "services/common/checked_content.hpp"
#include "services/common/router.hpp"

namespace packraid::services {

/// Reloads the content of all the services of a process together, so that they never run on parts of two
/// versions of a game. Add the readers before serving; after that it is thread-safe.
class ContentReloader {
 public:
  using Reader = std::function<Result<CheckedContent>()>;

  /// What `read` uses must outlive the reloader.
  void add_reader(Reader read) { readers_.push_back(std::move(read)); }
  /// Answers the method with a reload, on a thread of its own.
  void add_route(Router& router, std::string method);
  /// Blocks while levels bake. Fails with BAD_CONTENT, and then all the old content stays in force.
  Result<v1::ReloadContentReply> reload();

 private:
  std::vector<Reader> readers_;
  std::mutex reload_mutex_;
  std::atomic<bool> reloading_for_call_ = false;
  std::mutex thread_mutex_;  ///< Calls come from the thread of each port.
  std::jthread thread_;
};

}  // namespace packraid::services
