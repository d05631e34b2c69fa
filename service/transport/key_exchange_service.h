// Serves the contract's methods: it finds out who is calling, and hands each
// request to a Call, which knows nothing of gRPC.

#ifndef ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_
#define ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_

#include <atomic>
#include <memory>

#include "service/call/call.h"
#include "service/transport/connection_shares.h"
#include "service/transport/rpc.h"

namespace isokex {

// It is thread-safe. Both arguments must outlive it.
class KeyExchangeService {
 public:
  // `connections` is null unless callers share them.
  KeyExchangeService(const CallServices& services,
                     ConnectionShares* connections)
      : services_(services), connections_(connections) {}

  // Returns null if the call is to no method of the contract.
  std::unique_ptr<Rpc::Responder> Route(Rpc& rpc);

  // Returns whether a request has arrived whose reply has not yet left.
  bool HasOpenCalls() const { return open_calls_ > 0; }

 private:
  class CallResponder;

  const CallServices& services_;
  ConnectionShares* const connections_;
  std::atomic<int> open_calls_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_KEY_EXCHANGE_SERVICE_H_
