#include "services/transport/datagram/internal/server_identity.hpp"

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "sim/core/fail.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

bool add_extension(X509& certificate, int id, const char* value) {
  const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, id, value), X509_EXTENSION_free);
  return extension && X509_add_ext(&certificate, extension.get(), -1) == 1;
}

/// It is pinned, so its dates add nothing. They are as wide as can be, for clients whose clocks are wrong.
bool self_sign(X509& certificate, EVP_PKEY& key) {
  X509_NAME* name = X509_get_subject_name(&certificate);
  const auto* common_name = reinterpret_cast<const unsigned char*>("packraid");
  return X509_set_version(&certificate, X509_VERSION_3) == 1 &&
         ASN1_INTEGER_set(X509_get_serialNumber(&certificate), 1) == 1 &&
         ASN1_TIME_set_string_X509(X509_getm_notBefore(&certificate), "19700101000000Z") == 1 &&
         ASN1_TIME_set_string_X509(X509_getm_notAfter(&certificate), "99991231235959Z") == 1 &&
         X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, common_name, -1, -1, 0) == 1 &&
         X509_set_issuer_name(&certificate, name) == 1 && X509_set_pubkey(&certificate, &key) == 1 &&
         add_extension(certificate, NID_subject_alt_name, "DNS:packraid") &&
         X509_sign(&certificate, &key, EVP_sha256()) > 0;
}

std::string pem_of(const X509& certificate) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new(BIO_s_mem()), BIO_free);
  if (!text || PEM_write_bio_X509(text.get(), &certificate) != 1) return {};
  char* start = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(text.get(), &start));
  return {start, size};
}

}  // namespace

Result<ServerIdentity> new_server_identity() {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), X509_free);
  if (key && certificate && self_sign(*certificate, *key)) {
    ServerIdentity identity{wire::dtls_server_context(*certificate, *key), pem_of(*certificate)};
    if (identity.context && !identity.certificate.empty()) return identity;
  }
  return fail("BAD_TLS",
              "the datagram lane needs DTLS 1.2 with P-256 and AES-GCM, which OpenSSL here refuses");
}

std::string secure_random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  wire::fill_with_system_random(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

}  // namespace packraid::services
