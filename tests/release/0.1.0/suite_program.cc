// A program as a user of release 0.1.0 wrote it. It uses every declaration of
// that release's core/suite.h, and of the headers that it exports.
//
// Never edit it. If it stops compiling or passing, so have users' programs.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/suite.h"

#define REQUIRE(...)                                                          \
  do {                                                                        \
    if (!(__VA_ARGS__)) {                                                     \
      std::fprintf(stderr, "line %d is false: %s\n", __LINE__, #__VA_ARGS__); \
      std::exit(EXIT_FAILURE);                                                \
    }                                                                         \
  } while (false)

namespace {

using namespace isokex;  // NOLINT(google-build-using-namespace)

template <class Enum>
constexpr bool CountFrom(int number, std::initializer_list<Enum> values) {
  static_assert(std::is_same_v<std::underlying_type_t<Enum>, int>);
  for (const Enum value : values) {
    if (static_cast<int>(value) != number++) return false;
  }
  return true;
}

static_assert(static_cast<int>(Suite::kUnspecified) == 0);
static_assert(CountFrom(1, {Kind::kKeyExchange, Kind::kKem}));
static_assert(CountFrom(1, {Security::kBroken, Security::kClassicalOnly,
                            Security::kPostQuantum}));
static_assert(CountFrom(0, {Role::kUnspecified, Role::kAlice, Role::kBob}));
static_assert(CountFrom(0, {Encoding::kUnspecified, Encoding::kPlain,
                            Encoding::kCompressed}));
static_assert(CountFrom(0, {Backend::kAuto, Backend::kPortable, Backend::kAdx,
                            Backend::kAvx512F, Backend::kAvx512Ifma}));
static_assert(CountFrom(0, {DlogMethod::kTables, DlogMethod::kOnTheFly}));
static_assert(kMaxLanes >= 8);
static_assert(kEngineStackBytes > 0);
static_assert(IsKeyFault(Reason::kWrongLength));
static_assert(std::is_nothrow_move_constructible_v<Engine>);
static_assert(std::is_nothrow_move_assignable_v<Engine>);
static_assert(std::is_same_v<Bytes, std::vector<uint8_t>>);
static_assert(std::is_same_v<ByteView, std::span<const uint8_t>>);
static_assert(std::is_same_v<MutableByteView, std::span<uint8_t>>);
static_assert(
    std::is_same_v<SecretBytes::allocator_type, WipingAllocator<uint8_t>>);

bool Same(ByteView a, ByteView b) { return std::ranges::equal(a, b); }

// Yields 0, 1, 2 and so on.
class Counter : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    for (uint8_t& byte : out) byte = next_++;
    return absl::OkStatus();
  }

 private:
  uint8_t next_ = 0;
};

void UseBytes() {
  REQUIRE(AsString(AsBytes("abc")) == "abc");
  SecretBytes secret = {1, 2, 3};
  Wipe(secret.data(), 2);
  REQUIRE(secret == SecretBytes{0, 0, 3});
  WipeStack(4096);

  WipingAllocator<int> allocator{WipingAllocator<uint8_t>()};
  WipingAllocator<int>::value_type* memory = allocator.allocate(4);
  allocator.deallocate(memory, 4);
  REQUIRE(allocator == WipingAllocator<int>());

  Bytes random(32);
  REQUIRE(SystemRandom().Fill(random).ok());
  REQUIRE(random != Bytes(32));
}

