#include "service/scheduler/fair_queue.h"

#include <algorithm>
#include <tuple>

namespace isokex {
namespace {

using enum TaskLength;

// An account outlasts its tasks, or a caller with one call at a time would
// never pay for it. Connections come and go, so only this many are kept.
constexpr size_t kMaxIdleAccounts = 2048;

}  // namespace

bool FairQueue::ByUse::operator()(const Account* a, const Account* b) const {
  return std::tie(a->used, a->arrival) < std::tie(b->used, b->arrival);
}

void FairQueue::Push(Job& job) {
  if (accounts_.size() >
      kMaxIdleAccounts + OrderOf(kShort).size() + OrderOf(kLong).size()) {
    std::erase_if(accounts_,
                  [](const auto& entry) { return entry.second.empty(); });
  }
  job.sequence = ++jobs_seen_;
  Account& account = accounts_[job.share.id];
  Unlist(account);
  account.weight = job.share.weight;
  if (account.empty()) {
    account.used = std::max(account.used, clock_);
    account.arrival = job.sequence;
  }
  for (const TaskLength length : {kShort, kLong}) {
    account.LineOf(length).QueueOf(job.call_class).Push(job, length);
  }
  List(account);
  for (const Task& task : job.tasks) {
    ++group_sizes_[task.lane_group()];
    BacklogOf(task).Add(job.share, task.estimated_micros());
  }
  sizes_[static_cast<size_t>(job.call_class)] += job.tasks.size();
}

bool FairQueue::Remove(Task& task) {
  const Job& job = *task.job;
  const auto found = accounts_.find(job.share.id);
  if (found == accounts_.end()) return false;
  Account& account = found->second;
  Line& line = account.LineOf(task.length);
  if (!line.QueueOf(job.call_class).Remove(task)) return false;
  if (line.empty()) {
    OrderOf(task.length).erase(&account);
    if (task.length == kShort) short_weights_ -= account.weight;
  }
  if (--group_sizes_[task.lane_group()] == 0) {
    group_sizes_.erase(task.lane_group());
  }
  BacklogOf(task).Subtract(job.share, task.estimated_micros());
  --sizes_[static_cast<size_t>(job.call_class)];
  return true;
}

void FairQueue::Take(Task& task) {
  Line& line = accounts_.at(task.job->share.id).LineOf(task.length);
  if (line.is_contested()) {
    const int64_t work = task.estimated_micros();
    line.singles_lead +=
        task.job->call_class == CallClass::kSingle ? work : -work;
  }
  Remove(task);
}

Task& FairQueue::NextInTurn() {
  if (OrderOf(kLong).empty()) return NextShort();
  Account& with_long = **OrderOf(kLong).begin();
  if (!OrderOf(kShort).empty()) {
    const Account* const with_short = *OrderOf(kShort).begin();
    if (with_short == &with_long ? with_long.long_went_last
                                 : ByUse()(with_short, &with_long)) {
      return NextShort();
    }
  }
  return NextOf(with_long, kLong);
}

Task& FairQueue::NextShort() {
  return NextOf(**OrderOf(kShort).begin(), kShort);
}

Task& FairQueue::NextOf(Account& account, TaskLength length) {
  clock_ = std::max(clock_, account.used);
  account.long_went_last = length == kLong;
  Line& line = account.LineOf(length);
  // A class earns no credit for the time in which it had nothing waiting.
  if (!line.is_contested()) line.singles_lead = 0;
  TaskQueue& singles = line.QueueOf(CallClass::kSingle);
  return singles.empty() || line.singles_lead > 0
             ? line.QueueOf(CallClass::kBatch).NextInTurn()
             : singles.NextInTurn();
}

Task* FairQueue::NextBeside(const Task& leader) const {
  if (CountOf(leader.lane_group()) == 0) return nullptr;
  const CallClass own = leader.job->call_class;
  const CallClass other =
      own == CallClass::kSingle ? CallClass::kBatch : CallClass::kSingle;
  for (Account* account : orders_[static_cast<size_t>(leader.length)]) {
    for (const CallClass call_class : {own, other}) {
      const TaskQueue& queue =
          account->LineOf(leader.length).QueueOf(call_class);
      if (Task* task = queue.FirstOf(leader.lane_group())) return task;
    }
  }
  return nullptr;
}

void FairQueue::Charge(const Share& share, double seconds) {
  const auto found = accounts_.find(share.id);
  if (found == accounts_.end()) return;
  Account& account = found->second;
  Unlist(account);
  account.used += seconds / account.weight;
  most_used_ = std::max(most_used_, account.used);
  List(account);
}

size_t FairQueue::size(CallClass call_class) const {
  return sizes_[static_cast<size_t>(call_class)];
}

size_t FairQueue::CountOf(uint32_t lane_group) const {
  const auto found = group_sizes_.find(lane_group);
  return found == group_sizes_.end() ? 0 : found->second;
}

const ShareLedger& FairQueue::backlog(CallClass call_class,
                                      TaskLength length) const {
  return backlogs_[static_cast<size_t>(call_class)]
                  [static_cast<size_t>(length)];
}

ShareLedger& FairQueue::BacklogOf(const Task& task) {
  return backlogs_[static_cast<size_t>(task.job->call_class)]
                  [static_cast<size_t>(task.length)];
}

FairQueue::Order& FairQueue::OrderOf(TaskLength length) {
  return orders_[static_cast<size_t>(length)];
}

void FairQueue::Unlist(Account& account) {
  for (const TaskLength length : {kShort, kLong}) {
    if (account.LineOf(length).empty()) continue;
    OrderOf(length).erase(&account);
    if (length == kShort) short_weights_ -= account.weight;
  }
}

void FairQueue::List(Account& account) {
  for (const TaskLength length : {kShort, kLong}) {
    if (account.LineOf(length).empty()) continue;
    OrderOf(length).insert(&account);
    if (length == kShort) short_weights_ += account.weight;
  }
}

}  // namespace isokex
