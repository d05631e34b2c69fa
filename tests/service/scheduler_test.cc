#include "service/scheduler/scheduler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "core/engine/checked_request.h"
#include "service/scheduler/byte_budget.h"
#include "service/scheduler/unread_requests.h"

namespace isokex::test {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::SizeIs;

using Ids = std::vector<size_t>;

// A fake worker tells tasks apart by a number that the test gives each.
struct NumberedResponse : Response {
  size_t id;
};

const CheckedRequest& KeyGenerationFor(Role role) {
  const auto check = [](Role of) {
    return CheckedRequest::Of(Request{.suite = Suite::kSidhP434, .role = of})
        .value();
  };
  static const CheckedRequest alices = check(Role::kAlice);
  static const CheckedRequest bobs = check(Role::kBob);
  return role == Role::kAlice ? alices : bobs;
}

Ids Range(size_t first, size_t count) {
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

// Holds each pass until the test lets it go.
class Gate {
 public:
  void Pass(Ids ids) {
    std::unique_lock lock(mutex_);
    const size_t index = passes_.size();
    passes_.push_back(std::move(ids));
    changed_.notify_all();
    changed_.wait(lock, [&] { return index < allowed_; });
  }
  void Allow(size_t passes = SIZE_MAX) {
    const std::scoped_lock lock(mutex_);
    allowed_ = passes;
    changed_.notify_all();
  }
  // The passes begun so far, once there are at least `count`.
  std::vector<Ids> Await(size_t count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return passes_.size() >= count; });
    return passes_;
  }

  // Whether each pass is to take a millisecond by the workers' clock.
  bool counts_passes = false;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Ids> passes_;
  size_t allowed_ = 0;
};

class FakeRunner : public GroupRunner {
 public:
  FakeRunner(Gate& gate, size_t lanes) : gate_(gate), lanes_(lanes) {}

  size_t PassSize(const CheckedRequest& /*request*/) const override {
    return lanes_;
  }
  Clock::time_point Now() const override {
    return gate_.counts_passes ? Clock::time_point(passes_ * 1ms)
                               : Clock::now();
  }

  RunStats RunGroup(std::span<const Executor::Item> group,
                    Pacer* pacer) override {
    Ids ids;
    for (const auto& [request, response] : group) {
      EXPECT_EQ(request->lane_group(), group[0].request->lane_group());
      ids.push_back(static_cast<NumberedResponse*>(response)->id);
      response->ciphertext.resize(ids.back());
    }
    // A long pass has three parts, with a pause after each.
    for (int part = 0; part < (pacer != nullptr ? 3 : 1); ++part) {
      gate_.Pass(ids);
      ++passes_;
      if (pacer != nullptr && !pacer->Pause().ok()) break;
    }
    return {.lane_passes = 1, .lanes_used = ids.size()};
  }

 private:
  Gate& gate_;
  size_t lanes_;
  int passes_ = 0;
};

struct TestJob : Job {
  TestJob(CallClass of_class, const Ids& ids, Role role = Role::kAlice) {
    call_class = of_class;
    for (const size_t id : ids) {
      responses.push_back({{}, id});
      tasks.push_back({.item = {&KeyGenerationFor(role), &responses.back()}});
    }
    on_finished = [this] { finished.set_value(); };
  }
  size_t Computed() const {
    done.wait();
    return std::ranges::count(tasks, true, &Task::computed);
  }

  bool HasFinished() const {
    return done.wait_for(0s) == std::future_status::ready;
  }

  std::deque<NumberedResponse> responses;
  // Not a std::latch, whose wait TSan cannot see into.
  std::promise<void> finished;
  std::future<void> done = finished.get_future();
};

class SchedulerTest : public ::testing::Test {
 protected:
  ~SchedulerTest() override { gate_.Allow(); }

