#include "bench/allocations.hpp"

#include <cerrno>
#include <cstddef>

namespace {

thread_local std::int64_t allocation_count = 0;

}  // namespace

std::int64_t packraid::bench::allocations() { return allocation_count; }

extern "C" {

#ifdef PACKRAID_SANITIZE

// AddressSanitizer has its own allocator, which calls this.
void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) { ++allocation_count; }

#else

// A program's own allocator takes the place of glibc's, in every library. This one counts and passes on.
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t nmemb, std::size_t size);
void* __libc_realloc(void* ptr, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++allocation_count;
  return __libc_malloc(size);
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_calloc(nmemb, size);
}

void* realloc(void* ptr, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
  *memptr = aligned_alloc(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}

#endif
}
