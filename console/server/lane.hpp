#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "netsim/link/stall_queue.hpp"

namespace packraid::console {

/// The messages of one direction of a call, in order, each held for as long as a simulated link would.
class Lane {
 public:
  /// Without this, messages are due at once. `path` must outlive the lane.
  void impair(netsim::Path& path, netsim::Direction direction) { link_.emplace(path, direction); }

  void push(std::string message, Micros now) {
    if (link_) link_->push(message.size(), now);
    bytes_ += message.size();
    messages_.push_back(std::move(message));
  }

  /// The oldest message, if it is due.
  std::optional<std::string> pop(Micros now) {
    if (messages_.empty() || (link_ && !link_->pop(now))) return std::nullopt;
    std::string message = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= message.size();
    return message;
  }

  /// When the link lets go of the next message, if it holds any.
  std::optional<Micros> next_due() const { return link_ ? link_->next_due() : std::nullopt; }
  std::size_t size() const { return messages_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::optional<netsim::StallQueue> link_;
  std::deque<std::string> messages_;
  std::size_t bytes_ = 0;
};

}  // namespace packraid::console
