#pragma once

#include <poll.h>

#include <memory>
#include <string>
#include <vector>

#include "client/grpc/connect.hpp"
#include "client/grpc/grpc_target.hpp"

namespace packraid::client {

/// One channel's datagram lanes, over DTLS. It must outlive them.
class DtlsSockets {
 public:
  /// `counts` may be null.
  explicit DtlsSockets(std::shared_ptr<DatagramBytes> counts) : counts_(std::move(counts)) {}
  DtlsSockets(const DtlsSockets&) = delete;
  DtlsSockets& operator=(const DtlsSockets&) = delete;

  /// The stream was `dialled` by one address, and `reached` an IP address. Null if the offer is unusable.
  std::unique_ptr<DatagramSocket> open(const v1::DatagramOffer& offer, const GrpcTarget& dialled,
                                       const GrpcTarget& reached);
  bool empty() const { return sockets_.empty(); }
  /// Whether one of them has work for its `receive`, within the timeout. Each says so once, until that is
  /// called.
  bool wait(Millis timeout);

 private:
  class Socket;

  const std::shared_ptr<DatagramBytes> counts_;
  std::vector<Socket*> sockets_;
  std::vector<pollfd> polled_;
};

}  // namespace packraid::client