  void Start(int workers, size_t lanes,
             std::chrono::milliseconds max_wait = 1h) {
    std::vector<std::unique_ptr<GroupRunner>> runners(workers);
    for (auto& runner : runners)
      runner = std::make_unique<FakeRunner>(gate_, lanes);
    scheduler_ = Scheduler::Start(std::move(runners), max_wait).value();
  }
  // One worker, held in a first pass so that what follows has to wait.
  void StartBusy(size_t lanes, std::chrono::milliseconds max_wait = 1h) {
    Start(1, lanes, max_wait);
    Single(0);
    gate_.Await(1);
  }
  TestJob& Submit(TestJob& job) {
    EXPECT_EQ(scheduler_->Submit(job), absl::OkStatus());
    return job;
  }
  TestJob& Single(size_t id, Role role = Role::kAlice) {
    return Submit(jobs_.emplace_back(CallClass::kSingle, Ids{id}, role));
  }
  TestJob& Batch(const Ids& ids, Role role = Role::kAlice) {
    return Submit(jobs_.emplace_back(CallClass::kBatch, ids, role));
  }
  // Runs all that is queued, and returns the passes after StartBusy's.
  std::vector<Ids> Finish() {
    gate_.Allow();
    scheduler_ = nullptr;
    const std::vector<Ids> passes = gate_.Await(1);
    return {passes.begin() + 1, passes.end()};
  }

  Gate gate_;
  std::deque<TestJob> jobs_;
  std::unique_ptr<Scheduler> scheduler_;
};

TEST_F(SchedulerTest, ALoneCallDoesNotWaitForCompany) {
  Start(1, 8);
  Single(7);
  EXPECT_THAT(gate_.Await(1), ElementsAre(Ids{7}));
}

TEST_F(SchedulerTest, TheOldestCallTakesAlongThoseOfItsKind) {
  StartBusy(8);
  Single(1, Role::kBob);
  for (const size_t id : Range(2, 10)) Single(id);
  Single(12, Role::kBob);
  EXPECT_THAT(Finish(), ElementsAre(Ids{1, 12}, Range(2, 8), Ids{10, 11}));
}

TEST_F(SchedulerTest, SingleCallsAndBatchesShareAPass) {
  StartBusy(8);
  Batch(Range(10, 3));
  Batch(Range(20, 2));
  Single(1);
  EXPECT_THAT(Finish(), ElementsAre(::testing::UnorderedElementsAre(
                            1, 10, 11, 12, 20, 21)));
  for (const TestJob& job : jobs_) {
    for (const NumberedResponse& response : job.responses) {
      EXPECT_EQ(response.ciphertext.size(), response.id);
    }
  }
}

TEST_F(SchedulerTest, ABatchSpreadsOverIdleWorkers) {
  Start(3, 8);
  Batch(Range(1, 9));
  EXPECT_THAT(gate_.Await(3), ElementsAre(SizeIs(3), SizeIs(3), SizeIs(3)));
}

TEST_F(SchedulerTest, ASingleCallWaitsForOnePassOfALargeBatch) {
  Start(1, 8);
  Batch(Range(1, 1024));
  gate_.Await(1);
  Single(2000, Role::kBob);
  EXPECT_EQ(Finish().front(), Ids{2000});
}

TEST_F(SchedulerTest, SingleCallsAndBatchesTakeTurns) {
  StartBusy(1);
  Batch(Range(10, 3));
  for (const size_t id : Range(1, 3)) Single(id);
  EXPECT_THAT(Finish(),
              ElementsAre(Ids{1}, Ids{10}, Ids{2}, Ids{11}, Ids{3}, Ids{12}));
}

TEST_F(SchedulerTest, ASmallBatchDoesNotWaitForTheEndOfALargeOne) {
  Start(1, 1);
  Batch(Range(1, 100));
  gate_.Allow(49);
  gate_.Await(50);
  Batch(Range(200, 2));
  const std::vector<Ids> passes = Finish();
  EXPECT_THAT(std::span(passes).subspan(49, 4),
              ElementsAre(Ids{51}, Ids{200}, Ids{52}, Ids{201}));
}

TEST_F(SchedulerTest, EachClassIsRefusedByItsOwnWaitingWork) {
  StartBusy(8, 100ms);
  TestJob& large = Batch(Range(1, 1024));
  TestJob& refused = jobs_.emplace_back(CallClass::kBatch, Ids{1});
  EXPECT_EQ(ReasonOf(scheduler_->Submit(refused)), Reason::kOverloaded);
  scheduler_->Cancel(refused, absl::CancelledError());
  EXPECT_FALSE(refused.HasFinished());

  size_t accepted = 0;
  while (
      scheduler_->Submit(jobs_.emplace_back(CallClass::kSingle, Ids{1})).ok())
    ++accepted;
  EXPECT_NEAR(accepted, 1e5 / large.tasks[0].estimated_micros(), 1);

  scheduler_->Cancel(large, absl::CancelledError());
  Submit(refused);
}

