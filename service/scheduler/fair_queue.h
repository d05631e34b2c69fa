// This holds all waiting tasks, and decides whose turn it is.
//
// The share that has had the least of the workers' time, for its weight, goes
// first. One that was away starts level with the share served last, so it
// saves nothing up, and waits for no backlog but its own. This is start-time
// fair queueing (Goyal, Vin and Cheng, 1996) over measured time. Within a
// share, single calls and Batches each get half of the work.

#ifndef ISOKEX_SERVICE_SCHEDULER_FAIR_QUEUE_H_
#define ISOKEX_SERVICE_SCHEDULER_FAIR_QUEUE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <unordered_map>

#include "service/scheduler/job.h"
#include "service/scheduler/share.h"
#include "service/scheduler/task_queue.h"

namespace isokex {

// It is not thread-safe.
class FairQueue {
 public:
  void Push(Job& job);
  // Returns false if the task was not waiting.
  bool Remove(Task& task);
  // Removes a waiting task that is about to be computed.
  void Take(Task& task);

  // These return the task whose turn it is, among all or among the short. It
  // must exist.
  Task& NextInTurn();
  Task& NextShort();
  // Returns the waiting task that comes first for a lane beside `leader`, or
  // null.
  Task* NextBeside(const Task& leader) const;

  void Charge(const Share& share, double seconds);
  // Puts all shares level, which is fair when the workers have nothing to do.
  void ForgiveDebts() { clock_ = most_used_; }

  bool empty() const { return group_sizes_.empty(); }
  size_t size(CallClass call_class) const;
  size_t CountOf(uint32_t lane_group) const;
  // Returns the sum of the weights of the shares that have short tasks waiting.
  uint64_t short_weights() const { return short_weights_; }
  // Returns the estimated microseconds of work that each share has waiting.
  const ShareLedger& backlog(CallClass call_class, TaskLength length) const;

 private:
  // A line holds a share's tasks of one length.
  struct Line {
    TaskQueue& QueueOf(CallClass call_class) {
      return queues[static_cast<size_t>(call_class)];
    }
    bool empty() const { return queues[0].empty() && queues[1].empty(); }
    bool is_contested() const {
      return !queues[0].empty() && !queues[1].empty();
    }

    std::array<TaskQueue, kCallClasses> queues;
    // Single calls are ahead of Batches by this many estimated microseconds.
    int64_t singles_lead = 0;
  };

  struct Account {
    Line& LineOf(TaskLength length) {
      return lines[static_cast<size_t>(length)];
    }
    bool empty() const { return lines[0].empty() && lines[1].empty(); }

    std::array<Line, kTaskLengths> lines;
    uint32_t weight = 1;
    double used = 0;       // It is the workers' seconds, divided by the weight.
    uint64_t arrival = 0;  // Of two that are level, the earlier goes first.
    bool long_went_last = false;
  };

  struct ByUse {
    bool operator()(const Account* a, const Account* b) const;
  };
  using Order = std::set<Account*, ByUse>;

  Order& OrderOf(TaskLength length);
  ShareLedger& BacklogOf(const Task& task);
  // An account must leave the orders while its use or its weight changes.
  void Unlist(Account& account);
  void List(Account& account);
  Task& NextOf(Account& account, TaskLength length);

  // The key is the share's id.
  std::unordered_map<uint64_t, Account> accounts_;
  // For each length, this orders the accounts that have such tasks waiting.
  std::array<Order, kTaskLengths> orders_;
  uint64_t short_weights_ = 0;
  std::unordered_map<uint32_t, size_t> group_sizes_;  // No size is 0.
  std::array<size_t, kCallClasses> sizes_ = {};
  std::array<std::array<ShareLedger, kTaskLengths>, kCallClasses> backlogs_;
  double clock_ = 0;  // This is the use of the account served last.
  double most_used_ = 0;
  uint64_t jobs_seen_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_FAIR_QUEUE_H_
