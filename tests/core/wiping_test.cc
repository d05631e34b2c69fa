// Runs passes on a painted stack, and looks at what they leave on it.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iostream>
#include <vector>

#include "core/engine/catalog.h"
#include "core/engine/passes.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/painted_stack.h"
#include "tests/core/support/runner.h"

namespace isokex {
namespace {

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
      volatile uint8_t frame[24 * 1024];
      std::ranges::copy(pass.first_request().private_key, frame);
    }};

TEST_P(WipingTest, APlantedKeyIsFoundUnlessWiped) {
  const OperationSpec careless = {.operation = Operation::kDerivePublicKey,
                                  .implementation = kCareless};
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

TEST(CtidhWipingTest, NoPrivateKeyIsLeftAndTheStackSuffices) {
  for (const Backend backend : AvailableBackends()) {
    for (const Suite suite :
         {Suite::kCtidh511, Suite::kCtidh1024X25519, Suite::kCtidh2048}) {
      if (backend < AvailableBackends().back() && suite != Suite::kCtidh511)
        continue;
      const Scheme& scheme = *FindScheme(suite);
      const SecretBytes key =
          Engine::Create()->Run(Generate(suite)).private_key;
      // The end of a key is often all zeros.
      const ByteView telling =
          ByteView(key).first(suite == Suite::kCtidh2048 ? 0 : 32);
      const Request request = Derive(suite, {}, key);
      for (const size_t count : {size_t{1}, scheme.PlanLanes(backend).lanes}) {
        SCOPED_TRACE(testing::Message()
                     << FindSuite(suite)->name << " " << BackendName(backend)
                     << " " << count);
        Workspace workspace;
        std::vector<Response> responses(count);
        std::vector<PassCall> calls;
        calls.reserve(count);
        for (Response& response : responses)
          calls.push_back({request, response});
        const Resources resources = {
            backend, count > 1, {}, workspace, SystemRandom()};
        const Bytes unwiped =
            StackAfter([&] { scheme.DerivePublicKey(Pass(resources, calls)); });
        EXPECT_LT(unwiped.size(), scheme.StackBytes(resources));
        EXPECT_LT(scheme.StackBytes(resources), kEngineStackBytes);
        if (telling.empty()) continue;
        EXPECT_FALSE(HoldsAWordOf(
            StackAfter([&] {
              RunInPasses(scheme, *FindOperation(request.operation), resources,
                          calls);
            }),
            telling));
      }
    }
  }
}

TEST(ReencryptWipingTest, WhatWasMovedIsNotLeftOnTheStack) {
  Engine engine = *Engine::Create();
  const Response next = engine.Run(Generate(Suite::kXWing));
  const Response sike = engine.Run(Generate(Suite::kSikeP434));
  const Response sent =
      engine.Run(Encapsulate(Suite::kSikeP434, sike.public_key));
  Request move = {.operation = Operation::kReencrypt,
                  .suite = Suite::kSikeP434,
                  .private_key = sike.private_key,
                  .ciphertext = sent.ciphertext,
                  .new_suite = Suite::kXWing,
                  .new_public_key = next.public_key};
  Response moved;
  EXPECT_FALSE(HoldsAWordOf(StackAfter([&] { moved = engine.Run(move); }),
                            sent.shared_secret));
  move.suite = Suite::kXWing;
  move.private_key = next.private_key;
  move.ciphertext = moved.ciphertext;
  EXPECT_FALSE(HoldsAWordOf(
      StackAfter([&] { EXPECT_EQ(Verdict(engine.Run(move)), "VALID"); }),
      sent.shared_secret));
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
