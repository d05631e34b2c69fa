// Looks at a real worker's stack after it has answered a call.

#include <fcntl.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "core/suite.h"
#include "service/scheduler/computing_thread.h"
#include "service/scheduler/scheduler.h"

namespace isokex::test {
namespace {

// As a reply that leaves a copy behind.
[[gnu::noinline]] void LeaveOnStack(ByteView key) {
  std::ranges::copy(key, static_cast<volatile uint8_t*>(
                             __builtin_alloca(key.size() + (32 << 10))));
}

class WorkerStackTest : public testing::TestWithParam<Suite> {
 protected:
  void SetUp() override {
    std::vector<std::unique_ptr<GroupRunner>> runners;
    runners.push_back(*CreateGroupRunner());
    scheduler_ = *Scheduler::Start(std::move(runners), std::chrono::hours(1));
  }

  // Returns once the worker has run `reply`.
  Response Run(const Request& request, const std::function<void()>& reply,
               Clock::time_point deadline = Clock::time_point::max()) {
    const CheckedRequest checked = CheckedRequest::Of(request).value();
    Response response;
    std::promise<void> replied;
    Job job = {.deadline = deadline,
               .tasks = {{.item = {&checked, &response}}},
               .on_finished = [&] {
                 worker_ = pthread_self();
                 reply();
                 replied.set_value();
               }};
    EXPECT_TRUE(scheduler_->Submit(job).ok());
    replied.get_future().wait();
    return response;
  }

  // Through the kernel, which the sanitizers do not watch.
  Bytes WorkersStack() const {
    pthread_attr_t attributes;
    pthread_getattr_np(worker_, &attributes);
    void* start = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    Bytes stack(size);
    const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    EXPECT_EQ(pread(memory, stack.data(), size, reinterpret_cast<off_t>(start)),
              size);
    close(memory);
    return stack;
  }

  std::unique_ptr<Scheduler> scheduler_;
  pthread_t worker_ = {};
};

size_t WordsFound(const Bytes& stack, ByteView key) {
  size_t found = 0;
  for (size_t at = 0; at + 8 <= key.size(); at += 8)
    found += std::ranges::search(stack, key.subspan(at, 8)).empty() ? 0 : 1;
  return found;
}

TEST_P(WorkerStackTest, HoldsNoWordOfThePrivateKey) {
  Request request = {Operation::kGenerateKeyPair, GetParam(),
                     FindSuite(GetParam())->key_sizes[0].role};
  const Response keys = Run(request, [] {});
  // SIKE's goes on with its public key.
  const ByteView key = ByteView(keys.private_key).first(24);
  request.operation = Operation::kDerivePublicKey;
  request.private_key = keys.private_key;

  Bytes during;
  EXPECT_EQ(Run(request,
                [&] {
                  LeaveOnStack(key);
                  during = WorkersStack();
                })
                .public_key,
            keys.public_key);
  // A job that is dropped computes nothing, but shows that the last has ended.
  Run(request, [] {}, Clock::time_point::min());

  EXPECT_EQ(WordsFound(during, key), 3);
  const Bytes after = WorkersStack();
  EXPECT_EQ(WordsFound(after, key), 0);
  EXPECT_GT(after.size(), kEngineStackBytes);
}

TEST(ComputingThreadTest, HasTheCoresStackHoweverSmallTheDefaultIs) {
  pthread_attr_t usual, small;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, kEngineStackBytes / 4);
  ASSERT_EQ(pthread_setattr_default_np(&small), 0);
  size_t size = 0;
  ComputingThread thread;
  EXPECT_EQ(thread.Start("test",
                         [&] {
                           pthread_attr_t own;
                           pthread_getattr_np(pthread_self(), &own);
                           pthread_attr_getstacksize(&own, &size);
                           pthread_attr_destroy(&own);
                         }),
            absl::OkStatus());
  thread.Join();
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&small);
  EXPECT_GT(size, 2 * kEngineStackBytes);
}

INSTANTIATE_TEST_SUITE_P(, WorkerStackTest,
                         testing::Values(Suite::kSidhP434Compressed,
                                         Suite::kBigMontP751Of2016,
                                         Suite::kSikeP610, Suite::kXWing,
                                         Suite::kCtidh511));

}  // namespace
}  // namespace isokex::test