TEST_F(SchedulerTest, TheBoundFollowsTheMeasuredSpeed) {
  Start(1, 8);
  gate_.Allow(1);
  Batch(Range(1, 16));
  gate_.Await(1);
  const double estimated = 8e-6 * jobs_[0].tasks[0].estimated_micros();
  gate_.Await(2);
  Batch(Range(1, 8));
  const double before = scheduler_->stats().queues[1].wait_seconds;
  // The second pass takes far longer than its estimate.
  std::this_thread::sleep_for(300ms);
  Batch(Range(1, 8));
  gate_.Allow(2);
  gate_.Await(3);
  EXPECT_GT(scheduler_->stats().queues[1].wait_seconds,
            std::max(before, estimated));
}

TEST_F(SchedulerTest, OnePauseBarelyMovesTheBound) {
  StartBusy(1);
  TestJob& batch = Batch(Range(1, 101));
  std::this_thread::sleep_for(500ms);
  gate_.Allow(1);
  gate_.Await(2);
  EXPECT_LT(scheduler_->stats().queues[1].wait_seconds,
            1.5 * 100e-6 * batch.tasks[0].estimated_micros());
}

TEST_F(SchedulerTest, CancellingDropsTheRestAndSparesTheLanesInHand) {
  Start(1, 8);
  TestJob& batch = Batch(Range(1, 20));
  gate_.Await(1);
  TestJob& neighbour = Single(100);
  scheduler_->Cancel(batch, absl::CancelledError());
  EXPECT_FALSE(batch.HasFinished());
  EXPECT_EQ(scheduler_->stats().dropped, 12);
  EXPECT_THAT(Finish(), ElementsAre(Ids{100}));
  EXPECT_EQ(batch.Computed(), 8);
  EXPECT_EQ(batch.dropped, absl::CancelledError());
  EXPECT_EQ(neighbour.dropped, absl::OkStatus());
}

TEST_F(SchedulerTest, WorkPastItsDeadlineIsNotComputed) {
  StartBusy(8);
  TestJob& late = jobs_.emplace_back(CallClass::kBatch, Range(10, 20));
  late.deadline = Clock::now();
  Submit(late);
  Single(1);
  EXPECT_THAT(Finish(), ElementsAre(Ids{1}));
  EXPECT_EQ(late.Computed(), 0);
  EXPECT_TRUE(absl::IsDeadlineExceeded(late.dropped));
}

