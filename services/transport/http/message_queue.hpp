#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sim/core/time.hpp"

namespace packraid::services {

/// Says when each message of one direction would arrive over a bad link. It does not hold the messages.
class LinkDelay {
 public:
  virtual ~LinkDelay() = default;

  virtual void push(std::size_t bytes, Micros now) = 0;
  /// Whether the oldest message has arrived. If so, it is forgotten.
  virtual bool pop(Micros now) = 0;
  /// Empty if nothing is under way.
  virtual std::optional<Micros> next_due() const = 0;
};

/// Both are null for a call whose messages are not delayed.
struct SimulatedLink {
  std::shared_ptr<LinkDelay> up;
  std::shared_ptr<LinkDelay> down;
};

/// The messages of one direction of a call, in order.
class MessageQueue {
 public:
  /// Without this, messages are due at once.
  void delay_by(std::shared_ptr<LinkDelay> link) { link_ = std::move(link); }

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
  std::shared_ptr<LinkDelay> link_;
  std::deque<std::string> messages_;
  std::size_t bytes_ = 0;
};

}  // namespace packraid::services
