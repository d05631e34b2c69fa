// KeyExchangeService: it turns each RPC into a Call.

#ifndef ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_
#define ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_

#include <atomic>
#include <cstddef>
#include <deque>

#include "service/call/call.h"
#include "service/config/allowed_clients.h"
#include "service/transport/receiver.h"
#include "service/transport/rpc.h"

namespace isokex {

class KeyExchangeService : public RawService {
 public:
  KeyExchangeService(const CallServices& services,
                     const AllowedClients& allowed,
                     const std::deque<Receiver>& receivers);

  // Whether a request has arrived whose reply has not yet left.
  bool HasOpenCalls() const { return open_calls_ > 0; }

 private:
  class CallRpc;

  size_t UnreadCalls() const;

  const CallServices& services_;
  const AllowedClients& allowed_;
  const std::deque<Receiver>& receivers_;
  std::atomic<int> open_calls_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_
