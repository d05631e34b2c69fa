// One socket address to listen on.

#ifndef ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_
#define ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_

#include <sys/socket.h>

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace isokex {

// A host name is resolved here, once and to one address (IPv4 first). gRPC
// would bind whichever of its addresses are free, and so could share a port.
class ListenAddress {
 public:
  // "HOST:PORT", "[IPV6]:PORT", ":PORT" for 0.0.0.0, or "unix:PATH".
  static absl::StatusOr<ListenAddress> Parse(std::string_view text);

  bool is_unix() const { return address_.ss_family == AF_UNIX; }
  // Whether only this machine can reach it.
  bool is_local() const;

  const sockaddr* socket_address() const {
    return reinterpret_cast<const sockaddr*>(&address_);
  }
  socklen_t socket_address_size() const { return size_; }

  // In numbers, as Parse and gRPC read it. The second form is for a port of 0
  // once the system has chosen one.
  std::string ToString() const { return ToString(port_); }
  std::string ToString(int port) const;

  // Says why it cannot be bound. gRPC gives no cause, and takes over a unix
  // socket that another server is listening on.
  absl::Status CheckFree() const;

 private:
  ListenAddress() = default;
  static absl::StatusOr<ListenAddress> ParseUnix(std::string_view path);

  sockaddr_storage address_ = {};
  socklen_t size_ = 0;
  std::string host_;  // Or the path.
  int port_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_
