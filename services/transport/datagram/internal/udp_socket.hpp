#pragma once

#include <memory>
#include <span>
#include <string>

#include "services/transport/datagram/internal/datagram_queue.hpp"
#include "sim/core/result.hpp"

namespace packraid::services {

/// A bound UDP socket that reads and writes many datagrams in one system call, and never blocks. Thread-safe.
class UdpSocket {
 public:
  static constexpr std::size_t batch_size = 64;

  /// Reads for one thread at a time, into memory of its own.
  class Reader {
   public:
    Reader();
    ~Reader();

    /// Up to `batch_size`, good until the next call. One that is too long is given as empty.
    std::span<const Datagram> read(const UdpSocket& socket);

   private:
    struct Buffers;
    const std::unique_ptr<Buffers> buffers_;
  };

  /// HOST:PORT. Either wildcard stands for both, and a name for the first of its addresses that can be bound.
  static Result<std::unique_ptr<UdpSocket>> bind(const std::string& address, int buffer_bytes);
  UdpSocket(int descriptor, bool is_ipv6, bool is_wildcard)
      : descriptor_(descriptor), is_ipv6_(is_ipv6), is_wildcard_(is_wildcard) {}
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  /// IP:PORT.
  std::string address() const;
  /// How many of the first ones are done with. The system has no room for the rest.
  std::size_t send(const DatagramList& datagrams) const;
  /// How many datagrams the system is sure to hold until they are read.
  std::size_t receive_capacity() const;
  /// How many it has dropped so far.
  std::uint32_t overflow_count() const;

 private:
  const int descriptor_;
  const bool is_ipv6_;
  const bool is_wildcard_;
};

}  // namespace packraid::services
