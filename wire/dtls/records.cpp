#include "wire/dtls/records.hpp"

#include <openssl/ssl.h>

namespace packraid::wire {
namespace {

struct RecordHeader {
  unsigned type;
  unsigned version;
  unsigned epoch;
  std::size_t record_bytes;  ///< With the header.
};

unsigned byte_at(std::string_view bytes, std::size_t at) { return static_cast<unsigned char>(bytes[at]); }

unsigned two_bytes_at(std::string_view bytes, std::size_t at) {
  return byte_at(bytes, at) << 8U | byte_at(bytes, at + 1);
}

/// Empty unless the whole record is there.
std::optional<RecordHeader> first_record(std::string_view bytes) {
  if (bytes.size() < DTLS1_RT_HEADER_LENGTH || byte_at(bytes, 1) != DTLS1_VERSION_MAJOR) return std::nullopt;
  const RecordHeader header{byte_at(bytes, 0), two_bytes_at(bytes, 1), two_bytes_at(bytes, 3),
                            DTLS1_RT_HEADER_LENGTH + two_bytes_at(bytes, 11)};
  if (header.record_bytes > bytes.size()) return std::nullopt;
  return header;
}

/// OpenSSL drops a record with a wrong tag, but one too short to have a tag ends the connection.
bool is_encrypted(const RecordHeader& header) {
  return header.version == DTLS1_2_VERSION && header.epoch == 1 && header.record_bytes > dtls_overhead_bytes;
}

}  // namespace

bool is_data_record(std::string_view datagram) {
  const std::optional<RecordHeader> header = first_record(datagram);
  return header && header->type == SSL3_RT_APPLICATION_DATA && is_encrypted(*header) &&
         header->record_bytes == datagram.size() && datagram.size() <= max_dtls_datagram_bytes;
}

std::optional<std::string_view> client_hello_random(std::string_view datagram) {
  constexpr std::size_t fragment_offset_at = DTLS1_RT_HEADER_LENGTH + 6;
  constexpr std::size_t random_at = DTLS1_RT_HEADER_LENGTH + DTLS1_HM_HEADER_LENGTH + 2;
  const std::optional<RecordHeader> header = first_record(datagram);
  if (!header || header->type != SSL3_RT_HANDSHAKE || header->epoch != 0 ||
      header->record_bytes < random_at + SSL3_RANDOM_SIZE ||
      byte_at(datagram, DTLS1_RT_HEADER_LENGTH) != SSL3_MT_CLIENT_HELLO ||
      datagram.substr(fragment_offset_at, 3) != std::string_view("\0\0\0", 3))
    return std::nullopt;
  return datagram.substr(random_at, SSL3_RANDOM_SIZE);
}

std::optional<int> encrypted_handshake_records(std::string_view datagram) {
  int encrypted = 0;
  do {
    const std::optional<RecordHeader> header = first_record(datagram);
    if (!header || header->type < SSL3_RT_CHANGE_CIPHER_SPEC || header->type > SSL3_RT_HANDSHAKE ||
        (header->epoch != 0 && !is_encrypted(*header)))
      return std::nullopt;
    encrypted += static_cast<int>(header->epoch);
    datagram.remove_prefix(header->record_bytes);
  } while (!datagram.empty());
  return encrypted;
}

}  // namespace packraid::wire