TEST_F(SchedulerTest, EveryTaskEndsOnceWhileThreadsSubmitAndCancel) {
  Start(3, 8);
  gate_.Allow();
  std::atomic<size_t> tasks = 0;
  std::atomic<size_t> computed = 0;
  std::vector<std::vector<std::unique_ptr<TestJob>>> kept(4);
  std::vector<std::thread> callers;
  callers.reserve(kept.size());
  for (auto& jobs : kept) {
    callers.emplace_back([&] {
      for (size_t i = 0; i < 1000; ++i) {
        const size_t count = i % 2 == 0 ? 1 : i % 30;
        TestJob& job = Submit(*jobs.emplace_back(std::make_unique<TestJob>(
            count == 1 ? CallClass::kSingle : CallClass::kBatch,
            Range(1, count), i % 5 == 0 ? Role::kBob : Role::kAlice)));
        if (i % 3 == 0) scheduler_->Cancel(job, absl::CancelledError());
        tasks += count;
        computed += job.Computed();
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
  const SchedulerStats stats = scheduler_->stats();
  scheduler_ = nullptr;
  EXPECT_EQ(stats.computed.lanes_used, computed);
  EXPECT_EQ(stats.dropped, tasks - computed);
  EXPECT_EQ(stats.queues[0].wait_seconds + stats.queues[1].wait_seconds, 0);
}

class SharesTest : public SchedulerTest {
 protected:
  SharesTest() { gate_.counts_passes = true; }

  TestJob& Make(Share share, const Ids& ids,
                TaskLength length = TaskLength::kShort) {
    TestJob& job = jobs_.emplace_back(
        CallClass::kBatch, ids,
        length == TaskLength::kLong ? Role::kBob : Role::kAlice);
    job.share = share;
    for (Task& task : job.tasks) task.length = length;
    return job;
  }
};

TEST_F(SharesTest, CallersGetTheWorkerByTheirWeights) {
  StartBusy(1);
  Submit(Make({1, 1}, Range(100, 50)));
  Submit(Make({2, 3}, Range(200, 50)));
  const std::vector<Ids> passes = Finish();
  EXPECT_EQ(
      std::ranges::count_if(std::span(passes).first(40),
                            [](const Ids& pass) { return pass[0] < 200; }),
      10);
}

TEST_F(SharesTest, LanesFillAcrossCallers) {
  StartBusy(8);
  Submit(Make({1}, Range(10, 3)));
  Submit(Make({2}, Range(20, 5)));
  EXPECT_THAT(Finish(), ElementsAre(SizeIs(8)));
}

TEST_F(SharesTest, AFullQueueRefusesOnlyWhoIsOverTheirShare) {
  StartBusy(8, 100ms);
  Submit(Make({1}, Range(1, 1024)));
  EXPECT_EQ(ReasonOf(scheduler_->Submit(Make({1}, {1}))), Reason::kOverloaded);
  Submit(Make({2}, Range(1, 100)));
  EXPECT_EQ(ReasonOf(scheduler_->Submit(Make({2}, {1}))), Reason::kOverloaded);
  Submit(Make({3}, {1}));
}

TEST_F(SharesTest, WhoHasNothingWaitingGetsOneCallAmongAnyNumberOfShares) {
  StartBusy(1, 1ms);
  constexpr size_t kShares = 500;
  for (const TaskLength length : {TaskLength::kShort, TaskLength::kLong}) {
    for (uint64_t id = 1; id <= kShares; ++id) {
      Submit(Make({id}, Range(1, 8), length));
      EXPECT_EQ(ReasonOf(scheduler_->Submit(Make({id}, {1}, length))),
                Reason::kOverloaded);
    }
  }
  EXPECT_EQ(scheduler_->stats().queues[1].operations, 2 * 8 * kShares);
}

TEST_F(SharesTest, AShortCallRunsInThePauseOfALongOne) {
  Start(1, 1);
  Submit(Make({1}, {1}, TaskLength::kLong));
  gate_.Await(1);
  Submit(Make({2}, {2}));
  EXPECT_THAT(Finish(), ElementsAre(Ids{2}, Ids{1}, Ids{1}));
}

TEST_F(SharesTest, ShortCallsDoNotStarveALongOne) {
  Start(1, 1);
  Submit(Make({1}, {1}, TaskLength::kLong));
  gate_.Await(1);
  Submit(Make({2}, Range(10, 50)));
  const std::vector<Ids> passes = Finish();
  EXPECT_EQ(std::ranges::count(std::span(passes).first(6), Ids{1}), 2);
}

TEST_F(SharesTest, AnAbandonedLongPassEndsAtItsNextPause) {
  Start(1, 1);
  TestJob& job = Submit(Make({1}, {1}, TaskLength::kLong));
  gate_.Await(1);
  scheduler_->Cancel(job, absl::CancelledError());
  EXPECT_THAT(Finish(), SizeIs(0));
  EXPECT_EQ(job.Computed(), 0);
  EXPECT_EQ(job.dropped, absl::CancelledError());
}

class StandInTest : public SharesTest {
 protected:
  TestJob& Cheap(size_t id, Share share = {},
                 CallClass call_class = CallClass::kSingle) {
    static const CheckedRequest cheap =
        CheckedRequest::Of(Request{.suite = Suite::kXWing}).value();
    TestJob& job = jobs_.emplace_back(call_class, Ids{id});
    job.share = share;
    job.tasks[0].item.request = &cheap;
    return job;
  }
  // Returns whether the job was left to the stand-in.
  bool Offer(TestJob& job, Scheduler::StandIn& stand_in) {
    EXPECT_EQ(scheduler_->Submit(job, &stand_in), absl::OkStatus());
    return stand_in.has_job();
  }
  bool Offer(TestJob& job) {
    Scheduler::StandIn stand_in(*scheduler_);
    return Offer(job, stand_in);
  }
  // Returns once another thread is held in the job's pass, which must be the
  // first.
  std::jthread HoldInPlace(TestJob& job) {
    std::jthread thread([&] {
      Scheduler::StandIn stand_in(*scheduler_);
      EXPECT_TRUE(Offer(job, stand_in));
      stand_in.Compute();
    });
    gate_.Await(1);
    return thread;
  }
};

TEST_F(StandInTest, ComputesALoneCheapCallOnItsOwnThread) {
  Start(1, 8);
  gate_.Allow();
  Scheduler::StandIn stand_in(*scheduler_);
  for (const size_t id : Range(1, 3)) {
    TestJob& job = Cheap(id);
    std::thread::id replier;
    job.on_finished = [&] { replier = std::this_thread::get_id(); };
    ASSERT_TRUE(Offer(job, stand_in));
    stand_in.Compute();
    EXPECT_FALSE(stand_in.has_job());
    EXPECT_EQ(replier, std::this_thread::get_id());
    EXPECT_EQ(job.responses[0].ciphertext.size(), id);
  }
  EXPECT_EQ(scheduler_->stats().in_place, 3);
  EXPECT_DOUBLE_EQ(scheduler_->stats().busy_seconds, 3e-3);
}

TEST_F(StandInTest, IsLeftNoCostlyCallNoLongOneAndNoBatch) {
  gate_.Allow();
  TestJob& costly = jobs_.emplace_back(CallClass::kSingle, Ids{1});
  TestJob& paced = Cheap(2);
  paced.tasks[0].length = TaskLength::kLong;
  for (TestJob* job : {&costly, &paced, &Cheap(3, {}, CallClass::kBatch)}) {
    Start(1, 8);
    EXPECT_FALSE(Offer(*job)) << job->responses[0].id;
    EXPECT_EQ(job->Computed(), 1);
  }
}

TEST_F(StandInTest, IsLeftNothingWhileEveryWorkerIsBusy) {
  StartBusy(8);
  EXPECT_FALSE(Offer(Cheap(1)));
  EXPECT_FALSE(Offer(Cheap(2)));
  EXPECT_THAT(Finish(), ElementsAre(Ids{1, 2}));
}

TEST_F(StandInTest, NeedsOnlyOneIdleWorker) {
  Start(2, 8);
  Single(0);
  gate_.Await(1);
  EXPECT_TRUE(Offer(Cheap(1)));
}

TEST_F(StandInTest, AWorkerComputesWhatIsHandedOver) {
  Start(1, 8);
  gate_.Allow();
  Scheduler::StandIn stand_in(*scheduler_);
  TestJob& job = Cheap(1);
  ASSERT_TRUE(Offer(job, stand_in));
  stand_in.HandOver();
  EXPECT_EQ(job.Computed(), 1);
  EXPECT_EQ(scheduler_->stats().in_place, 0);
}

TEST_F(StandInTest, ACallThatGetsCompanyMeetsItInAWorkersLanes) {
  Start(1, 8);
  gate_.Allow();
  Scheduler::StandIn stand_in(*scheduler_);
  ASSERT_TRUE(Offer(Cheap(1, {1}), stand_in));
  EXPECT_FALSE(Offer(Cheap(2, {2})));
  stand_in.Compute();
  EXPECT_THAT(gate_.Await(1), ElementsAre(Ids{1, 2}));
  EXPECT_EQ(scheduler_->stats().in_place, 0);
}

TEST_F(StandInTest, TakesAWorkersPlaceUntilItIsDone) {
  Start(1, 8);
  std::jthread thread = HoldInPlace(Cheap(0));
  // Had the worker begun on the first of these, they would not share a pass.
  for (const size_t id : Range(1, 8)) {
    EXPECT_FALSE(Offer(Cheap(id)));
    std::this_thread::yield();
  }
  EXPECT_EQ(scheduler_->stats().queues[0].operations, 8);
  gate_.Allow();
  EXPECT_THAT(gate_.Await(2), ElementsAre(Ids{0}, Range(1, 8)));
}

TEST_F(StandInTest, ItsTimeCountsAgainstTheCallersShare) {
  Start(1, 1);
  std::jthread thread = HoldInPlace(Cheap(0, {1}));
  Submit(Cheap(1, {1}));
  Submit(Cheap(2, {2}));
  gate_.Allow();
  EXPECT_THAT(gate_.Await(3), ElementsAre(Ids{0}, Ids{2}, Ids{1}));
}

TEST_F(StandInTest, ComputesNothingThatIsLateOrCancelled) {
  Start(1, 8);
  gate_.Allow();
  Scheduler::StandIn stand_in(*scheduler_);
  TestJob& late = Cheap(1);
  late.deadline = Clock::time_point::min();
  ASSERT_TRUE(Offer(late, stand_in));
  stand_in.Compute();
  EXPECT_EQ(late.Computed(), 0);
  EXPECT_TRUE(absl::IsDeadlineExceeded(late.dropped));

  TestJob& cancelled = Cheap(2);
  ASSERT_TRUE(Offer(cancelled, stand_in));
  scheduler_->Cancel(cancelled, absl::CancelledError());
  stand_in.Compute();
  EXPECT_EQ(cancelled.Computed(), 0);
  EXPECT_THAT(gate_.Await(0), SizeIs(0));
}

// docs/operations.md names these suites.
TEST(CheapCallsTest, IncludeEveryOperationOfTheStandardSuites) {
  for (const Suite suite :
       {Suite::kXWing, Suite::kMlKem768, Suite::kMlKem1024, Suite::kX25519}) {
    for (const Operation operation : FindSuite(suite)->operations) {
      const uint32_t micros = EstimatedMicros(
          {.operation = operation, .suite = suite, .new_suite = Suite::kXWing});
      EXPECT_GT(micros, 0);
      EXPECT_LE(micros, Scheduler::kCheapMicros)
          << FindSuite(suite)->name << " " << static_cast<int>(operation);
    }
  }
}

constexpr size_t kMib = size_t{1} << 20;

TEST(ByteBudgetTest, GrantsUpToItsLimitOrAnythingWhenUnused) {
  ByteBudget budget(10 * kMib);
  EXPECT_TRUE(budget.TryTake({}, 6 * kMib));
  EXPECT_FALSE(budget.TryTake({}, 5 * kMib));
  EXPECT_TRUE(budget.TryTake({}, 4 * kMib));
  budget.GiveBack({}, 10 * kMib);
  EXPECT_TRUE(budget.TryTake({}, 99 * kMib));
  EXPECT_FALSE(budget.TryTake({}, 1));
}

TEST(ByteBudgetTest, OneCallersUnreadRepliesLeaveAnotherItsShare) {
  ByteBudget budget(10 * kMib);
  EXPECT_TRUE(budget.TryTake({1}, 10 * kMib));
  EXPECT_TRUE(budget.TryTake({2}, 3 * kMib));
  EXPECT_TRUE(budget.TryTake({2}, 2 * kMib));
  EXPECT_FALSE(budget.TryTake({2}, 1));
  EXPECT_FALSE(budget.TryTake({1}, 1));
}

TEST(ByteBudgetTest, LargeCallsLeaveRoomForSmallerOnesAndTheSmallestAlwaysFit) {
  constexpr size_t kLeast = ByteBudget::kLeastShareBytes;
  ByteBudget budget(32 * kMib);
  uint64_t id = 0;
  for (const size_t bytes : {4 * kMib, 2 * kMib, kMib, kMib / 4}) {
    EXPECT_TRUE(budget.TryTake({++id}, bytes)) << bytes;
    for (int i = 0; i < 1000; ++i) budget.TryTake({++id}, bytes);
  }
  EXPECT_LE(budget.used(), 64 * kMib);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(budget.TryTake({++id}, kLeast / 2));
    ASSERT_TRUE(budget.TryTake({id}, kLeast / 2));
  }
  EXPECT_FALSE(budget.TryTake({id}, 1));
}

TEST(UnreadRequestsTest, AFloodIsRefusedAndAQuietCallersRequestIsSpared) {
  std::vector<UnreadRequest> requests = {{.share_id = 100, .age = 1s}};
  for (uint64_t i = 1; i <= 60; ++i)
    requests.push_back({i % 30, 1h - (i * 1s)});
  // The three oldest of the flood are spared too.
  EXPECT_THAT(ChooseUnreadToRefuse(requests),
              ::testing::UnorderedElementsAreArray(Range(4, 57)));
}

TEST(UnreadRequestsTest, ASharesOnlyRequestHasLongerButNotForEver) {
  std::vector<UnreadRequest> requests;
  requests.reserve(500);
  for (uint64_t id = 0; id < 500; ++id)
    requests.push_back({id, kOnlyRequestTime});
  EXPECT_THAT(ChooseUnreadToRefuse(requests), SizeIs(0));
  for (UnreadRequest& request : requests) request.age += 1ms;
  EXPECT_THAT(ChooseUnreadToRefuse(requests),
              SizeIs(500 - kSparedSlowRequests));
}

}  // namespace
}  // namespace isokex::test
