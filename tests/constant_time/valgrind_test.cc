// Under Valgrind, secrets count as uninitialised memory, so that any branch or
// address that depends on one is an error. The core is the release build.

#include <valgrind/memcheck.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "core/backends/selection.h"
#include "core/base/secret.h"
#include "core/schemes/catalog.h"
#include "core/suite.h"
#include "gtest/gtest.h"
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
// is named outright.
class ConstantTimeTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override { ASSERT_TRUE(RUNNING_ON_VALGRIND); }

  // What the core returns as a secret must still be marked as one, or the
  // marks were lost on the way and nothing was checked.
  Response Run(const Request& request, DlogMethod dlog = DlogMethod::kTables) {
    SCOPED_TRACE(testing::Message() << FindSuite(request.suite)->name << " "
                                    << OperationName(request.operation));
    Response response;
    EXPECT_EQ(ErrorsIn([&] {
                response = runner_.Run({&request, 1}, SystemRandom(), dlog)[0];
              }),
              0);
    EXPECT_EQ(Verdict(response), "VALID");
    EXPECT_TRUE(response.private_key.empty() || IsSecret(response.private_key));
    EXPECT_TRUE(response.shared_secret.empty() ||
                IsSecret(response.shared_secret));
    EXPECT_FALSE(IsSecret(response.public_key) ||
                 IsSecret(response.ciphertext));
    return response;
  }

  void Exchange(Suite suite, Encoding encoding) {
    const Response alice = Run(Generate(suite, Role::kAlice, encoding));
    const Response bob =
        Run(Generate(suite, Role::kBob, encoding), DlogMethod::kOnTheFly);
    // Validation handles no secret, and would only take time.
    const Response first = Run(
        Agree(suite, Role::kAlice, alice.private_key, bob.public_key, true));
    const Response second =
        Run(Agree(suite, Role::kBob, bob.private_key, alice.public_key, true));
    EXPECT_TRUE(
        Declassify(EqualBit(first.shared_secret, second.shared_secret)));
  }

  void Encapsulation(const SuiteInfo& info) {
    const Response keys = Run(Generate(info.suite));
    Response sent = Run(Encapsulate(info.suite, keys.public_key));
    const Response opened =
        Run(Decapsulate(info.suite, keys.private_key, sent.ciphertext));
    EXPECT_TRUE(Declassify(EqualBit(opened.shared_secret, sent.shared_secret)));
    if (FindSpec(info.suite)->set->e2 != P434::kE2) return;
    // Valid points under another message, and a key that is cut after k.
    sent.ciphertext.back() ^= 1;
    const ByteView cut =
        ByteView(keys.private_key)
            .first(info.name.ends_with("COMPRESSED") ? 43 : 44);
    EXPECT_FALSE(Declassify(EqualBit(
        Run(Decapsulate(info.suite, cut, sent.ciphertext)).shared_secret,
        sent.shared_secret)));
    EXPECT_EQ(Run(Derive(info.suite, {}, keys.private_key)).public_key,
              keys.public_key);
  }

 private:
  Runner runner_ = {"", [](const ParameterSet& set) {
                      return SelectArithmetic(GetParam(), set).single;
                    }};
};

TEST_P(ConstantTimeTest, NoSecretSteersABranchOrAnAddress) {
  for (const SuiteInfo& info : AllSuites()) {
    if (info.kind == Kind::kKeyExchange) {
      Exchange(info.suite, Encoding::kUnspecified);
    } else if (info.suite != Suite::kXWing) {
      Encapsulation(info);
    }
  }
  Exchange(Suite::kSidhP434, Encoding::kCompressed);
  Exchange(Suite::kSidhP751Of2016, Encoding::kCompressed);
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
                         testing::Values(Backend::kPortable, Backend::kAdx),
                         [](const auto& info) {
                           return std::string(BackendName(info.param));
                         });

}  // namespace
}  // namespace isokex
