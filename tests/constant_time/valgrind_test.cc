// Under Valgrind, secrets count as uninitialised memory, so that any branch or
// address that depends on one is an error. The core is the release build.

#include <valgrind/memcheck.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/secret.h"
#include "core/ctidh/primes/csidh_p511.h"
#include "core/ctidh/private_key.h"
#include "core/ctidh/schedule.h"
#include "core/engine/catalog.h"
#include "core/field/inverse.h"
#include "core/field/legendre.h"
#include "core/field/portable/portable.h"
#include "core/sidh/selection.h"
#include "core/standard/shared_keys.h"
#include "core/standard/x25519_steps.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/primes/p1020.h"
#include "tests/core/primes/p511.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/runner.h"

namespace isokex {

// These replace the core's, which do nothing.
void MarkSecret(ByteView bytes) {
  VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
}
void MarkPublic(ByteView bytes) {
  VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
}

namespace {

unsigned ErrorsIn(const std::function<void()>& work) {
  const unsigned before = VALGRIND_COUNT_ERRORS;
  work();
  return VALGRIND_COUNT_ERRORS - before;
}

bool IsSecret(ByteView bytes) {
  Bytes undefined(bytes.size());
  return VALGRIND_GET_VBITS(bytes.data(), undefined.data(), bytes.size()) ==
             1 &&
         undefined != Bytes(bytes.size());
}

// Valgrind's CPUID hides ADX, though it runs the instructions, so the back end
// is named outright. One that has lanes runs full passes.
class ConstantTimeTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override { ASSERT_TRUE(RUNNING_ON_VALGRIND); }

  // What the core returns as a secret must still be marked as one, or the
  // marks were lost on the way and nothing was checked.
  Response Run(const Request& request, DlogMethod dlog = DlogMethod::kTables,
               std::string_view verdict = "VALID") {
    SCOPED_TRACE(testing::Message() << FindSuite(request.suite)->name << " "
                                    << OperationName(request.operation));
    const std::vector pass(
        FindScheme(request.suite)->PlanLanes(GetParam()).lanes, request);
    Response response;
    EXPECT_EQ(ErrorsIn([&] {
                response = runner_.Run(pass, SystemRandom(), dlog).back();
              }),
              0);
    EXPECT_EQ(Verdict(response), verdict);
    EXPECT_TRUE(response.private_key.empty() || IsSecret(response.private_key));
    EXPECT_TRUE(response.shared_secret.empty() ||
                IsSecret(response.shared_secret));
    EXPECT_FALSE(IsSecret(response.public_key) ||
                 IsSecret(response.ciphertext));
    return response;
  }

  // One side validates, since that gives it another ladder.
  void Exchange(Suite suite, Role role, Encoding encoding) {
    const Response keys = Run(Generate(suite, role, encoding));
    const Response accepted = Run({.operation = Operation::kAcceptExchange,
                                   .suite = suite,
                                   .role = Other(role),
                                   .encoding = encoding,
                                   .skip_validation = true,
                                   .public_key = keys.public_key},
                                  DlogMethod::kOnTheFly);
    const Response agreed =
        Run(Agree(suite, role, keys.private_key, accepted.public_key));
    EXPECT_TRUE(
        Declassify(EqualBit(agreed.shared_secret, accepted.shared_secret)));
    EXPECT_EQ(Run(Derive(suite, role, keys.private_key, encoding)).public_key,
              keys.public_key);
  }

  void Encapsulation(Suite suite) {
    const sidh::ParameterSet& set = *SetOf(suite);
    const Response keys = Run(Generate(suite));
    Response sent = Run(Encapsulate(suite, keys.public_key));
    const Response opened =
        Run(Decapsulate(suite, keys.private_key, sent.ciphertext));
    EXPECT_TRUE(Declassify(EqualBit(opened.shared_secret, sent.shared_secret)));
    // Valid points under another message, and a key that is cut after k.
    sent.ciphertext.back() ^= 1;
    const ByteView cut =
        ByteView(keys.private_key)
            .first(set.message_bytes +
                   set.Secrets(set.edition.compresses ? 2 : 3).bytes);
    EXPECT_FALSE(Declassify(EqualBit(
        Run(RejectingImplicitly(Decapsulate(suite, cut, sent.ciphertext)))
            .shared_secret,
        sent.shared_secret)));
    Run(Decapsulate(suite, keys.private_key, sent.ciphertext),
        DlogMethod::kTables, "DECRYPTION_FAILED");
    EXPECT_EQ(Run(Derive(suite, {}, keys.private_key)).public_key,
              keys.public_key);
  }

  // Every operation that handles a secret, of every suite on this prime.
  void CheckPrime(std::string_view prime) {
    int suites = 0;
    for (const SuiteInfo& info : AllSuites()) {
      const sidh::ParameterSet* set = SetOf(info.suite);
      if (set == nullptr || set->prime_name != prime) continue;
      ++suites;
      if (info.kind == Kind::kKem) {
        Encapsulation(info.suite);
        continue;
      }
      Exchange(info.suite, Role::kAlice, Encoding::kPlain);
      Exchange(info.suite, Role::kBob, Encoding::kCompressed);
      Exchange(info.suite, Role::kAlice, Encoding::kCompressed);
      Exchange(info.suite, Role::kBob, Encoding::kPlain);
    }
    EXPECT_GE(suites, 4);
  }

