// Divides --max_connections among callers who have certificates or tokens. One
// may hold them all, but gives one up for each that another needs within its
// share.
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

// It is thread-safe.
class ConnectionShares {
 public:
  explicit ConnectionShares(size_t limit) : limit_(limit) {}

  // Call this with the connections' local port, once it is bound.
  void SetPort(int port);
  // Records whose connection this is, once a call has shown it. A stranger's
  // call takes no connection from a caller, who may share it through a proxy.
  void Note(std::string peer, const Share& share);
  // Call this at the end of a connection's handshake, and close the connection
  // if this returns false. A stranger has no share.
  bool MakeRoomFor(const std::optional<Share>& share);
  // This does the same for a connection whose owner only a token will show.
  bool MakeRoomForUnknown();

 private:
  // Counts a new connection. If there are too many now, it returns them all.
  // The mutex must be held.
  std::vector<AcceptedSocket> AddAndListIfFull();
  // Returns the connection to end in favour of `share`, or null. The mutex must
  // be held.
  const AcceptedSocket* ChooseToEnd(const std::vector<AcceptedSocket>& open,
                                    const Share& share) const;

  const size_t limit_;

  std::mutex mutex_;  // It guards all that follows.
  int port_ = 0;
  std::unordered_map<std::string, Share> owners_;  // The key is the peer.
  // gRPC tells of no connection's end, so they are counted afresh whenever this
  // passes the limit.
  size_t open_at_most_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_CONNECTION_SHARES_H_
