#include "base/net/loopback.h"

#include <arpa/inet.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace isokex {
namespace {

bool HasLoopbackHost(std::string_view address) {
  constexpr int kLoopbackNetwork = 127;
  if (absl::ConsumePrefix(&address, "[")) {
    const std::string host(address.substr(0, address.find(']')));
    in6_addr ipv6 = {};
    return inet_pton(AF_INET6, host.c_str(), &ipv6) == 1 &&
           (IN6_IS_ADDR_LOOPBACK(&ipv6) ||
            (IN6_IS_ADDR_V4MAPPED(&ipv6) &&
             ipv6.s6_addr[12] == kLoopbackNetwork));
  }
  const std::string host(address.substr(0, address.rfind(':')));
  in_addr ipv4 = {};
  return absl::EqualsIgnoreCase(host, "localhost") ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 &&
          ntohl(ipv4.s_addr) >> 24 == kLoopbackNetwork);
}

}  // namespace

bool IsLoopback(std::string_view address) {
  if (address.starts_with("unix:")) return true;
  if (absl::ConsumePrefix(&address, "ipv4:") ||
      absl::ConsumePrefix(&address, "ipv6:")) {
    const std::vector<std::string_view> list = absl::StrSplit(address, ',');
    return std::ranges::all_of(list, HasLoopbackHost);
  }
  return HasLoopbackHost(absl::StripPrefix(address, "dns:///"));
}

}  // namespace isokex
