#include "netsim/link/packet.hpp"

#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace packraid::netsim {
namespace {

template <class Header>
std::optional<Header> header_at(std::string_view packet, std::size_t offset) {
  if (packet.size() < offset + sizeof(Header)) return std::nullopt;
  Header header;
  std::memcpy(&header, packet.data() + offset, sizeof header);
  return header;
}

template <class Header>
std::string bytes_of(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

/// RFC 1071, over an even number of bytes.
std::uint16_t checksum(std::string_view bytes) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 2) sum += *header_at<std::uint16_t>(bytes, at);
  while (sum > 0xFFFF) sum = (sum & 0xFFFFU) + (sum >> 16U);
  return ~sum;
}

struct Ports {
  std::uint16_t from;
  std::uint16_t to;
};

struct PseudoHeader {
  std::uint32_t from;
  std::uint32_t to;
  std::uint16_t protocol;
  std::uint16_t length;
};

}  // namespace

std::optional<PacketHeader> read_header(std::string_view packet) {
  const std::optional<iphdr> ip = header_at<iphdr>(packet, 0);
  if (!ip || ip->version != 4) return std::nullopt;
  PacketHeader header{.flow = {ntohl(ip->saddr), ntohl(ip->daddr), ip->protocol}};
  if ((ntohs(ip->frag_off) & IP_OFFMASK) != 0) return header;  // Only the first fragment has ports.

  const std::size_t body = ip->ihl * std::size_t{4};
  if (ip->protocol == IPPROTO_ICMP) {
    // Stand-ins for ports, which make a ping and its answer the two directions of one conversation.
    (header_at<std::uint8_t>(packet, body) == ICMP_ECHO ? header.flow.from_port : header.flow.to_port) = 1;
  } else if (const std::optional<Ports> ports = header_at<Ports>(packet, body)) {
    header.flow.from_port = ntohs(ports->from);
    header.flow.to_port = ntohs(ports->to);
  }
  if (const std::optional<tcphdr> tcp = header_at<tcphdr>(packet, body); tcp && ip->protocol == IPPROTO_TCP) {
    header.opens_connection = tcp->syn != 0 && tcp->ack == 0;
    header.is_reset = tcp->rst != 0;
    if (tcp->ack != 0) header.acknowledges = ntohl(tcp->ack_seq);
  }
  return header;
}

void swap_addresses(std::string& packet) {
  char* source = packet.data() + offsetof(iphdr, saddr);
  std::swap_ranges(source, source + sizeof(iphdr::saddr), packet.data() + offsetof(iphdr, daddr));
}

void set_udp_ports(std::string& packet, const Flow& flow) {
  const std::size_t body = header_at<iphdr>(packet, 0)->ihl * std::size_t{4};
  std::optional<udphdr> udp = header_at<udphdr>(packet, body);
  if (!udp) return;
  udp->source = htons(flow.from_port);
  udp->dest = htons(flow.to_port);
  udp->check = 0;  // Over IPv4 that means "none".
  packet.replace(body, sizeof(udphdr), bytes_of(*udp));
}

std::string reset_for(const Flow& flow, std::uint32_t expected_sequence) {
  iphdr ip{};
  ip.version = 4;
  ip.ihl = sizeof ip / 4;
  ip.tot_len = htons(sizeof(iphdr) + sizeof(tcphdr));
  ip.ttl = IPDEFTTL;
  ip.protocol = IPPROTO_TCP;
  ip.saddr = htonl(flow.far);
  ip.daddr = htonl(flow.near);
  ip.check = checksum(bytes_of(ip));

  tcphdr tcp{};
  tcp.source = htons(flow.to_port);
  tcp.dest = htons(flow.from_port);
  tcp.seq = htonl(expected_sequence);
  tcp.doff = sizeof tcp / 4;
  tcp.rst = 1;
  tcp.check = checksum(bytes_of(PseudoHeader{ip.saddr, ip.daddr, htons(IPPROTO_TCP), htons(sizeof tcp)}) +
                       bytes_of(tcp));
  return bytes_of(ip) + bytes_of(tcp);
}

}  // namespace packraid::netsim
