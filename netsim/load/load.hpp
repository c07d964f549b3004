#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"

// Load for a running server, made with the public client library, on one thread for each server.
namespace packraid::netsim {

class Histogram;

/// The server to load, and who hears how it goes.
struct LoadTarget {
  std::string address;
  client::ChannelSettings channel;
  /// Gets a line about once a second. The timed part lies between "measuring…" and "measured…".
  std::function<void(const std::string&)> progress;

  std::shared_ptr<client::Channel> connect() const { return client::connect(address, channel); }
  LoadTarget at(std::string other_address) const { return {std::move(other_address), channel, progress}; }
};

struct Figure {
  std::string key;  ///< With its unit, as in JSON.
  double value = 0;
};

struct LoadReport {
  std::vector<Figure> figures;
  std::vector<std::string> problems;  ///< Why the load was not delivered.
  std::string lane;                   ///< Of a load that plays sessions.

  bool valid() const { return problems.empty(); }
  void add(std::string key, double value) { figures.push_back({std::move(key), value}); }
  /// As PREFIXp50_ms, PREFIXp95_ms, PREFIXp99_ms and PREFIXmax_ms.
  void add_percentiles(const std::string& prefix, const Histogram& spans);
  /// Adds a rate, and a problem if it is under `min_delivered` of what was `wanted`.
  void add_rate(const std::string& key, double value, double wanted);
};

constexpr double min_delivered = 0.95;

/// `amount` for each of `units`, or 0 if there are none.
inline double per(double amount, double units) { return units > 0 ? amount / units : 0; }

/// Raises the process's limit on open files to fit, or fails with TOO_MANY_CONNECTIONS.
Status make_room_for_connections(int count);

/// Says when the next line of progress is due.
class ProgressTimer {
 public:
  explicit ProgressTimer(Micros now) : last_(now) {}

  bool due(Micros now) {
    if (now - last_ < std::chrono::seconds(1)) return false;
    last_ = now;
    return true;
  }

 private:
  Micros last_;
};

}  // namespace packraid::netsim
