// For LD_PRELOAD: accept4 finds no descriptor while the working folder has a file named "no-descriptors".
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

extern "C" int accept4(int fd, sockaddr* addr, socklen_t* addr_len, int flags) {
  if (access("no-descriptors", F_OK) == 0) {
    errno = EMFILE;
    return -1;
  }
  return reinterpret_cast<decltype(&accept4)>(dlsym(RTLD_NEXT, "accept4"))(fd, addr, addr_len, flags);
}