void UseReasons() {
  using enum absl::StatusCode;
  const struct {
    Reason reason;
    int number;
    std::string_view name;
    absl::StatusCode code = kInvalidArgument;
  } rows[] = {
      {Reason::kWrongLength, 1, "WRONG_LENGTH"},
      {Reason::kNonCanonical, 2, "NON_CANONICAL"},
      {Reason::kDegenerateCurve, 3, "DEGENERATE_CURVE"},
      {Reason::kSubfieldCurve, 4, "SUBFIELD_CURVE"},
      {Reason::kNotSupersingular, 5, "NOT_SUPERSINGULAR"},
      {Reason::kBadBasisHint, 6, "BAD_BASIS_HINT"},
      {Reason::kWrongPointOrder, 7, "WRONG_POINT_ORDER"},
      {Reason::kDependentPoints, 8, "DEPENDENT_POINTS"},
      {Reason::kWrongOrientation, 9, "WRONG_ORIENTATION"},
      {Reason::kBadField, 20, "BAD_FIELD"},
      {Reason::kUnsupportedOperation, 21, "UNSUPPORTED_OPERATION"},
      {Reason::kBadPrivateKey, 22, "BAD_PRIVATE_KEY"},
      {Reason::kBadSealedKey, 23, "BAD_SEALED_KEY"},
      {Reason::kBatchTooLarge, 24, "BATCH_TOO_LARGE"},
      {Reason::kSuiteDisabled, 40, "SUITE_DISABLED", kFailedPrecondition},
      {Reason::kSealingRequired, 41, "SEALING_REQUIRED", kFailedPrecondition},
      {Reason::kSealingKeyUnavailable, 42, "SEALING_KEY_UNAVAILABLE",
       kFailedPrecondition},
      {Reason::kSealedKeyExpired, 43, "SEALED_KEY_EXPIRED",
       kFailedPrecondition},
      {Reason::kOverloaded, 60, "OVERLOADED", kResourceExhausted},
      {Reason::kCallerNotAllowed, 70, "CALLER_NOT_ALLOWED", kPermissionDenied},
  };
  for (const auto& [reason, number, name, code] : rows) {
    const absl::Status status = Refusal(reason, "why");
    REQUIRE(static_cast<int>(reason) == number && ReasonName(reason) == name);
    REQUIRE(status.code() == code && status.message() == "why");
    REQUIRE(ReasonOf(status) == reason && IsKeyFault(reason) == (number < 20));
  }
  static_assert(static_cast<int>(Reason::kUnspecified) == 0);
  REQUIRE(ReasonOf(absl::InternalError("other")) == Reason::kUnspecified);
}

void UseNames() {
  int number = 0;
  for (const auto& [operation, name] : {
           std::pair{Operation::kGenerateKeyPair, "GenerateKeyPair"},
           {Operation::kDerivePublicKey, "DerivePublicKey"},
           {Operation::kComputeSharedSecret, "ComputeSharedSecret"},
           {Operation::kAcceptExchange, "AcceptExchange"},
           {Operation::kValidatePublicKey, "ValidatePublicKey"},
           {Operation::kCompressPublicKey, "CompressPublicKey"},
           {Operation::kDecompressPublicKey, "DecompressPublicKey"},
           {Operation::kEncapsulate, "Encapsulate"},
           {Operation::kDecapsulate, "Decapsulate"},
       }) {
    REQUIRE(static_cast<int>(operation) == number++);
    REQUIRE(OperationName(operation) == name);
  }
  number = 0;
  for (const char* name :
       {"auto", "portable", "adx", "avx512f", "avx512ifma"}) {
    const auto backend = static_cast<Backend>(number++);
    REQUIRE(BackendName(backend) == name);
    REQUIRE(ParseBackend(name).value() == backend);
  }
  number = 0;
  for (const char* name : {"tables", "on_the_fly"}) {
    const auto method = static_cast<DlogMethod>(number++);
    REQUIRE(DlogMethodName(method) == name);
    REQUIRE(ParseDlogMethod(name).value() == method);
  }
  REQUIRE(!ParseBackend("abacus").ok() && !ParseDlogMethod("guess").ok());
}

