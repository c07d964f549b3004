#include "netsim/link/private_network.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
// The kernel's header must follow the C library's.
#include <linux/if_tun.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

constexpr std::string_view device_name = "netsim0";

Error refused(std::string_view what) {
  return fail("PACKET_LINK_UNAVAILABLE", "the packet link cannot {}: {}", what, std::strerror(errno));
}

Status write_setting(const char* path, std::string_view text) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  if (!file || write(file.get(), text.data(), text.size()) < 0) return refused(fmt::format("write {}", path));
  return {};
}

Status unshare_network() {
  if (unshare(CLONE_NEWNET) == 0) return {};
  // Each id maps to itself, so that programs run here are still the same user.
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return refused("make a network namespace");
  TRY(write_setting("/proc/self/setgroups", "deny"));
  TRY(write_setting("/proc/self/uid_map", user));
  return write_setting("/proc/self/gid_map", group);
}

ifreq request_for(std::string_view device) {
  ifreq request{};
  device.copy(request.ifr_name, IFNAMSIZ - 1);
  return request;
}

Status set_address(const Descriptor& control, unsigned long which, const char* address) {
  sockaddr_in value{.sin_family = AF_INET};
  inet_pton(AF_INET, address, &value.sin_addr);
  ifreq request = request_for(device_name);
  std::memcpy(&request.ifr_addr, &value, sizeof value);
  if (ioctl(control.get(), which, &request) != 0) return refused("give its device an address");
  return {};
}

Status bring_up(const Descriptor& control, std::string_view device) {
  ifreq request = request_for(device);
  request.ifr_flags = IFF_UP | IFF_RUNNING;
  if (ioctl(control.get(), SIOCSIFFLAGS, &request) != 0) return refused(fmt::format("bring up {}", device));
  return {};
}

}  // namespace

std::string far_address(int peer) { return fmt::format("10.77.0.{}", first_far_host + peer); }

Result<Descriptor> enter_private_network() {
  TRY(unshare_network());
  Descriptor tun(open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!tun) return refused("open /dev/net/tun");
  ifreq request = request_for(device_name);
  request.ifr_flags = IFF_TUN | IFF_NO_PI;
  if (ioctl(tun.get(), TUNSETIFF, &request) != 0) return refused("make a TUN device");

  const Descriptor control(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  TRY(set_address(control, SIOCSIFADDR, near_address));
  TRY(set_address(control, SIOCSIFNETMASK, "255.255.255.0"));
  TRY(bring_up(control, "lo"));
  TRY(bring_up(control, device_name));
  return tun;
}

bool in_private_network() {
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0) return false;
  bool has_device = false;
  bool has_other = false;
  for (const ifaddrs* one = all; one != nullptr; one = one->ifa_next) {
    if ((one->ifa_flags & IFF_UP) == 0 || (one->ifa_flags & IFF_LOOPBACK) != 0) continue;
    (one->ifa_name == device_name ? has_device : has_other) = true;
  }
  freeifaddrs(all);
  return has_device && !has_other;
}

}  // namespace packraid::netsim
