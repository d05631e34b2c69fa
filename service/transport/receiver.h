// A completion queue, its thread, and the calls that it has received.
//
// Receivers are the only threads that read sockets, and each handles what it
// has read before it reads again. So a flood waits in the kernel's buffers and
// in the clients, and not as calls in memory. Anything on gRPC's callback API,
// its own health service included, would add threads that read ahead.

#ifndef ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
#define ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "service/transport/rpc.h"

namespace isokex {

// How long a client may take to read a reply, which holds memory until then.
inline constexpr std::chrono::seconds kReplyTimeout(10);
// The requests that a Receiver goes on reading when memory is short.
inline constexpr size_t kRequestsReadWhenShort = 4;

class Receiver {
 public:
  // gRPC lets every waiting thread read every server's sockets. The probe's
  // Receiver cannot handle the main server's calls, so it only looks in.
  enum class Pace { kWaits, kLooksIn };

  explicit Receiver(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  // Once the server has started. The routes must last until Stop.
  void Start(const std::vector<Route>& routes, Pace pace);
  // Once the server has shut down. Waits for the last calls.
  void Stop();

  // Ends the calls whose replies have waited for kReplyTimeout.
  void CancelUnreadReplies();
  // Refuses the calls whose requests are still on the way, except for the
  // oldest few and those that have only just begun.
  void RefuseUnreadRequests();

 private:
  friend class Rpc;

  grpc::ServerCompletionQueue* queue() { return queue_.get(); }
  void Await(const Route& route);
  void BeginReading(Rpc& rpc);
  // False if the call has been refused meanwhile.
  bool EndReading(Rpc& rpc);
  void Forget(Rpc& rpc);

  void Receive(Pace pace);

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::thread thread_;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable emptied_;
  absl::flat_hash_set<Rpc*> rpcs_;  // Those that are awaited, too.
  absl::flat_hash_map<Rpc*, Clock::time_point> reading_;  // And since when.
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
