#include "service/scheduler/task_queue.h"

#include <algorithm>
#include <tuple>

namespace isokex {

bool TaskQueue::ByTurn::operator()(const Task* a, const Task* b) const {
  return std::tie(a->turn, a->job->sequence, a) <
         std::tie(b->turn, b->job->sequence, b);
}

void TaskQueue::Push(Job& job, TaskLength length) {
  uint64_t turn = clock_;
  for (Task& task : job.tasks) {
    if (task.length != length) continue;
    if (job.call_class == CallClass::kBatch) turn += task.estimated_micros();
    task.turn = turn;
    groups_[task.lane_group()].insert(&task);
  }
}

bool TaskQueue::Remove(Task& task) {
  const auto group = groups_.find(task.lane_group());
  if (group == groups_.end() || group->second.erase(&task) == 0) return false;
  if (group->second.empty()) groups_.erase(group);
  return true;
}

Task& TaskQueue::NextInTurn() {
  const auto first = [](const auto& group) { return *group.second.begin(); };
  Task& next = *first(*std::ranges::min_element(groups_, ByTurn(), first));
  clock_ = next.turn;
  return next;
}

Task* TaskQueue::FirstOf(uint32_t lane_group) const {
  const auto group = groups_.find(lane_group);
  return group == groups_.end() ? nullptr : *group->second.begin();
}

}  // namespace isokex
