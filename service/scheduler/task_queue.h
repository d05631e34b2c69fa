// This holds one share's waiting tasks of one class and length in the order of
// their turns. They are indexed by lane group, so that a worker finds those
// that it can compute together.

#ifndef ISOKEX_SERVICE_SCHEDULER_TASK_QUEUE_H_
#define ISOKEX_SERVICE_SCHEDULER_TASK_QUEUE_H_

#include <cstdint>
#include <map>
#include <set>

#include "service/scheduler/job.h"

namespace isokex {

// It is not thread-safe.
class TaskQueue {
 public:
  // Adds the job's tasks of this length.
  //
  // Single calls take their turns as they came. Batches share the workers
  // evenly, so a small one does not wait for the end of a large one: this is
  // self-clocked fair queueing (Golestani, 1994) over estimated work.
  void Push(Job& job, TaskLength length);
  // Returns false if the task was not waiting.
  bool Remove(Task& task);

  // Returns the task whose turn it is, which must exist, and moves the clock to
  // its turn.
  Task& NextInTurn();
  // Returns the earliest task of a lane group, or null.
  Task* FirstOf(uint32_t lane_group) const;

  bool empty() const { return groups_.empty(); }

 private:
  struct ByTurn {
    bool operator()(const Task* a, const Task* b) const;
  };

  std::map<uint32_t, std::set<Task*, ByTurn>> groups_;  // No set is empty.
  uint64_t clock_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_SCHEDULER_TASK_QUEUE_H_
