// Runs whole operations on different keys, and compares where the code went and
// what memory it touched. The core is the release build.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/secret.h"
#include "core/kat/nist_drbg.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/aarch64/tracing.h"

namespace isokex {
namespace {

// The core may branch on what it declares public, such as a public key or the
// failure of a step of CTIDH. So one run records those values, and the runs
// that are compared are all given them in place of their own.
struct PublicValues {
  enum class Mode { kIgnore, kRecord, kReplay } mode = Mode::kIgnore;
  Bytes bytes;
  size_t replayed = 0;
} public_values;

}  // namespace

// This replaces the core's, which does nothing.
void MarkPublic(ByteView bytes) {
  auto& [mode, recorded, replayed] = public_values;
  if (mode == PublicValues::Mode::kRecord)
    recorded.insert(recorded.end(), bytes.begin(), bytes.end());
  if (mode == PublicValues::Mode::kReplay &&
      replayed + bytes.size() <= recorded.size()) {
    std::copy_n(&recorded[replayed], bytes.size(),
                const_cast<uint8_t*>(bytes.data()));
    replayed += bytes.size();
  }
}

namespace {

// llvm-symbolizer names the place from this offset.
void ReportParting(const std::vector<TracedBlock>& first,
                   const std::vector<TracedBlock>& second) {
  const auto parted =
      std::ranges::mismatch(first, second, {}, &TracedBlock::address,
                            &TracedBlock::address)
          .in1;
  Dl_info program;
  dladdr(&public_values, &program);
  ADD_FAILURE() << "the paths part after the block at 0x" << std::hex
                << parted[-1].address -
                       reinterpret_cast<uintptr_t>(program.dli_fbase);
}

class OperationTraceTest : public testing::Test {
 protected:
  using TwoKeys = std::array<Response, 2>;

  TwoKeys Keys(Suite suite, Role role) {
    TwoKeys keys = {engine_.Run({.suite = suite, .role = role}, random_),
                    engine_.Run({.suite = suite, .role = role}, random_)};
    // SIKE's private keys hold their public key, which must be the same too.
    const auto held =
        std::ranges::search(keys[1].private_key, keys[1].public_key);
    std::copy_n(keys[0].public_key.begin(), held.size(), held.begin());
    return keys;
  }

  // Returns whether the request leaves one trace with both private keys.
  bool LeavesOneTrace(Request request, const TwoKeys& keys,
                      void (*afterwards)(const Response&) = nullptr) {
    SecretBytes key = keys[0].private_key;
    request.private_key = key;
    const auto work = [&] {
      NistDrbg coins(Bytes(NistDrbg::kSeedBytes, 1));
      const Response response = engine_.Run(request, coins);
      EXPECT_TRUE(response.status.ok()) << response.status;
      if (afterwards != nullptr) afterwards(response);
    };
    // The first run builds tables, and may declare more to be public.
    if (FindSuite(request.suite)->kind != Kind::kNonInteractive) work();
    public_values = {.mode = PublicValues::Mode::kRecord};
    work();
    public_values.mode = PublicValues::Mode::kReplay;
    std::array<Trace, 2> traces;
    for (size_t i = 0; i < keys.size(); ++i) {
      std::ranges::copy(keys[i].private_key, key.begin());
      traces[i] = TraceOf(work);
    }
    if (traces[0].path != traces[1].path) {
      std::array<std::vector<TracedBlock>, 2> paths;
      for (size_t i = 0; i < keys.size(); ++i) {
        std::ranges::copy(keys[i].private_key, key.begin());
        paths[i] = BlocksOf(work);
      }
      ReportParting(paths[0], paths[1]);
    }
    public_values = {};
    EXPECT_GT(traces[0].instructions, 1'000'000);
    return traces[0] == traces[1];
  }

  void Check(const SuiteInfo& suite, Role role) {
    SCOPED_TRACE(suite.name);
    const TwoKeys keys = Keys(suite.suite, role);
    Request request = {Operation::kDerivePublicKey, suite.suite, role};
    // CTIDH's is the same action as for a secret.
    if (suite.kind != Kind::kNonInteractive)
      EXPECT_TRUE(LeavesOneTrace(request, keys));

    const bool is_kem = suite.kind == Kind::kKem;
    const Response peer =
        engine_.Run({.operation = is_kem ? Operation::kEncapsulate
                                         : Operation::kAcceptExchange,
                     .suite = suite.suite,
                     .role = role == Role::kUnspecified ? role
                             : role == Role::kAlice     ? Role::kBob
                                                        : Role::kAlice,
                     .public_key = keys[0].public_key},
                    random_);
    request.operation =
        is_kem ? Operation::kDecapsulate : Operation::kComputeSharedSecret;
    request.public_key = peer.public_key;
    // The first key accepts it, and the second rejects it.
    request.ciphertext = peer.ciphertext;
    request.implicit_rejection = is_kem;
    EXPECT_TRUE(LeavesOneTrace(request, keys));
  }

  void CheckSuitesOf(std::string_view part_of_name) {
    int checked = 0;
    for (const SuiteInfo& suite : AllSuites()) {
      // The other half of a hybrid is not our code.
      if (suite.name.find(part_of_name) == std::string_view::npos ||
          suite.name.ends_with("X25519"))
        continue;
      for (const KeySizes& sizes : suite.key_sizes) Check(suite, sizes.role);
      ++checked;
    }
    EXPECT_GT(checked, 0);
  }

 private:
  Engine engine_ = *Engine::Create({Backend::kArm64});
  NistDrbg random_{Bytes(NistDrbg::kSeedBytes, 0)};
};

TEST_F(OperationTraceTest, P434) { CheckSuitesOf("P434"); }
TEST_F(OperationTraceTest, P503) { CheckSuitesOf("P503"); }
TEST_F(OperationTraceTest, P610) { CheckSuitesOf("P610"); }
TEST_F(OperationTraceTest, P751) { CheckSuitesOf("P751"); }
TEST_F(OperationTraceTest, Ctidh511) { CheckSuitesOf("CTIDH_511"); }
TEST_F(OperationTraceTest, Ctidh512) { CheckSuitesOf("CTIDH_512"); }
TEST_F(OperationTraceTest, Ctidh1024) { CheckSuitesOf("CTIDH_1024"); }
TEST_F(OperationTraceTest, Ctidh2048) { CheckSuitesOf("CTIDH_2048"); }

TEST_F(OperationTraceTest, APlantedLookUpBySecretIsCaught) {
  const Response bob = Keys(Suite::kSidhP434, Role::kBob)[0];
  EXPECT_FALSE(LeavesOneTrace({.operation = Operation::kComputeSharedSecret,
                               .suite = Suite::kSidhP434,
                               .role = Role::kAlice,
                               .public_key = bob.public_key},
                              Keys(Suite::kSidhP434, Role::kAlice),
                              [](const Response& response) {
                                static volatile uint8_t table[256];
                                table[0] = table[response.shared_secret[0]];
                              }));
}

}  // namespace
}  // namespace isokex
