// gRPC's API neither lists the TCP connections that it has accepted nor closes
// one, so they are found among the process's descriptors.

#ifndef ISOKEX_SERVICE_TRANSPORT_ACCEPTED_SOCKETS_H_
#define ISOKEX_SERVICE_TRANSPORT_ACCEPTED_SOCKETS_H_

#include <chrono>
#include <string>
#include <vector>

namespace isokex {

struct AcceptedSocket {
  int descriptor;
  std::string peer;  // It is spelled as by grpc::ServerContext::peer.
  std::chrono::milliseconds silent_for;
};

// Returns the connections that are established on this local port.
std::vector<AcceptedSocket> ListAcceptedSockets(int port);

// Ends the connection, if it is still open. To gRPC, the peer has hung up.
void HangUp(const AcceptedSocket& socket);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_ACCEPTED_SOCKETS_H_
