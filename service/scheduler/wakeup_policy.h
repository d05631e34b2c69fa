// Makes refusing calls cheaper while the server is overloaded.
//
// Each call that arrives wakes a thread, which interrupts a worker. Under
// SCHED_BATCH it waits for the worker's time slice to end, and then handles
// many calls with few switches and system calls. The longer the slice, the
// cheaper each. That costs latency, which matters only when there is no queue.

#ifndef ISOKEX_SERVICE_SCHEDULER_WAKEUP_POLICY_H_
#define ISOKEX_SERVICE_SCHEDULER_WAKEUP_POLICY_H_

namespace isokex {

class WakeupPolicy {
 public:
  WakeupPolicy();

  // Applies to every thread of the process, unless the operator started it
  // under a policy of their own.
  void SetOverloaded(bool overloaded);

 private:
  const bool ours_to_change_;
  bool overloaded_ = false;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_WAKEUP_POLICY_H_
