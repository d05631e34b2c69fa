// The whole public face of the core: suites, requests, reasons, and the Engine
// that runs requests.
//
// SIDH and SIKE are broken (Castryck and Decru, 2022). See docs/security.md.

#ifndef ISOKEX_CORE_SUITE_H_
#define ISOKEX_CORE_SUITE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"   // IWYU pragma: export
#include "core/base/random.h"  // IWYU pragma: export
#include "core/base/reason.h"  // IWYU pragma: export

namespace isokex {

// Suite, Kind, Security, Role, Encoding, Aead, Kdf and Reason have the numbers
// that they have in key_exchange.proto. Any other number is safe to pass, and
// is refused.
enum class Suite : int {
  kUnspecified = 0,
  kSidhP434 = 1,
  kSidhP503 = 2,
  kSidhP610 = 3,
  kSidhP751 = 4,
  kSidhP434Compressed = 5,
  kSidhP503Compressed = 6,
  kSidhP610Compressed = 7,
  kSidhP751Compressed = 8,
  kSidhP751Of2016 = 9,
  kBigMontP751Of2016 = 10,
  kSikeP434 = 11,
  kSikeP503 = 12,
  kSikeP610 = 13,
  kSikeP751 = 14,
  kSikeP434Compressed = 15,
  kSikeP503Compressed = 16,
  kSikeP610Compressed = 17,
  kSikeP751Compressed = 18,
  kXWing = 19,
  kSikeP503Round1 = 20,
  kSikeP751Round1 = 21,
  kMlKem768 = 22,
  kMlKem1024 = 23,
  kX25519 = 24,
  kCtidh511 = 25,
  kCtidh512 = 26,
  kCtidh1024 = 27,
  kCtidh2048 = 28,
  kCtidh512X25519 = 29,
  kCtidh1024X25519 = 30,
};
enum class Kind : int { kKeyExchange = 1, kKem = 2, kNonInteractive = 3 };
enum class Security : int { kBroken = 1, kClassicalOnly = 2, kPostQuantum = 3 };
enum class Role : int { kUnspecified = 0, kAlice = 1, kBob = 2 };
enum class Encoding : int { kUnspecified = 0, kPlain = 1, kCompressed = 2 };
enum class Aead : int {
  kUnspecified = 0,
  kAes128Gcm = 1,
  kAes256Gcm = 2,
  kChacha20Poly1305 = 3,
};
enum class Kdf : int {
  kUnspecified = 0,
  kHkdfSha256 = 1,
  kHkdfSha384 = 2,
  kHkdfSha512 = 3,
};

// Each has the number of its field in the contract's Operation message.
enum class Operation : int {
  kGenerateKeyPair = 1,
  kDerivePublicKey = 2,
  kComputeSharedSecret = 3,
  kAcceptExchange = 4,
  kValidatePublicKey = 5,
  kCompressPublicKey = 6,
  kDecompressPublicKey = 7,
  kEncapsulate = 8,
  kDecapsulate = 9,
  // The core checks the key and returns it as it is, for operations/ to seal.
  kSealPrivateKey = 10,
  kEncrypt = 11,
  kDecrypt = 12,
};

// The name of the RPC, such as "GenerateKeyPair".
std::string_view OperationName(Operation operation);

struct KeySizes {
  Role role;
  size_t private_key;
  size_t public_key;  // In the suite's own encoding.
  // Both 0 for a suite without roles.
  size_t plain_public_key;
  size_t compressed_public_key;
};

struct SuiteInfo {
  Suite suite;
  std::string_view name;  // Such as "SIDH_P434".
  Kind kind;
  Security security;
  // Alice's and Bob's, or a single one without a role.
  std::vector<KeySizes> key_sizes;
  size_t shared_secret_bytes;
  size_t ciphertext_bytes;  // 0 for a key exchange.
  // One sentence for people: what is known of its strength.
  std::string_view security_note;
  std::vector<Operation> operations;  // Those that it has.
};

std::span<const SuiteInfo> AllSuites();
// Null for a number that names no suite.
const SuiteInfo* FindSuite(Suite suite);

// Fields mean what they do in the RPC of the same name. An operation ignores
// those that its RPC lacks. The caller keeps the bytes alive.
struct Request {
  Operation operation = Operation::kGenerateKeyPair;
  Suite suite = Suite::kUnspecified;
  Role role = Role::kUnspecified;
  Encoding encoding = Encoding::kUnspecified;
  bool skip_validation = false;
  ByteView private_key;
  ByteView public_key;  // Also the RPCs' peer_public_key.
  ByteView ciphertext;
  ByteView plaintext;
  ByteView info;
  ByteView aad;
  Aead aead = Aead::kUnspecified;
  Kdf kdf = Kdf::kUnspecified;
  bool implicit_rejection = false;
};

// Holds what the RPC of the same name returns, or nothing but a failed status.
// ValidatePublicKey answers "invalid" with a status whose reason IsKeyFault.
struct Response {
  absl::Status status;
  SecretBytes private_key;
  Bytes public_key;
  Bytes ciphertext;
  SecretBytes shared_secret;
  Bytes j_invariant;
  SecretBytes plaintext;
};

// The checks that take no time, in the order in which faults are reported.
// Engine::Run makes all three itself; a server makes them before it queues.
//
// The suite, its Kind, the role and the encoding.
absl::Status CheckFields(const Request& request);
// The length and range of a private key.
absl::Status CheckPrivateKey(Suite suite, Role role, ByteView private_key);
// Both of the above, then the length of the public key or ciphertext.
absl::Status CheckRequest(const Request& request);

// Requests that pass CheckRequest can share lanes exactly when this is equal.
uint32_t LaneGroup(const Request& request);

// Roughly the microseconds that a request which passes CheckRequest takes by
// itself on the adx back end at 3 GHz. For weighing requests against each
// other.
uint32_t EstimatedMicros(const Request& request);

enum class Backend : int { kAuto, kPortable, kAdx, kAvx512F, kAvx512Ifma };

// "auto", "portable", "adx", "avx512f" or "avx512ifma".
std::string_view BackendName(Backend backend);
absl::StatusOr<Backend> ParseBackend(std::string_view name);
// What this CPU can run, slowest first.
std::vector<Backend> AvailableBackends();

// How compression takes discrete logarithms. Both give the same bytes.
enum class DlogMethod : int { kTables, kOnTheFly };

// "tables" or "on_the_fly".
std::string_view DlogMethodName(DlogMethod method);
absl::StatusOr<DlogMethod> ParseDlogMethod(std::string_view name);

struct EngineOptions {
  Backend backend = Backend::kAuto;
  DlogMethod dlog = DlogMethod::kTables;
};

// The most requests that any back end computes at once.
inline constexpr size_t kMaxLanes = 8;

// A thread that calls an Engine needs this much free stack.
inline constexpr size_t kEngineStackBytes = size_t{1} << 20;

// How one call to Engine::Run was computed.
struct RunStats {
  size_t lane_passes = 0;  // Passes through a back end of several lanes.
  size_t lanes_used = 0;   // Requests in those passes.
  size_t singles = 0;      // Requests computed one at a time.
};

// One curve of a private key's walk. Both are field elements, written as in
// keys.
struct WalkStep {
  int degree;  // Of the isogeny that arrived here; 1 for the starting curve.
  SecretBytes a;
  SecretBytes j_invariant;
  // For CTIDH: the kernel lay on the twist, as for a negative exponent.
  bool on_twist = false;
};

// The curve that an isogeny public key lies on, valid or not.
struct CurveInfo {
  Bytes a;
  Bytes j_invariant;
};

// Runs requests. It owns scratch memory, so each thread needs its own; they are
// cheap to make. Stack and scratch are wiped before each call returns.
class Engine {
 public:
  // Fails if this CPU lacks the back end.
  static absl::StatusOr<Engine> Create(EngineOptions options = {});

  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // Never kAuto.
  Backend backend() const;
  // How many requests like this one it can compute at once.
  size_t Lanes(const Request& request) const;

  // Checks every family of schemes against a known answer, on each back end in
  // use.
  absl::Status SelfTest();

  // Answers any mix of requests, each by itself, into as many responses. Those
  // of one LaneGroup share lanes where that is faster for their count.
  RunStats Run(std::span<const Request> requests, std::span<Response> responses,
               RandomSource& random = SystemRandom());
  Response Run(const Request& request, RandomSource& random = SystemRandom());

  // For study: every curve from the starting one to the public key's.
  absl::StatusOr<std::vector<WalkStep>> Trace(Suite suite, Role role,
                                              ByteView private_key);
  // Fails if the bytes name no curve.
  absl::StatusOr<CurveInfo> CurveOf(Suite suite, Role role,
                                    ByteView public_key);

 private:
  struct State;
  explicit Engine(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SUITE_H_
