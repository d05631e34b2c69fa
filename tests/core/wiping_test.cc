// Runs passes on a painted stack, and looks at what they leave on it.

#include <pthread.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iostream>
#include <vector>

#include "core/engine/passes.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

constexpr uint8_t kPaint = 0xa5;

// The part of the stack that `work` touched.
Bytes StackAfter(std::function<void()> work) {
  Bytes stack(2 * kEngineStackBytes, kPaint);
  struct Thread {
    std::function<void()> work;
    const uint8_t* top;
  } state = {std::move(work), nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread;
  const auto run = [](void* argument) -> void* {
    static_cast<Thread*>(argument)->top =
        static_cast<uint8_t*>(__builtin_frame_address(0));
    static_cast<Thread*>(argument)->work();
    return nullptr;
  };
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &state), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  stack.resize(state.top - stack.data());
  stack.erase(stack.begin(), std::ranges::find_if(stack, [](uint8_t byte) {
                return byte != kPaint;
              }));
  return stack;
}

bool HoldsAWordOf(const Bytes& stack, ByteView key) {
  for (size_t at = 0; at + 8 <= key.size(); at += 8) {
    if (!std::ranges::search(stack, key.subspan(at, 8)).empty()) return true;
  }
  return false;
}

// As RunInPasses, without its cleaning up.
void RunUnwiped(const Scheme& scheme, const OperationSpec& operation,
                const Request& request, DlogMethod dlog) {
  Workspace workspace;
  Response response;
  const PassCall call = {request, response};
  operation.implementation.run(
      scheme, Pass({Backend::kPortable, false, dlog, workspace, SystemRandom()},
                   {&call, 1}));
}

TEST(WorkspaceTest, ReleaseWipesAllThatWasTaken) {
  Workspace workspace;
  // The second takes a block of its own.
  const std::span<uint8_t> arrays[] = {workspace.Take<uint8_t>(100),
                                       workspace.Take<uint8_t>(8 << 20)};
  for (const auto array : arrays) std::ranges::fill(array, kPaint);
  workspace.Release();
  for (const auto array : arrays)
    EXPECT_EQ(std::ranges::count(array, 0), array.size());
}

class WipingTest : public testing::TestWithParam<Runner> {
 protected:
  void Check(const Request& request) {
    if (!GetParam().Has(request.suite)) return;
    const SuiteInfo& suite = *FindSuite(request.suite);
    const sidh::ParameterSet& set = *SetOf(request.suite);
    SCOPED_TRACE(testing::Message()
                 << suite.name << " " << OperationName(request.operation));
    const auto scheme = SchemeOn(GetParam().selector(), request.suite);
    // The first use builds tables, which is as deep as any.
    const Bytes unwiped = StackAfter([&] {
      for (const DlogMethod dlog : {DlogMethod::kTables, DlogMethod::kOnTheFly})
        RunUnwiped(*scheme, *FindOperation(request.operation), request, dlog);
    });
    EXPECT_LT(unwiped.size(), GetParam().arithmetic(set)->stack_bytes());
    deepest_ = std::max(deepest_, unwiped.size());

    const Bytes wiped = StackAfter(
        [&] { EXPECT_EQ(Verdict(GetParam().Run(request)), "VALID"); });
    EXPECT_LT(wiped.size(), kEngineStackBytes);
    if (request.private_key.empty()) return;
    const size_t start = suite.kind == Kind::kKem ? set.message_bytes : 0;
    const ByteView scalar = request.private_key.subspan(start, 24);

    EXPECT_FALSE(HoldsAWordOf(wiped, scalar));
  }

  size_t deepest_ = 0;
};

TEST_P(WipingTest, NoPrivateKeyIsLeftAndTheStackSuffices) {
  Engine engine = *Engine::Create({Backend::kPortable});
  for (const Suite suite : {Suite::kSidhP610Compressed, Suite::kSidhP751,
                            Suite::kBigMontP751Of2016}) {
    const Response alice =
        engine.Run(Generate(suite, Role::kAlice, Encoding::kCompressed));
    const Response bob =
        engine.Run(Generate(suite, Role::kBob, Encoding::kCompressed));
    Check(
        Derive(suite, Role::kAlice, alice.private_key, Encoding::kCompressed));
    Check(Derive(suite, Role::kBob, bob.private_key, Encoding::kCompressed));
    Check(Agree(suite, Role::kAlice, alice.private_key, bob.public_key));
    Check(Agree(suite, Role::kBob, bob.private_key, alice.public_key));
    Check(Compress(suite, Role::kAlice, alice.public_key));
  }
  for (const Suite suite : {Suite::kSikeP503, Suite::kSikeP434Compressed}) {
    const Response keys = engine.Run(Generate(suite));
    Check(Encapsulate(suite, keys.public_key));
    Check(Decapsulate(
        suite, keys.private_key,
        engine.Run(Encapsulate(suite, keys.public_key)).ciphertext));
  }

  std::cout << GetParam().name << " used " << deepest_ / 1024
            << " KiB of stack\n";
}

// An operation that leaves the private key deep in the stack.
constexpr Implementation kCareless = {
    .run = [](const Scheme& /*scheme*/, const Pass& pass) {
      volatile uint8_t frame[32 * 1024];
      std::ranges::copy(pass.first_request().private_key, frame);
    }};

TEST_P(WipingTest, APlantedKeyIsFoundUnlessWiped) {
  const OperationSpec careless = {.implementation = kCareless};
  const Request request = Derive({}, {}, AsBytes("a private key, of a kind"));
  for (const Suite suite : {Suite::kSidhP610, Suite::kXWing}) {
    const auto scheme = SchemeOn(GetParam().selector(), suite);
    EXPECT_TRUE(HoldsAWordOf(
        StackAfter([&] { RunUnwiped(*scheme, careless, request, {}); }),
        request.private_key));
    const Bytes wiped = StackAfter([&] {
      Workspace workspace;
      Response response;
      const PassCall call = {request, response};
      RunInPasses(*scheme, careless,
                  {Backend::kPortable, false, {}, workspace, SystemRandom()},
                  {&call, 1});
    });
    EXPECT_FALSE(HoldsAWordOf(wiped, request.private_key));
  }
}

std::vector<Runner> Runners() {
  std::vector<Runner> runners = RealRunners();
  runners.push_back(EmulatedSingleCall());
  return runners;
}

INSTANTIATE_TEST_SUITE_P(, WipingTest, testing::ValuesIn(Runners()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace isokex
