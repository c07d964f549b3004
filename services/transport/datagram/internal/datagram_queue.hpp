#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "services/transport/datagram/internal/udp_path.hpp"

namespace packraid::services {

/// Copies of datagrams, end to end. It keeps its memory, so one that is used again allocates nothing.
class DatagramList {
 public:
  void add(const Datagram& datagram) {
    entries_.push_back({datagram.path, bytes_.size(), datagram.bytes.size()});
    bytes_ += datagram.bytes;
  }
  void clear() {
    entries_.clear();
    bytes_.clear();
  }

  std::size_t size() const { return entries_.size(); }
  std::size_t total_bytes() const { return bytes_.size(); }
  Datagram operator[](std::size_t index) const {
    const Entry& entry = entries_[index];
    return {entry.path, {bytes_.data() + entry.start, entry.size}};
  }

 private:
  struct Entry {
    UdpPath path;
    std::size_t start;
    std::size_t size;
  };

  std::vector<Entry> entries_;
  std::string bytes_;
};

/// Hands datagrams from one thread to another. Thread-safe.
class DatagramQueue {
 public:
  DatagramQueue(std::size_t max_datagrams, std::size_t max_bytes)
      : max_datagrams_(max_datagrams), max_bytes_(max_bytes) {}

  /// False if it is full.
  bool push(const Datagram& datagram) {
    const std::lock_guard lock(mutex_);
    if (list_.size() >= max_datagrams_ || list_.total_bytes() + datagram.bytes.size() > max_bytes_)
      return false;
    list_.add(datagram);
    return true;
  }

  /// Replaces what `taken` holds, and goes on in its memory.
  void take_all(DatagramList& taken) {
    taken.clear();
    const std::lock_guard lock(mutex_);
    if (list_.size() > 0) std::swap(taken, list_);
  }

 private:
  const std::size_t max_datagrams_;
  const std::size_t max_bytes_;
  std::mutex mutex_;
  DatagramList list_;
};

/// Takes a queue's datagrams one at a time, for one thread.
class QueueReader {
 public:
  explicit QueueReader(DatagramQueue& queue) : queue_(queue) {}

  /// Good until the next call.
  std::optional<Datagram> next() {
    if (next_ == taken_.size()) {
      queue_.take_all(taken_);
      next_ = 0;
    }
    return next_ < taken_.size() ? std::optional(taken_[next_++]) : std::nullopt;
  }

 private:
  DatagramQueue& queue_;
  DatagramList taken_;
  std::size_t next_ = 0;
};

}  // namespace packraid::services
