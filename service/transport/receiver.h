// A completion queue, its thread, and the calls that it has received.
//
// Receivers read the sockets themselves, and each handles what it has read
// before it reads again. So a flood waits in the kernel's buffers and
// in the clients, and not as calls in memory. Anything on gRPC's callback API,
// its own health service included, would add threads that read ahead.

#ifndef ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
#define ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_

#include <atomic>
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
  explicit Receiver(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  grpc::ServerCompletionQueue* queue() { return queue_.get(); }

  void Start();
  // For a server that has started with this queue. The routes must last until
  // Stop.
  void Serve(const std::vector<Route>& routes);
  // Once its servers have shut down. Waits for the last calls.
  void Stop();

  // While it is set, replies are sent by this thread, a little later. If two
  // threads meet on a connection, gRPC reads on from it in its own pool.
  void SetOverloaded(bool overloaded) { overloaded_ = overloaded; }

  // Ends the calls whose replies have waited for kReplyTimeout. To be called a
  // few times a second.
  void Sweep();
  // The calls that came lately, and whose requests are still on the way.
  size_t RecentReads() const { return recent_reads_; }
  // Refuses the calls whose requests are still on the way, except for the
  // oldest few and those that have only just begun.
  void RefuseUnreadRequests();

 private:
  friend class Rpc;

  void Await(const Route& route);
  void BeginReading(Rpc& rpc);
  // False if the call has been refused meanwhile.
  bool EndReading(Rpc& rpc);
  bool EndReadingLocked(Rpc& rpc);
  void Forget(Rpc& rpc);

  // False if the caller is to send the reply itself.
  bool TakeReply(Rpc& rpc);

  void Receive();
  // Returns whether more may be handed over.
  bool SendReplies();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::thread thread_;
  std::atomic<bool> overloaded_ = false;
  std::atomic<size_t> recent_reads_ = 0;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable emptied_;
  absl::flat_hash_set<Rpc*> rpcs_;  // Those that are awaited, too.
  absl::flat_hash_map<Rpc*, Clock::time_point> reading_;  // And since when.
  Clock::time_point recent_since_;
  bool takes_replies_ = false;
  std::vector<Rpc*> replies_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
