#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "sim/session/game_rules.hpp"

namespace packraid::testing {

/// Content whose default mission is a setup, with rules that do what the test tells them.
class RuledGame {
 public:
  using Act = std::function<void(session::GameControls&)>;

  explicit RuledGame(const std::string& setup);
  RuledGame(const RuledGame&) = delete;
  RuledGame& operator=(const RuledGame&) = delete;

  /// It must not be played with once this is gone.
  const std::shared_ptr<content::GameLibrary>& library() const { return library_; }
  void in_next_tick(Act act) { once_.push_back(std::move(act)); }

  Act in_each_tick;
  std::vector<session::event::ButtonChanged> button_changes;

 private:
  class Rules;
  class Factory;

  std::vector<Act> once_;
  std::shared_ptr<content::GameLibrary> library_;
};

}  // namespace packraid::testing
