// X-Wing, ML-KEM and X25519 in passes of several calls: shared keys, X25519's
// lanes, and what they leave on the stack.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/engine/catalog.h"
#include "core/engine/operations.h"
#include "core/primitives/x25519.h"
#include "core/standard/shared_keys.h"
#include "core/standard/x25519_steps.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/checklist.h"
#include "tests/core/support/emulated_ladders.h"
#include "tests/core/support/painted_stack.h"

namespace isokex {
namespace {

constexpr Suite kSuites[] = {Suite::kXWing, Suite::kMlKem768, Suite::kMlKem1024,
                             Suite::kX25519};

Bytes Drawn(RandomSource& random) {
  Bytes value(kX25519Bytes);
  EXPECT_TRUE(random.Fill(value).ok());
  return value;
}

// These are small numbers, those around p and 2^255, the points of order 8, and
// runs of ones that end at the borders of limbs. Each also comes with its top
// bit set.
std::vector<Bytes> EdgeValues() {
  std::vector<Bytes> values = {
      FromHex(
          "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
      FromHex(
          "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157")};
  for (const uint8_t low : {0, 1, 2, 9}) values.emplace_back(32)[0] = low;
  for (const uint8_t low : {0xeb, 0xec, 0xed, 0xee, 0xef, 0xff}) {
    values.emplace_back(32, 0xff)[0] = low;
    values.back()[31] = 0x7f;
  }
  for (const int ones : {26, 51, 77, 102, 128, 153, 179, 204, 230}) {
    Bytes& value = values.emplace_back(32);
    for (int bit = 0; bit < ones; ++bit) value[bit / 8] |= 1 << bit % 8;
  }
  for (size_t i = 0, count = values.size(); i < count; ++i) {
    values.push_back(Bytes(values[i]));
    values.back()[31] |= 0x80;
  }
  return values;
}

// Each pair is a private key and a point.
std::vector<std::pair<Bytes, Bytes>> LadderInputs(int fresh) {
  SeededRandom random(25519);
  std::vector<std::pair<Bytes, Bytes>> inputs;
  for (const Bytes& edge : EdgeValues()) {
    inputs.emplace_back(edge, Drawn(random));
    inputs.emplace_back(Drawn(random), edge);
    inputs.emplace_back(Bytes(32, 0xff), edge);
  }
  for (int i = 0; i < fresh; ++i)
    inputs.emplace_back(Drawn(random), Drawn(random));
  return inputs;
}

std::string LibrarySecret(ByteView key, ByteView point) {
  X25519Value secret;
  WriteX25519Secret(key, point, secret);
  return ToHex(secret);
}

class X25519BackendTest : public testing::TestWithParam<std::string_view> {};

TEST_P(X25519BackendTest, AgreesWithTheLibraryOnEveryCount) {
  const auto available = AvailableBackends();
  const auto backend = std::ranges::find(available, GetParam(), BackendName);
  if (backend == available.end()) GTEST_SKIP() << "this CPU cannot run it";
  const auto inputs = LadderInputs(600);
  Workspace workspace;
  const Resources resources = {*backend, true, {}, workspace, SystemRandom()};
  for (size_t first = 0, count = 1; first + count <= inputs.size();
       first += count, count = count % kMaxLanes + 1) {
    WipedArray<ByteView> keys(count), points(count);
    for (size_t i = 0; i < count; ++i) {
      keys[i] = inputs[first + i].first;
      points[i] = inputs[first + i].second;
    }
    const auto secrets = X25519Secrets(resources, keys, points);
    for (size_t i = 0; i < count; ++i) {
      ASSERT_EQ(ToHex(secrets[i]), LibrarySecret(keys[i], points[i]))
          << first + i;
    }
  }
}

// The first name is "auto".
INSTANTIATE_TEST_SUITE_P(, X25519BackendTest,
                         testing::ValuesIn(kBackendNames.begin() + 1,
                                           kBackendNames.end()),
                         [](const auto& each) {
                           return std::string(each.param);
                         });

TEST(X25519LanesTest, TheEmulatedKernelsAgreeWithTheLibrary) {
  const auto inputs = LadderInputs(66);
  ASSERT_EQ(inputs.size() % kMaxLanes, 0);
  for (const auto run : x25519::kEmulatedLadders) {
    for (size_t first = 0; first < inputs.size(); first += kMaxLanes) {
      x25519::Block block;
      for (size_t lane = 0; lane < kMaxLanes; ++lane) {
        for (size_t i = 0; i < 4; ++i) {
          const auto& [key, point] = inputs[first + lane];
          std::memcpy(&block.scalar[i][lane], &key[8 * i], 8);
          std::memcpy(&block.point[i][lane], &point[8 * i], 8);
        }
      }
      run(block);
      for (size_t lane = 0; lane < kMaxLanes; ++lane) {
        X25519Value secret;
        for (size_t i = 0; i < 4; ++i)
          std::memcpy(&secret[8 * i], &block.point[i][lane], 8);
        const auto& [key, point] = inputs[first + lane];
        ASSERT_EQ(ToHex(secret), LibrarySecret(key, point)) << first + lane;
      }
    }
  }
}

TEST(X25519LanesTest, APointIsRefusedExactlyIfItsSecretIsZero) {
  int refused = 0;
  for (const Bytes& point : EdgeValues()) {
    const bool is_zero =
        LibrarySecret(Bytes(32, 7), point) == std::string(64, '0');
    EXPECT_EQ(RefuseSmallOrderX25519Vartime("", point).ok(), !is_zero)
        << ToHex(point);
    refused += is_zero ? 1 : 0;
  }
  EXPECT_EQ(refused, 14);
}

TEST(SharedKeysTest, AKeyIsExpandedOnceForEachCallerThatSendsIt) {
  const Bytes key(32, 1), same(32, 1), longer(64, 1);
  Bytes other = key;
  other.back() ^= 1;
  const Request requests[] = {
      {.private_key = key},    {.private_key = other},
      {.private_key = same},   {.private_key = key, .caller_id = 2},
      {.private_key = longer}, {.private_key = same, .caller_id = 2},
      {.private_key = other}};
  std::vector<Response> responses(std::size(requests));
  std::vector<PassCall> calls;
  calls.reserve(responses.size());
  for (size_t i = 0; i < responses.size(); ++i)
    calls.push_back({requests[i], responses[i]});
  Workspace workspace;
  const Resources resources = {{}, true, {}, workspace, SystemRandom()};
  int expansions = 0;
  std::vector<int> given;
  for (const auto& expanded : ExpandPrivateKeys<int>(
           Pass(resources, calls),
           [&](ByteView) -> absl::StatusOr<int> { return ++expansions; })) {
    given.push_back(**expanded);
  }
  EXPECT_EQ(given, std::vector({1, 2, 1, 3, 4, 3, 2}));
}

// This makes requests of every operation that a suite has. They use three keys
// in turn, and every fifth has a public key and ciphertexts that are refused or
// rejected.
class Mixture {
 public:
  Mixture(Suite suite, size_t count) {
    Engine engine = *Engine::Create();
    SeededRandom random(3);
    const auto keep = [&](const Request& request) -> Response& {
      return kept_.emplace_back(engine.Run(request, random));
    };
    const Response* const pairs[] = {
        &keep(Generate(suite)), &keep(Generate(suite)), &keep(Generate(suite))};
    for (size_t i = 0; i < count; ++i) {
      Request request = {.suite = suite,
                         .private_key = pairs[i % 3]->private_key,
                         .public_key = pairs[i % 3]->public_key,
                         .plaintext = AsBytes("a message"),
                         .new_suite = Suite::kXWing,
                         .new_public_key = next_.public_key};
      request.operation = Operation::kEncapsulate;
      Response& sent = keep(request);
      request.operation = Operation::kEncrypt;
      Response& message = keep(request);
      if (i % 5 == 4) {
        Bytes& bad = keep(Generate(suite)).public_key;
        std::ranges::fill(bad, suite == Suite::kX25519 ? 0 : 0xff);
        request.public_key = bad;
        std::ranges::fill(sent.ciphertext, 0);
        std::ranges::fill(message.ciphertext, 0);
      }
      for (const Operation operation : FindSuite(suite)->operations) {
        request.operation = operation;
        request.ciphertext =
            (operation == Operation::kDecapsulate ? sent : message).ciphertext;
        requests_[operation].push_back(request);
      }
    }
  }

  const auto& requests() const { return requests_; }

 private:
  Response next_ = Engine::Create()->Run(Generate(Suite::kXWing));
  std::deque<Response> kept_;
  std::map<Operation, std::vector<Request>> requests_;
};

std::string Summary(const Response& response) {
  return Verdict(response) + " " + ToHex(response.private_key) + " " +
         ToHex(response.public_key) + " " + ToHex(response.ciphertext) + " " +
         ToHex(response.shared_secret) + " " + ToHex(response.plaintext);
}

TEST(StandardPassesTest, APassGivesWhatItsCallsGiveAlone) {
  for (const Suite suite : kSuites) {
    const Mixture mixture(suite, 39);
    for (const auto& [operation, requests] : mixture.requests()) {
      SeededRandom for_singles(4);
      std::vector<std::string> alone;
      for (const Request& request : requests)
        alone.push_back(Summary(Engine::Create()->Run(request, for_singles)));
      for (const Backend backend : AvailableBackends()) {
        SCOPED_TRACE(testing::Message() << FindSuite(suite)->name << " "
                                        << OperationName(operation) << " "
                                        << BackendName(backend));
        SeededRandom random(4);
        std::vector<Response> responses(requests.size());
        const RunStats stats =
            Engine::Create({backend})->Run(requests, responses, random);
        EXPECT_EQ(stats.lane_passes, 2);
        EXPECT_EQ(stats.lanes_offered, 40);
        for (size_t i = 0; i < alone.size(); ++i)
          EXPECT_EQ(Summary(responses[i]), alone[i]) << i;
      }
    }
  }
}

// The sanitizers move frames off the stack, or make them larger.
#if !__has_feature(address_sanitizer)
TEST(StandardPassesTest, TheWipedStackCoversAllThatIsUsed) {
  for (const Suite suite : kSuites) {
    const Scheme& scheme = *FindScheme(suite);
    const Mixture mixture(suite, kMaxLanes);
    for (const size_t count : {size_t{1}, kMaxLanes}) {
      size_t deepest = 0;
      for (const auto& [operation, requests] : mixture.requests()) {
        // Its second half is a pass of its own, which is wiped by itself.
        if (operation == Operation::kReencrypt) continue;
        for (const Backend backend : AvailableBackends()) {
          Workspace workspace;
          const Resources resources = {
              backend, count > 1, {}, workspace, SystemRandom()};
          std::vector<Response> responses(count);
          std::vector<PassCall> calls;
          calls.reserve(count);
          for (size_t i = 0; i < count; ++i)
            calls.push_back({requests[i], responses[i]});
          const size_t used = StackAfter([&] {
                                FindOperation(operation)->implementation.run(
                                    scheme, Pass(resources, calls));
                              }).size();
          EXPECT_LT(used, scheme.StackBytes(resources))
              << FindSuite(suite)->name << " " << OperationName(operation);
          deepest = std::max(deepest, used);
        }
      }
      std::cout << count << " calls of " << FindSuite(suite)->name << " used "
                << deepest << " bytes of stack\n";
    }
  }
}
#endif

}  // namespace
}  // namespace isokex
