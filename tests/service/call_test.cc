// A call's life with the real pipeline, scheduler, metrics and log, and without
// gRPC. These tests also run under ThreadSanitizer.

#include "service/call/call.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/mapping/answers.h"
#include "tests/core/support/painted_stack.h"
#include "tests/e2e/support/tcp_connection.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"

namespace isokex::test {
namespace {

using enum absl::StatusCode;

constexpr v1::Suite kSuite = v1::SUITE_X_WING;
Caller TheCaller() { return {.name = "client"}; }
constexpr std::string_view kOperationCount =
    "isokex_operation_duration_seconds_count";

// Not an absl::Status: the prebuilt Abseil counts references to one where
// ThreadSanitizer cannot see it, so no two threads may share one here.
struct Received {
  absl::StatusCode code;
  Reason reason;
  std::string bytes;
};

// A call and its connection. A second reply would throw.
class TestCall final : public Call::Transport {
 public:
  TestCall(const CallServices& services, const Method& method,
           Origin origin = {std::make_shared<Caller>(TheCaller())})
      : call_(services, method, *this, std::move(origin)) {}

  // The bytes are gone as soon as Start returns, as they are with gRPC.
  TestCall& Start(std::string_view request,
                  Clock::time_point deadline = Clock::time_point::max(),
                  Scheduler::StandIn* stand_in = nullptr) {
    call_.Start(AsBytes(std::string(request)), deadline, stand_in);
    return *this;
  }
  void Cancel() { call_.Cancel(); }
  const Received& Wait() const { return received_.get(); }
  // The thread that replies will then wait for `release`.
  void HoldReplier(std::shared_future<void> release) {
    release_ = std::move(release);
  }

  std::string Peer() const override { return "test"; }
  std::string_view Header(const char* /*name*/) const override { return ""; }
  void Reply(absl::StatusOr<SecretBytes> reply) override {
    // Moved out first, since the waiting thread may destroy this object.
    const std::shared_future<void> release = std::move(release_);
    std::promise<Received> promise = std::move(promise_);
    promise.set_value({reply.status().code(), ReasonOf(reply.status()),
                       reply.ok() ? std::string(AsString(*reply)) : ""});
    if (release.valid()) release.wait();
  }

 private:
  std::promise<Received> promise_;
  const std::shared_future<Received> received_ = promise_.get_future();
  std::shared_future<void> release_;
  Call call_;
};

class CallTest : public ::testing::Test {
 protected:
  static constexpr size_t kMemory = size_t{256} << 10;

  static void SetUpTestSuite() {
    StartLogging(LogFormat::kJson, LogLevel::kDebug);
  }
  static void TearDownTestSuite() { StopLogging(); }

  // The first worker takes `first`, if that is given.
  void StartWorkers(int count, std::unique_ptr<GroupRunner> first = nullptr) {
    SetKeyring("a");
    pipeline_.UseKeyrings(keyrings_);
    metrics_.SetCallers({TheCaller().name});
    std::vector<std::unique_ptr<GroupRunner>> runners(count);
    for (auto& runner : runners) runner = *CreateGroupRunner();
    if (first != nullptr) runners.front() = std::move(first);
    scheduler_ = *Scheduler::Start(std::move(runners), std::chrono::hours(1));
    services_.emplace(CallServices{callers_, pipeline_, *scheduler_, memory_,
                                   metrics_, log_throttles_, audit_.get()});
    metrics_port_ = *metrics_.Serve("127.0.0.1:0", [this](Scrape& scrape) {
      scrape.Counter("dropped", "", scheduler_->stats().dropped);
    });
    Executor executor = *Executor::Create();
    public_key_ = Answer(pipeline_, executor, Derive(kSuite, kNoRole, raw_))
                      .derive_public_key()
                      .public_key();
    sealed_ =
        Answer(pipeline_, executor, Seal(kSuite, kNoRole, raw_), TheCaller())
            .seal_private_key()
            .private_key();
  }

