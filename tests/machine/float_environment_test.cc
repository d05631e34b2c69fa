// A program that calls the library may have set MXCSR to anything. That must
// change no answer, and the program must find it as it was, flags included.

#include <xmmintrin.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "core/engine/catalog.h"
#include "core/engine/executor.h"
#include "core/engine/passes.h"
#include "core/scheme/pass.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"

namespace isokex {
namespace {

constexpr uint32_t kFlushesToZero = _MM_FLUSH_ZERO_ON | 0x40;

// Without its mask, an exception ends the test with a signal.
constexpr uint32_t kSettings[] = {
    _MM_MASK_MASK,
    _MM_MASK_MASK | _MM_ROUND_UP | _MM_EXCEPT_MASK,
    _MM_MASK_MASK | _MM_ROUND_DOWN | kFlushesToZero,
    _MM_ROUND_TOWARD_ZERO,
};

// Stands for the caller's code, which runs in the middle of a computation.
class Caller final : public Pacer, public RandomSource {
 public:
  explicit Caller(uint32_t mxcsr) : expected_(mxcsr) {}

  absl::Status Pause() override {
    ++pauses;
    return Visit();
  }
  absl::Status Fill(MutableByteView out) override {
    Visit().IgnoreError();
    return random_.Fill(out);
  }

  // Runs the work under the caller's MXCSR.
  template <class Work>
  void Run(Work work) {
    const uint32_t usual = _mm_getcsr();
    _mm_setcsr(expected_);
    work();
    const uint32_t after = _mm_getcsr();
    _mm_setcsr(usual);
    EXPECT_EQ(after, expected_);
    EXPECT_EQ(surprises_, 0);
  }

  int pauses = 0;

 private:
  // A flag that this code changes is the caller's too, and must last.
  absl::Status Visit() {
    if (_mm_getcsr() != expected_) ++surprises_;
    expected_ ^= _MM_EXCEPT_DIV_ZERO;
    _mm_setcsr(expected_);
    return absl::OkStatus();
  }

  uint32_t expected_;
  int surprises_ = 0;
  SeededRandom random_{1};
};

class FloatEnvironmentTest
    : public testing::TestWithParam<std::tuple<Backend, uint32_t>> {
 protected:
  void SetUp() override {
    if (!CpuCanRun(backend())) GTEST_SKIP() << "this CPU lacks the back end";
  }

  static Backend backend() { return std::get<Backend>(GetParam()); }
  static uint32_t mxcsr() { return std::get<uint32_t>(GetParam()); }

  // Runs a full pass and a single call, and expects what adx answers under the
  // usual MXCSR. Returns the first answer.
  Response Check(const Request& request) {
    SCOPED_TRACE(testing::Message() << FindSuite(request.suite)->name << " "
                                    << OperationName(request.operation));
    const size_t lanes = backend() == Backend::kAvx2 ? 4 : 8;
    const size_t count = lanes + 1;
    std::vector<Response> expected(count), responses(count);
    SeededRandom random(1);
    Engine::Create({Backend::kAdx})
        ->Run(std::vector(count, request), expected, random);

    std::vector<PassCall> calls;
    calls.reserve(count);
    for (Response& response : responses) calls.push_back({request, response});
    Workspace workspace;
    Caller caller(mxcsr());
    RunStats stats;
    caller.Run([&] {
      stats = RunInPasses(
          *FindScheme(request.suite), *FindOperation(request.operation),
          {backend(), false, {}, workspace, caller, &caller}, calls);
    });
    pauses_ = caller.pauses;
    EXPECT_EQ(stats.lanes_used, lanes);
    for (size_t i = 0; i < count; ++i) {
      EXPECT_EQ(responses[i].status, absl::OkStatus());
      EXPECT_EQ(responses[i].public_key, expected[i].public_key);
      EXPECT_EQ(responses[i].ciphertext, expected[i].ciphertext);
      EXPECT_EQ(responses[i].shared_secret, expected[i].shared_secret);
      EXPECT_EQ(responses[i].j_invariant, expected[i].j_invariant);
    }
    return responses[0];
  }

  int pauses_ = 0;
};

TEST_P(FloatEnvironmentTest, Sidh) {
  for (const Suite suite : {Suite::kSidhP434, Suite::kBigMontP751Of2016}) {
    const Response alice = Check(Generate(suite, Role::kAlice));
    const Response bob =
        Check(Generate(suite, Role::kBob, Encoding::kCompressed));
    Check(Agree(suite, Role::kAlice, alice.private_key, bob.public_key));
    Check(Agree(suite, Role::kBob, bob.private_key, alice.public_key));
    Check(Validate(suite, Role::kAlice, alice.public_key));
    Check(Compress(suite, Role::kAlice, alice.public_key));
    Check(Decompress(suite, Role::kBob, bob.public_key));
  }
}

TEST_P(FloatEnvironmentTest, Sike) {
  for (const Suite suite : {Suite::kSikeP503, Suite::kSikeP434Compressed}) {
    const Response keys = Check(Generate(suite));
    Request encapsulate = Encapsulate(suite, keys.public_key);
    // Validation draws too, in another order in lanes.
    encapsulate.skip_validation = true;
    const Response sent = Check(encapsulate);
    Check(Decapsulate(suite, keys.private_key, sent.ciphertext));
  }
}

TEST_P(FloatEnvironmentTest, Ctidh) {
  const Response keys = Check(Generate(Suite::kCtidh511));
  Check(Validate(Suite::kCtidh511, {}, keys.public_key));
  Check(Agree(Suite::kCtidh511, {}, keys.private_key, keys.public_key));
  EXPECT_GT(pauses_, 100);
}

TEST_P(FloatEnvironmentTest, TheSelfTest) {
  Executor executor = *Executor::Create({backend()});
  absl::Status status;
  Caller(mxcsr()).Run([&] { status = executor.SelfTest(); });
  EXPECT_EQ(status, absl::OkStatus());
}

INSTANTIATE_TEST_SUITE_P(, FloatEnvironmentTest,
                         testing::Combine(testing::Values(Backend::kAvx2,
                                                          Backend::kAvx512F),
                                          testing::ValuesIn(kSettings)));

}  // namespace
}  // namespace isokex
