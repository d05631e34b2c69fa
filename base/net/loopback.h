// Decides whether an address stays within this machine, for the server that
// listens on it and for the client that calls it.

#ifndef ISOKEX_BASE_NET_LOOPBACK_H_
#define ISOKEX_BASE_NET_LOOPBACK_H_

#include <string_view>

namespace isokex {

// Takes HOST:PORT or one of gRPC's targets, such as "unix:PATH" or
// "ipv4:A:PORT,B:PORT". It resolves nothing, so "localhost" is the only name
// that counts.
bool IsLoopback(std::string_view address);

}  // namespace isokex

#endif  // ISOKEX_BASE_NET_LOOPBACK_H_