  // One worker, held in a first call's reply so that later calls have to wait.
  void StartBusyWorker() {
    StartWorkers(1);
    const v1::Operation operation = Generate(kSuite);
    TestCall& call =
        calls_.emplace_back(*services_, *FindMethod(operation.request_case()));
    call.HoldReplier(release_.get_future());
    call.Start(RequestOf(operation).SerializeAsString()).Wait();
  }
  void ReleaseWorker() { release_ = {}; }

  void TearDown() override {
    ReleaseWorker();
    metrics_.StopServing();
    scheduler_ = nullptr;
    audit_ = nullptr;
    calls_.clear();
    EXPECT_EQ(memory_[0].used() + memory_[1].used(), 0);
  }

  // The key of this id seals. Every keyring also holds the key "a".
  void SetKeyring(const std::string& id) {
    const Keyring keyring =
        *Keyring::Parse(KeyringLine(id) + (id == "a" ? "" : KeyringLine("a")));
    keyrings_->Set(keyring);
    metrics_.SetKeyring(keyring);
  }

  TestCall& Start(const v1::Operation& operation,
                  Clock::time_point deadline = Clock::time_point::max()) {
    return calls_
        .emplace_back(*services_, *FindMethod(operation.request_case()))
        .Start(RequestOf(operation).SerializeAsString(), deadline);
  }
  TestCall& Start(const v1::BatchRequest& batch) {
    return calls_.emplace_back(*services_, *FindMethod("Batch"))
        .Start(batch.SerializeAsString());
  }

  // The sum of a metric's series whose labels contain this text.
  double Sum(std::string_view name, std::string_view label = "") const {
    const TcpConnection connection(absl::StrCat(":", metrics_port_));
    connection.Send("GET /metrics HTTP/1.0\r\n\r\n");
    const std::string page = connection.ReadToEnd();
    double sum = 0;
    for (const std::string_view line : absl::StrSplit(page, '\n')) {
      if (line.starts_with(name) && absl::StrContains(line, label)) {
        sum += std::stod(std::string(line.substr(line.rfind(' '))));
      }
    }
    return sum;
  }

  const v1::PrivateKey raw_ = Raw(std::string(32, 'k'));
  v1::PrivateKey sealed_;
  std::string public_key_;

