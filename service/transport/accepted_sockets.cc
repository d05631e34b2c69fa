#include "service/transport/accepted_sockets.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

union InternetAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

// -1 for a descriptor that is no internet socket.
int LocalPortOf(int descriptor) {
  InternetAddress address = {};
  socklen_t size = sizeof(address);
  if (getsockname(descriptor, &address.any, &size) != 0) return -1;
  if (address.any.sa_family == AF_INET) return ntohs(address.v4.sin_port);
  return address.any.sa_family == AF_INET6 ? ntohs(address.v6.sin6_port) : -1;
}

std::string PeerOf(int descriptor) {
  InternetAddress address = {};
  socklen_t size = sizeof(address);
  if (getpeername(descriptor, &address.any, &size) != 0) return "";
  char host[INET6_ADDRSTRLEN] = {};
  if (address.any.sa_family == AF_INET) {
    inet_ntop(AF_INET, &address.v4.sin_addr, host, sizeof(host));
    return absl::StrCat("ipv4:", host, ":", ntohs(address.v4.sin_port));
  }
  const in6_addr& ip = address.v6.sin6_addr;
  const int port = ntohs(address.v6.sin6_port);
  if (IN6_IS_ADDR_V4MAPPED(&ip)) {
    inet_ntop(AF_INET, &ip.s6_addr[12], host, sizeof(host));
    return absl::StrCat("ipv4:", host, ":", port);
  }
  inet_ntop(AF_INET6, &ip, host, sizeof(host));
  return absl::StrCat("ipv6:%5B", host, "%5D:", port);
}

}  // namespace

std::vector<AcceptedSocket> ListAcceptedSockets(int port) {
  std::vector<AcceptedSocket> sockets;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end;
       entry != end; entry.increment(error)) {
    int descriptor = -1;
    tcp_info state = {};
    socklen_t size = sizeof(state);
    if (absl::SimpleAtoi(entry->path().filename().native(), &descriptor) &&
        LocalPortOf(descriptor) == port &&
        getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &state, &size) == 0 &&
        state.tcpi_state == TCP_ESTABLISHED) {
      sockets.push_back({descriptor, PeerOf(descriptor),
                         std::chrono::milliseconds(state.tcpi_last_data_recv)});
    }
  }
  return sockets;
}

void HangUp(const AcceptedSocket& socket) {
  // gRPC may close the descriptor at any moment, and its number be used again.
  // A copy stays the socket that is checked.
  const int copy = fcntl(socket.descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return;
  if (PeerOf(copy) == socket.peer) shutdown(copy, SHUT_RDWR);
  close(copy);
}

}  // namespace isokex
