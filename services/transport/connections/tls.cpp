#include "services/transport/connections/tls.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <ctime>
#include <memory>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_pem_bytes = std::size_t{1} << 20U;

/// The first object of its kind in `pem`, or null. It never asks for a passphrase.
template <class Object>
auto first_in(const std::string& pem, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
              void (*release)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  return std::unique_ptr<Object, decltype(release)>(read(text.get(), nullptr, no_passphrase, nullptr),
                                                    release);
}

/// Why OpenSSL would not serve with this chain, as for a damaged link or a key that is too short; else null.
const char* fault_in_chain(const std::string& chain) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()),
                                                                  SSL_CTX_free);
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(
      BIO_new_mem_buf(chain.data(), static_cast<int>(chain.size())), BIO_free);
  ERR_clear_error();
  for (bool first = true;; first = false) {
    const std::unique_ptr<X509, decltype(&X509_free)> link(
        PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free);
    if (!link)
      return ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE ? nullptr : "it is damaged";
    const bool taken = first ? SSL_CTX_use_certificate(context.get(), link.get()) == 1
                             : SSL_CTX_add1_chain_cert(context.get(), link.get()) == 1;
    if (!taken) return "a key or signature in it is too weak, or of an unknown kind";
  }
}

}  // namespace

Result<std::string> read_certificates(const std::filesystem::path& file) {
  std::string pem = TRY(content::read_file(file, max_pem_bytes));
  if (first_in(pem, PEM_read_bio_X509, X509_free)) return pem;
  return fail("BAD_TLS", "{} holds no PEM certificate", in_quotes(file.string()));
}

Result<TlsIdentity> read_tls_identity(const std::filesystem::path& chain, const std::filesystem::path& key) {
  TlsIdentity identity;
  identity.chain = TRY(read_certificates(chain));
  identity.key = TRY(content::read_file(key, max_pem_bytes));
  const auto certificate = first_in(identity.chain, PEM_read_bio_X509, X509_free);
  const auto secret = first_in(identity.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!secret) {
    return fail("BAD_TLS", "{} holds no PEM private key that is free of a passphrase",
                in_quotes(key.string()));
  }
  if (X509_check_private_key(certificate.get(), secret.get()) != 1) {
    return fail("BAD_TLS", "{} is not the key of the first certificate in {}", in_quotes(key.string()),
                in_quotes(chain.string()));
  }
  if (const char* fault = fault_in_chain(identity.chain))
    return fail("BAD_TLS", "{} cannot be served: {}", in_quotes(chain.string()), fault);
  std::tm end{};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &end);
  identity.expires_at = std::chrono::sys_seconds(std::chrono::seconds(timegm(&end)));
  return identity;
}

}  // namespace packraid::services