  CurrentCallers callers_;
  std::unique_ptr<AuditLog> audit_;
  std::shared_ptr<HeldKeyring> keyrings_ = std::make_shared<HeldKeyring>();
  Pipeline pipeline_;
  std::array<ByteBudget, kCallClasses> memory_ = {ByteBudget(kMemory),
                                                  ByteBudget(kMemory)};
  Metrics metrics_;
  int metrics_port_ = 0;
  std::array<LogThrottle, kLogLevels> log_throttles_;
  std::unique_ptr<Scheduler> scheduler_;
  std::optional<CallServices> services_;
  std::promise<void> release_;
  std::deque<TestCall> calls_;
};

template <class Message>
Message Parsed(const Received& received) {
  Message message;
  EXPECT_EQ(received.code, kOk);
  EXPECT_TRUE(message.ParseFromString(received.bytes));
  return message;
}

// It computes nothing, and answers with the request's caller_id as a public
// key.
class CallerEcho final : public GroupRunner {
 public:
  size_t PassSize(const CheckedRequest& /*request*/) const override {
    return 1;
  }
  RunStats RunGroup(std::span<const Executor::Item> group,
                    Pacer* /*pacer*/) override {
    for (const Executor::Item& item : group) {
      const std::string id =
          absl::StrCat("caller ", item.request->request().caller_id);
      item.response->public_key.assign(id.begin(), id.end());
    }
    return {};
  }
};

// The core compares private keys only among the requests of one caller.
TEST_F(CallTest, TheCoreIsToldWhoseARequestIs) {
  StartWorkers(1, std::make_unique<CallerEcho>());
  const v1::Operation operation = Derive(kSuite, kNoRole, sealed_);
  for (const uint64_t id : {7, 8}) {
    TestCall& call = calls_.emplace_back(
        *services_, *FindMethod(operation.request_case()),
        Origin{std::make_shared<Caller>(TheCaller()), {.id = id}});
    EXPECT_THAT(
        call.Start(RequestOf(operation).SerializeAsString()).Wait().bytes,
        testing::EndsWith(absl::StrCat("caller ", id)));
  }
}

TEST_F(CallTest, SealingLeavesNoKeyOnTheStackOfTheReceivingThread) {
  StartWorkers(1);
  const std::string key = "thirty-two bytes of a secret key";
  const v1::Operation seal = Seal(kSuite, kNoRole, Raw(key));
  const std::string request = RequestOf(seal).SerializeAsString();
  TestCall call(*services_, *FindMethod(seal.request_case()));
  const Bytes stack = StackAfter([&] { call.Start(request); });
  EXPECT_EQ(call.Wait().code, kOk);
  EXPECT_FALSE(HoldsAWordOf(stack, AsBytes(key)));
  // What the call leaves depends on the compiler, so look for the wipe too.
  EXPECT_FALSE(std::ranges::search_n(stack, 16 << 10, 0).empty());
}

TEST_F(CallTest, ACallInPlaceIsCountedAndLeavesNoKeyOnTheStack) {
  StartWorkers(1);
  const v1::Operation generate = Generate(kSuite);
  const std::string request = RequestOf(generate).SerializeAsString();
  TestCall call(*services_, *FindMethod(generate.request_case()));
  const Bytes stack = StackAfter([&] {
    Scheduler::StandIn stand_in(*scheduler_);
    call.Start(request, Clock::time_point::max(), &stand_in);
    stand_in.Compute();
  });
  const auto keys = Parsed<v1::GenerateKeyPairResponse>(call.Wait());
  ASSERT_EQ(keys.private_key().raw().size(), 32);
  EXPECT_FALSE(HoldsAWordOf(stack, AsBytes(keys.private_key().raw())));
  EXPECT_EQ(scheduler_->stats().in_place, 1);
  EXPECT_EQ(Sum("isokex_compute_duration_seconds_count"), 1);
  EXPECT_GT(Sum("isokex_caller_work_seconds_total", R"(="client")"), 0);
}

TEST_F(CallTest, ACallInPlaceIsWithheldIfItCannotBeAudited) {
  audit_ = *AuditLog::Open("/dev/null");
  audit_->Close();
  StartWorkers(1);
  const v1::Operation generate = Generate(kSuite);
  TestCall call(*services_, *FindMethod(generate.request_case()));
  Scheduler::StandIn stand_in(*scheduler_);
  call.Start(RequestOf(generate).SerializeAsString(), Clock::time_point::max(),
             &stand_in);
  stand_in.Compute();
  EXPECT_EQ(call.Wait().reason, Reason::kAuditUnavailable);
  EXPECT_EQ(scheduler_->stats().in_place, 1);
}

TEST_F(CallTest, AQueuedCallKeepsItsKeysAndTheKeyringThatItSaw) {
  StartBusyWorker();
  const TestCall& with_raw = Start(Derive(kSuite, kNoRole, raw_));
  const TestCall& with_sealed = Start(Derive(kSuite, kNoRole, sealed_));
  const TestCall& sealing = Start(GenerateSealed(kSuite));
  SetKeyring("b");
  ReleaseWorker();
  for (const TestCall* call : {&with_raw, &with_sealed}) {
    EXPECT_EQ(Parsed<v1::DerivePublicKeyResponse>(call->Wait()).public_key(),
              public_key_);
  }
  Parsed<v1::GenerateKeyPairResponse>(sealing.Wait());
  EXPECT_EQ(Sum("isokex_sealing_key_uses_total", R"(key_id="a",use="seal")"),
            1);
  EXPECT_EQ(Sum("isokex_sealing_key_uses_total", R"(key_id="a",use="open")"),
            1);
  EXPECT_EQ(Sum("isokex_compute_duration_seconds_count", "DerivePublicKey"), 2);
}

TEST_F(CallTest, EachOperationOfABatchIsAnsweredAndCountedByItself) {
  StartWorkers(2);
  v1::BatchRequest batch;
  for (const v1::Operation& operation :
       {Seal(kSuite, kNoRole, raw_), Encapsulate(kSuite, "short"),
        Derive(kSuite, kNoRole, raw_), Validate(kSuite, kNoRole, "short"),
        v1::Operation()}) {
    *batch.add_operations() = operation;
  }
  const auto response = Parsed<v1::BatchResponse>(Start(batch).Wait());
  ASSERT_EQ(response.results_size(), 5);
  EXPECT_TRUE(
      response.results(0).seal_private_key().private_key().has_sealed());
  EXPECT_THAT(response.results(1), IsRefused(Reason::kWrongLength));
  EXPECT_EQ(response.results(2).derive_public_key().public_key(), public_key_);
  EXPECT_EQ(response.results(3).validate_public_key().reason(),
            v1::REASON_WRONG_LENGTH);
  EXPECT_THAT(response.results(4), IsRefused(Reason::kBadField));

  EXPECT_EQ(Sum(kOperationCount, R"(code="OK")"), 3);
  EXPECT_EQ(Sum(kOperationCount, R"(operation="Batch")"), 1);
  EXPECT_EQ(Sum("isokex_queue_duration_seconds_count"), 2);
  EXPECT_EQ(Sum("isokex_refusals_total", "WRONG_LENGTH"), 1);
  EXPECT_EQ(Sum("isokex_invalid_keys_total", "WRONG_LENGTH"), 2);
  EXPECT_EQ(Sum("isokex_client_operations_total"), 5);
}

TEST_F(CallTest, WhatIsCancelledOrLateInTheQueueIsNeitherComputedNorSealed) {
  StartBusyWorker();
  TestCall& batch = Start(Repeat(GenerateSealed(kSuite), 3));
  const TestCall& late = Start(GenerateSealed(kSuite), Clock::now());
  batch.Cancel();
  EXPECT_EQ(batch.Wait().code, kCancelled);
  ReleaseWorker();
  EXPECT_EQ(late.Wait().code, kDeadlineExceeded);
  EXPECT_EQ(Sum(kOperationCount, "CANCELLED"), 3);
  EXPECT_EQ(Sum("dropped"), 4);
  EXPECT_EQ(Sum("isokex_sealing_key_uses_total"), 0);
}

TEST_F(CallTest, FullMemoryRefusesOnlyWhatNeedsAWorker) {
  StartBusyWorker();
  const v1::BatchRequest batch = Repeat(Generate(kSuite), 40);
  const TestCall& accepted = Start(batch);
  EXPECT_EQ(Start(batch).Wait().reason, Reason::kOverloaded);
  EXPECT_EQ(Sum(kOperationCount,
                R"(EXHAUSTED",operation="GenerateKeyPair",suite="X_WING")"),
            40);

  for (int i = 0; i < 20; ++i) Start(Generate(kSuite));
  EXPECT_EQ(calls_.back().Wait().reason, Reason::kOverloaded);
  EXPECT_LE(memory_[0].used(), kMemory);
  EXPECT_EQ(Start(Seal(kSuite, kNoRole, raw_)).Wait().reason,
            Reason::kOverloaded);
  EXPECT_EQ(Start(Encapsulate(kSuite, "short")).Wait().reason,
            Reason::kWrongLength);
  ReleaseWorker();
  EXPECT_EQ(Parsed<v1::BatchResponse>(accepted.Wait()).results_size(), 40);
}

TEST_F(CallTest, ACallThatOutlastsItsCallerLeavesNoMetricOfIt) {
  StartBusyWorker();
  const TestCall& queued = Start(Generate(kSuite));
  EXPECT_EQ(Sum("isokex_client_operations_total"), 1);
  metrics_.SetCallers({});
  ReleaseWorker();
  EXPECT_EQ(queued.Wait().code, kOk);
  EXPECT_EQ(Sum("isokex_", R"(="client")"), 0);
  EXPECT_EQ(Sum(kOperationCount), 2);
}

TEST_F(CallTest, ACallWithoutOperationsIsCountedOnceUnderItsRpc) {
  StartWorkers(1);
  const Method& list = *FindMethod("ListSuites");
  EXPECT_EQ(Parsed<v1::ListSuitesResponse>(
                TestCall(*services_, list).Start("").Wait())
                .suites_size(),
            AllSuites().size());
  EXPECT_EQ(TestCall(*services_, list).Start("\xFF").Wait().reason,
            Reason::kBadField);
  EXPECT_EQ(TestCall(*services_, list, Origin()).Start("").Wait().reason,
            Reason::kCallerNotAllowed);
  EXPECT_EQ(Sum(kOperationCount, R"(operation="ListSuites",suite="none")"), 3);
}

TEST_F(CallTest, EveryCallEndsOnceWhileCancelsSwapsAndScrapesRace) {
  audit_ = *AuditLog::Open("/dev/null");
  StartWorkers(3);
  constexpr int kCallers = 4;
  constexpr int kCallsEach = 150;
  const std::array<v1::Operation, 4> operations = {
      GenerateSealed(kSuite), Derive(kSuite, kNoRole, sealed_),
      Seal(kSuite, kNoRole, sealed_), Encapsulate(kSuite, "short")};
  // Relaxed, so that the test itself orders nothing among its threads.
  std::atomic<int> sent = 0;
  std::atomic<int> cancelled = 0;

  const auto call_and_cancel = [&](int i) {
    const bool is_batch = i % 3 == 0;
    const int count = is_batch ? 1 + (i % 40) : 1;
    const v1::Operation& operation = operations[i % operations.size()];
    v1::BatchRequest batch;
    for (int j = 0; j < count; ++j) {
      *batch.add_operations() = operations[j % operations.size()];
    }
    const auto call = std::make_unique<TestCall>(
        *services_, is_batch ? *FindMethod("Batch")
                             : *FindMethod(operation.request_case()));
    Scheduler::StandIn stand_in(*scheduler_);
    call->Start(is_batch ? batch.SerializeAsString()
                         : RequestOf(operation).SerializeAsString(),
                Clock::time_point::max(), &stand_in);
    if (i % 7 == 0) stand_in.HandOver();
    if (i % 5 == 0) std::this_thread::yield();
    if (i % 5 < 2) call->Cancel();
    stand_in.Compute();

    const Received& received = call->Wait();
    sent.fetch_add(count, std::memory_order_relaxed);
    if (received.code == kCancelled) {
      cancelled.fetch_add(count, std::memory_order_relaxed);
    } else if (received.reason == Reason::kOverloaded) {
      EXPECT_TRUE(is_batch);
    } else if (is_batch) {
      EXPECT_EQ(Parsed<v1::BatchResponse>(received).results_size(), count);
    } else if (operation.has_derive_public_key()) {
      EXPECT_EQ(Parsed<v1::DerivePublicKeyResponse>(received).public_key(),
                public_key_);
    } else {
      EXPECT_EQ(received.code,
                operation.has_encapsulate() ? kInvalidArgument : kOk);
    }
  };

  {
    const std::jthread operator_thread([&](const std::stop_token& stop) {
      for (int i = 0; !stop.stop_requested(); ++i) {
        SetKeyring(i % 2 == 0 ? "b" : "c");
        metrics_.SetCallers({i % 2 == 0 ? "other" : "client"});
        EXPECT_EQ(Sum("isokex_sealing_key_current"), 1);
      }
    });
    std::array<std::jthread, kCallers> callers;
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < kCallsEach; ++i) call_and_cancel(i);
      });
    }
  }
  EXPECT_EQ(Sum(kOperationCount), sent);
  EXPECT_EQ(Sum(kOperationCount, "CANCELLED"), cancelled);
}

}  // namespace
}  // namespace isokex::test