void RequireListed(const SuiteInfo& expected) {
  const SuiteInfo& info = *FindSuite(expected.suite);
  REQUIRE(info.name == expected.name && info.kind == expected.kind);
  REQUIRE(info.security == expected.security);
  REQUIRE(info.shared_secret_bytes == expected.shared_secret_bytes);
  REQUIRE(info.ciphertext_bytes == expected.ciphertext_bytes);
  REQUIRE(std::ranges::equal(
      info.key_sizes, expected.key_sizes,
      [](const KeySizes& a, const KeySizes& b) {
        return a.role == b.role && a.private_key == b.private_key &&
               a.public_key == b.public_key &&
               a.plain_public_key == b.plain_public_key &&
               a.compressed_public_key == b.compressed_public_key;
      }));
}

void UseSuites() {
  const std::span<const SuiteInfo> all = AllSuites();
  int number = 1;
  for (const auto& [suite, name] : {
           std::pair{Suite::kSidhP434, "SIDH_P434"},
           {Suite::kSidhP503, "SIDH_P503"},
           {Suite::kSidhP610, "SIDH_P610"},
           {Suite::kSidhP751, "SIDH_P751"},
           {Suite::kSidhP434Compressed, "SIDH_P434_COMPRESSED"},
           {Suite::kSidhP503Compressed, "SIDH_P503_COMPRESSED"},
           {Suite::kSidhP610Compressed, "SIDH_P610_COMPRESSED"},
           {Suite::kSidhP751Compressed, "SIDH_P751_COMPRESSED"},
           {Suite::kSidhP751Of2016, "SIDH_P751_2016"},
           {Suite::kBigMontP751Of2016, "BIGMONT_P751_2016"},
           {Suite::kSikeP434, "SIKE_P434"},
           {Suite::kSikeP503, "SIKE_P503"},
           {Suite::kSikeP610, "SIKE_P610"},
           {Suite::kSikeP751, "SIKE_P751"},
           {Suite::kSikeP434Compressed, "SIKE_P434_COMPRESSED"},
           {Suite::kSikeP503Compressed, "SIKE_P503_COMPRESSED"},
           {Suite::kSikeP610Compressed, "SIKE_P610_COMPRESSED"},
           {Suite::kSikeP751Compressed, "SIKE_P751_COMPRESSED"},
           {Suite::kXWing, "X_WING"},
       }) {
    REQUIRE(static_cast<int>(suite) == number++);
    REQUIRE(FindSuite(suite) != nullptr && FindSuite(suite)->name == name);
    REQUIRE(std::ranges::count(all, suite, &SuiteInfo::suite) == 1);
  }
  REQUIRE(FindSuite(Suite::kUnspecified) == nullptr);
  REQUIRE(FindSuite(static_cast<Suite>(-1)) == nullptr);

  // Fields keep their order, for those who initialise by position.
  RequireListed(
      {Suite::kSidhP434,
       "SIDH_P434",
       Kind::kKeyExchange,
       Security::kBroken,
       {{Role::kAlice, 27, 330, 330, 197}, {Role::kBob, 28, 330, 330, 197}},
       110,
       0});
  RequireListed({.suite = Suite::kXWing,
                 .name = "X_WING",
                 .kind = Kind::kKem,
                 .security = Security::kPostQuantum,
                 .key_sizes = {{.role = Role::kUnspecified,
                                .private_key = 32,
                                .public_key = 1216,
                                .plain_public_key = 0,
                                .compressed_public_key = 0}},
                 .shared_secret_bytes = 32,
                 .ciphertext_bytes = 1120});
}

