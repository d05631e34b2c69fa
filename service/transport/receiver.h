// A Receiver is a thread that takes calls from a gRPC completion queue and sees
// them through.
//
// gRPC reads the sockets on this thread, and only when the queue is empty. So a
// flood waits in the kernel's buffers and in the clients, and not as calls in
// memory. docs/architecture.md ("The transport") says what that depends on.
//
// It computes a cheap call itself, once it has looked at its queue and at the
// sockets and found nothing else to do.

#ifndef ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
#define ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "service/scheduler/computing_thread.h"
#include "service/scheduler/scheduler.h"
#include "service/transport/memory_guard.h"
#include "service/transport/rpc.h"

namespace isokex {

class Receiver {
 public:
  // All arguments must outlive the Receiver.
  Receiver(grpc::ServerCompletionQueue& queue, const MemoryGuard& memory,
           Scheduler& scheduler)
      : queue_(queue), memory_(memory), stand_in_(scheduler) {}
  // Waits for the last calls. The servers must have shut down.
  ~Receiver();

  // Starts the thread. The sources must outlive the Receiver, and their servers
  // must have started with its queue.
  absl::Status Start(const std::vector<Rpc::Source*>& sources);

  // Returns once it has taken every call that gRPC had read by now, or at the
  // deadline. Call it once, from another thread.
  void CatchUp(absl::Time deadline);

 private:
  void Run();
  // Handles an event, or computes the stand-in's job if there is none.
  void TakeNextEvent();
  void AwaitCall(Rpc::Source& source);
  // Returns false if no event has come by the deadline.
  bool DispatchNext(gpr_timespec deadline);
  void RefuseSlowRequests(Clock::time_point now);
  void CancelUnreadReplies(Clock::time_point now);
  void DetectFlood();
  bool IsUnderPressure();
  // This is the only private function that other threads call.
  bool DeferReply(Rpc& rpc, const absl::Status& status);
  void SendDeferredReplies();

  grpc::ServerCompletionQueue& queue_;
  const MemoryGuard& memory_;
  Scheduler::StandIn stand_in_;
  // These are the calls in progress, and for each source the one that is yet to
  // arrive.
  absl::flat_hash_map<Rpc*, std::unique_ptr<Rpc>> rpcs_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> catching_up_ = false;
  absl::Notification caught_up_;
  const Rpc::DeferReply defer_reply_ =
      std::bind_front(&Receiver::DeferReply, this);

  std::mutex mutex_;  // It guards the next three.
  int recent_refusals_ = 0;
  bool flooded_ = false;
  std::vector<Rpc*> deferred_;

  ComputingThread thread_;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_RECEIVER_H_
