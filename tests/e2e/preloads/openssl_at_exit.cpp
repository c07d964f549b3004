// For LD_PRELOAD: uses OpenSSL after the exit handlers have run, as a late thread of gRPC would.
#include <openssl/rand.h>

#include <cstdio>

namespace {

[[gnu::destructor]] void report_whether_openssl_works() {
  unsigned char byte = 0;
  std::fputs(RAND_bytes(&byte, 1) == 1 ? "OpenSSL works at exit\n" : "OpenSSL is gone at exit\n", stderr);
}

}  // namespace
