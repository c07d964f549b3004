#include <gtest/gtest.h>
#include <openssl/rand.h>

#include <cstdlib>

#include "client/grpc/connect.hpp"

namespace packraid::client {
namespace {

bool openssl_works() {
  unsigned char byte = 0;
  return RAND_bytes(&byte, 1) == 1;
}

[[noreturn]] void connect_with_tls_and_exit() {
  // The first exit handler runs last, as a late thread of gRPC would.
  std::atexit([] { std::_Exit(openssl_works() ? 0 : 1); });
  connect("127.0.0.1:0", {.tls = TlsSettings()});
  if (!openssl_works()) std::_Exit(2);  // As the first call's handshake would use it.
  std::exit(3);
}

TEST(Channel, OpenSslStillWorksWhileAProgramThatUsedTlsExits) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, in which nothing has used OpenSSL.
  EXPECT_EXIT(connect_with_tls_and_exit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace packraid::client