void UseAggregates() {
  const Bytes one = {1}, two = {2}, three = {3};
  const Request request = {Operation::kDecapsulate,
                           Suite::kXWing,
                           Role::kBob,
                           Encoding::kPlain,
                           true,
                           one,
                           two,
                           three};
  REQUIRE(request.operation == Operation::kDecapsulate);
  REQUIRE(request.suite == Suite::kXWing && request.role == Role::kBob);
  REQUIRE(request.encoding == Encoding::kPlain && request.skip_validation);
  REQUIRE(Same(request.private_key, one) && Same(request.public_key, two));
  REQUIRE(Same(request.ciphertext, three));

  const Request unset;
  REQUIRE(unset.operation == Operation::kGenerateKeyPair);
  REQUIRE(unset.suite == Suite::kUnspecified);
  REQUIRE(unset.role == Role::kUnspecified && !unset.skip_validation);
  REQUIRE(unset.encoding == Encoding::kUnspecified);

  const Response response = {absl::OkStatus(), SecretBytes{1}, Bytes{2},
                             Bytes{3},         SecretBytes{4}, Bytes{5}};
  REQUIRE(response.private_key[0] == 1 && response.public_key[0] == 2);
  REQUIRE(response.ciphertext[0] == 3 && response.shared_secret[0] == 4);
  REQUIRE(response.j_invariant[0] == 5);

  const RunStats stats = {1, 2, 3};
  REQUIRE(stats.lane_passes == 1 && stats.lanes_used == 2);
  REQUIRE(stats.singles == 3);
  const WalkStep step = {4, SecretBytes{1}, SecretBytes{2}};
  REQUIRE(step.degree == 4 && step.a[0] == 1 && step.j_invariant[0] == 2);
  const CurveInfo curve = {one, two};
  REQUIRE(curve.a == one && curve.j_invariant == two);
  const EngineOptions options = {Backend::kAdx, DlogMethod::kOnTheFly};
  REQUIRE(options.backend == Backend::kAdx);
  REQUIRE(options.dlog == DlogMethod::kOnTheFly);
  REQUIRE(EngineOptions().backend == Backend::kAuto);
}

void UseChecks() {
  Request request = {.operation = Operation::kComputeSharedSecret};
  REQUIRE(ReasonOf(CheckFields(request)) == Reason::kBadField);
  request.suite = Suite::kXWing;
  REQUIRE(ReasonOf(CheckFields(request)) == Reason::kUnsupportedOperation);
  request.suite = Suite::kSidhP434;
  request.role = Role::kAlice;
  REQUIRE(CheckFields(request).ok());
  REQUIRE(ReasonOf(CheckRequest(request)) == Reason::kBadPrivateKey);
  const Bytes key(27, 1);
  REQUIRE(CheckPrivateKey(Suite::kSidhP434, Role::kAlice, key).ok());
  request.private_key = key;
  REQUIRE(ReasonOf(CheckRequest(request)) == Reason::kWrongLength);

  const Request small = {.suite = Suite::kSikeP434};
  const Request large = {.suite = Suite::kSikeP751};
  const uint32_t group = LaneGroup(small);
  REQUIRE(group == LaneGroup({.suite = Suite::kSikeP434}));
  REQUIRE(group != LaneGroup(large));
  const uint32_t micros = EstimatedMicros(small);
  REQUIRE(micros > 0 && micros < EstimatedMicros(large));
}