  // Each step's only public part is whether it failed.
  void CheckCtidh(Suite suite) {
    const Response keys = Run(Generate(suite));
    Run(Agree(suite, {}, keys.private_key, keys.public_key));
  }

 private:
  Runner runner_ = {.arithmetic =
                        [](const sidh::ParameterSet& set) {
                          const auto selection =
                              sidh::SelectArithmetic(GetParam(), set);
                          return selection.wide != nullptr ? selection.wide
                                                           : selection.single;
                        },
                    .backend = GetParam()};
};

TEST_P(ConstantTimeTest, P434) { CheckPrime("p434"); }
TEST_P(ConstantTimeTest, P503) { CheckPrime("p503"); }
TEST_P(ConstantTimeTest, P610) { CheckPrime("p610"); }
TEST_P(ConstantTimeTest, P751) { CheckPrime("p751"); }

TEST_P(ConstantTimeTest, Ctidh511) { CheckCtidh(Suite::kCtidh511); }
TEST_P(ConstantTimeTest, Ctidh1024) { CheckCtidh(Suite::kCtidh1024); }
TEST_P(ConstantTimeTest, Ctidh2048) { CheckCtidh(Suite::kCtidh2048); }

// This checks our own part of X25519 and X-Wing, and AWS-LC's ladder with it.
TEST_P(ConstantTimeTest, X25519) {
  X25519Value key = {1, 2, 3}, other_key = {1, 2, 4};
  const X25519Value point = {9};
  MarkSecret(key);
  MarkSecret(other_key);
  Workspace workspace;
  const Resources resources = {GetParam(), true, {}, workspace, SystemRandom()};
  WipedArray<X25519Value> secrets(0);
  EXPECT_EQ(ErrorsIn([&] {
              secrets = X25519Secrets(resources, WipedArray<ByteView>(4, key),
                                      WipedArray<ByteView>(4, point));
              EXPECT_FALSE(HaveOnePrivateKey({.private_key = key},
                                             {.private_key = other_key}));
            }),
            0);
  for (const X25519Value& secret : secrets) EXPECT_TRUE(IsSecret(secret));
}

// Skipping dummy steps is the leak that CTIDH exists to avoid.
TEST_P(ConstantTimeTest, PlantedSkipOfADummyStepIsCaught) {
  const ctidh::ParameterSet& set = ctidh::kCtidh511;
  const auto plans = ctidh::PlanBatches(set.degrees, set.batches);
  const ctidh::Schedule schedule(
      plans, ctidh::ReadExponents(*DrawPrivateKey(set, SystemRandom())));
  [[maybe_unused]] static volatile uint64_t isogenies;
  EXPECT_EQ(ErrorsIn([&] { isogenies = schedule.Next(plans[0]).is_dummy; }), 0);
  VALGRIND_PRINTF("The next error is planted.\n");
  EXPECT_EQ(ErrorsIn([&] {
              if (schedule.Next(plans[0]).is_dummy == 0) isogenies = 1;
            }),
            1);
}

// Sums, products, inversion and the Legendre symbol.
template <class B>
void ExpectConstantTimeField() {
  IntegerOf<B> number = {0x1234567, 0x89abcdef};
  MarkSecret({reinterpret_cast<const uint8_t*>(&number), sizeof number});
  uint64_t square = 0;
  EXPECT_EQ(ErrorsIn([&] {
              const Fp<B> a = Constant<B>(number);
              square = IsSquare(Square(Invert(a + a) - a)).bits();
            }),
            0);
  EXPECT_TRUE(IsSecret({reinterpret_cast<const uint8_t*>(&square), 1}));
  EXPECT_EQ(Declassify(square), 1);
}

TEST_P(ConstantTimeTest, OtherPrimes) {
  if (GetParam() == Backend::kAvx2) GTEST_SKIP() << "it is not built for them";
  if (GetParam() == Backend::kAdx) {
    ExpectConstantTimeField<Adx<P511>>();
    ExpectConstantTimeField<Adx<P1020>>();
  } else {
    ExpectConstantTimeField<Portable<P511>>();
    ExpectConstantTimeField<Portable<P1020>>();
  }
}

TEST_P(ConstantTimeTest, PlantedLeaksAreCaught) {
  const Response alice = Run(Generate(Suite::kSidhP434, Role::kAlice));
  const Response bob = Run(Generate(Suite::kSidhP434, Role::kBob));
  const uint8_t byte = Run(Agree(Suite::kSidhP434, Role::kAlice,
                                 alice.private_key, bob.public_key))
                           .shared_secret[0];
  static volatile uint8_t table[256];
  VALGRIND_PRINTF("The next two errors are planted.\n");
  EXPECT_EQ(ErrorsIn([&] {
              if (byte > 100) table[0] = 1;
            }),
            1);
  EXPECT_EQ(ErrorsIn([&] { table[1] = table[byte]; }), 1);
}

INSTANTIATE_TEST_SUITE_P(, ConstantTimeTest,
                         testing::Values(Backend::kPortable, Backend::kAdx,
                                         Backend::kAvx2),
                         [](const auto& info) {
                           return std::string(BackendName(info.param));
                         });

}  // namespace
}  // namespace isokex
