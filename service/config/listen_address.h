// A TCP or unix address on which the server listens, as given in --listen and
// the like.

#ifndef ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_
#define ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_

#include <sys/socket.h>

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace isokex {

// A host name is resolved here, once and to one address (IPv4 first). Given the
// name, gRPC would bind whichever of its addresses are free, so two servers
// could both start on "localhost:50051".
class ListenAddress {
 public:
  // Takes "HOST:PORT", "[IPV6]:PORT", ":PORT" for every address, or
  // "unix:PATH".
  static absl::StatusOr<ListenAddress> Parse(std::string_view text);

  bool is_unix() const { return address_.ss_family == AF_UNIX; }

  const sockaddr* socket_address() const {
    return reinterpret_cast<const sockaddr*>(&address_);
  }
  socklen_t socket_address_size() const { return size_; }

  // Returns the numeric address, in a form that Parse and gRPC read. The second
  // overload shows the port that the system chose for a port of 0.
  std::string ToString() const { return ToString(port_); }
  std::string ToString(int port) const;

  // Fails, with the cause, if the address cannot be bound. gRPC gives no cause,
  // and would take over a unix socket that another server is listening on.
  absl::Status CheckFree() const;

 private:
  ListenAddress() = default;
  static absl::StatusOr<ListenAddress> ParseUnix(std::string_view path);

  sockaddr_storage address_ = {};
  socklen_t size_ = 0;
  std::string host_;  // For a unix socket, this is its path.
  int port_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CONFIG_LISTEN_ADDRESS_H_