void UseKeyExchange(Engine& engine) {
  constexpr Suite kSuite = Suite::kSidhP434;
  const auto on_key = [&](Operation operation, Role role, ByteView key) {
    return engine.Run({.operation = operation,
                       .suite = kSuite,
                       .role = role,
                       .public_key = key});
  };
  const Response alice = engine.Run({.suite = kSuite, .role = Role::kAlice});
  const Response bob =
      on_key(Operation::kAcceptExchange, Role::kBob, alice.public_key);
  const Response agreed =
      engine.Run({.operation = Operation::kComputeSharedSecret,
                  .suite = kSuite,
                  .role = Role::kAlice,
                  .skip_validation = true,
                  .private_key = alice.private_key,
                  .public_key = bob.public_key});
  REQUIRE(agreed.status.ok() && agreed.shared_secret.size() == 110);
  REQUIRE(agreed.shared_secret == bob.shared_secret);

  const Response small =
      on_key(Operation::kCompressPublicKey, Role::kAlice, alice.public_key);
  const Response derived = engine.Run({.operation = Operation::kDerivePublicKey,
                                       .suite = kSuite,
                                       .role = Role::kAlice,
                                       .encoding = Encoding::kCompressed,
                                       .private_key = alice.private_key});
  const Response large =
      on_key(Operation::kDecompressPublicKey, Role::kAlice, small.public_key);
  REQUIRE(small.public_key.size() == 197 && derived.public_key.size() == 197);
  REQUIRE(large.public_key.size() == 330);

  const absl::StatusOr<CurveInfo> curve =
      engine.CurveOf(kSuite, Role::kAlice, alice.public_key);
  REQUIRE(curve.ok() && curve->j_invariant.size() == 110);
  for (const Response* each : {&alice, &small, &derived, &large}) {
    REQUIRE(
        on_key(Operation::kValidatePublicKey, Role::kAlice, each->public_key)
            .j_invariant == curve->j_invariant);
  }
  REQUIRE(ReasonOf(on_key(Operation::kValidatePublicKey, Role::kAlice,
                          Bytes(330, 0xff))
                       .status) == Reason::kNonCanonical);

  const absl::StatusOr<std::vector<WalkStep>> walk =
      engine.Trace(kSuite, Role::kAlice, alice.private_key);
  REQUIRE(walk.ok() && walk->size() == 109);
  REQUIRE(walk->front().degree == 1 && walk->front().a[0] == 6);
  REQUIRE(walk->back().degree == 4);
  REQUIRE(Same(walk->back().j_invariant, curve->j_invariant));
  REQUIRE(!engine.Trace(Suite::kXWing, Role::kUnspecified, Bytes(32)).ok());
}

void UseKem(Engine& engine, Suite suite) {
  Counter first, second;
  const Response pair = engine.Run({.suite = suite}, first);
  REQUIRE(pair.status.ok() && pair.private_key[1] == 1);
  const Request generate = {.suite = suite};
  Response again;
  engine.Run({&generate, 1}, {&again, 1}, second);
  REQUIRE(again.public_key == pair.public_key);

  // The last request is faulty, and fails alone.
  std::vector<Request> requests(9, {.operation = Operation::kEncapsulate,
                                    .suite = suite,
                                    .public_key = pair.public_key});
  const size_t lanes = std::as_const(engine).Lanes(requests.front());
  REQUIRE(lanes >= 1 && lanes <= kMaxLanes);
  requests.push_back({});
  std::vector<Response> sent(requests.size());
  const RunStats stats = engine.Run(requests, sent);
  REQUIRE(stats.lanes_used + stats.singles == 9);
  REQUIRE(stats.lanes_used <= stats.lane_passes * kMaxLanes);
  REQUIRE(ReasonOf(sent.back().status) == Reason::kBadField);
  const Response opened = engine.Run({.operation = Operation::kDecapsulate,
                                      .suite = suite,
                                      .private_key = pair.private_key,
                                      .ciphertext = sent[8].ciphertext});
  REQUIRE(opened.status.ok() && opened.shared_secret == sent[8].shared_secret);
  REQUIRE(opened.shared_secret != sent[0].shared_secret);
}

void UseEngine() {
  const std::vector<Backend> available = AvailableBackends();
  REQUIRE(available.front() == Backend::kPortable);
  absl::StatusOr<Engine> created = Engine::Create();
  REQUIRE(created.ok());
  Engine engine = *std::move(created);
  REQUIRE(std::as_const(engine).backend() == available.back());
  REQUIRE(engine.SelfTest().ok());
  UseKeyExchange(engine);
  UseKem(engine, Suite::kSikeP434);
  UseKem(engine, Suite::kXWing);

  engine = Engine::Create(
               {.backend = Backend::kPortable, .dlog = DlogMethod::kOnTheFly})
               .value();
  REQUIRE(engine.backend() == Backend::kPortable);
  UseKeyExchange(engine);
}

}  // namespace

int main() {
  UseBytes();
  UseReasons();
  UseNames();
  UseSuites();
  UseAggregates();
  UseChecks();
  UseEngine();
  return EXIT_SUCCESS;
}
