// Divides --max_connections among callers who have certificates. One may hold
// them all, but gives one up for each that another needs within its share.
//
// A newcomer is known only after its handshake. So gRPC accepts a few
// connections beyond the limit, and each handshake ends by asking for room.

#ifndef ISOKEX_SERVICE_TRANSPORT_CONNECTION_SHARES_H_
#define ISOKEX_SERVICE_TRANSPORT_CONNECTION_SHARES_H_

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "service/scheduler/share.h"
#include "service/transport/accepted_sockets.h"

namespace isokex {

// Thread-safe.
class ConnectionShares {
 public:
  explicit ConnectionShares(size_t limit) : limit_(limit) {}

  // The local port of the connections, once it is bound.
  void SetPort(int port);
  // A call has shown whose connection this is.
  void Note(std::string peer, const Share& share);
  // For a connection at the end of its handshake, which must be closed if this
  // returns false. A stranger has no share.
  bool MakeRoomFor(const std::optional<Share>& share);

 private:
  // The connection to end in favour of `share`, or null. Needs mutex_.
  const AcceptedSocket* ChooseToEnd(const std::vector<AcceptedSocket>& open,
                                    const Share& share) const;

  const size_t limit_;

  std::mutex mutex_;  // Guards all that follows.
  int port_ = 0;
  std::unordered_map<std::string, Share> owners_;  // By peer.
  // gRPC tells of no connection's end, so they are counted afresh whenever this
  // passes the limit.
  size_t open_at_most_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_CONNECTION_SHARES_H_
