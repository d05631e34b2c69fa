// This file is the public face of the core: suites, requests, reasons, and the
// Engine that runs requests.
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
#include "core/backends/names.h"  // IWYU pragma: export
#include "core/base/bytes.h"      // IWYU pragma: export
#include "core/base/random.h"     // IWYU pragma: export
#include "core/base/reason.h"     // IWYU pragma: export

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
  kReencrypt = 13,
};

// Returns the name of the RPC, such as "GenerateKeyPair".
std::string_view OperationName(Operation operation);

struct KeySizes {
  Role role;
  size_t private_key;
  size_t public_key;  // This is for the suite's own encoding.
  // Both of these are 0 for a suite without roles.
  size_t plain_public_key;
  size_t compressed_public_key;
};

struct SuiteInfo {
  Suite suite;
  std::string_view name;  // An example is "SIDH_P434".
  Kind kind;
  Security security;
  // It has Alice's and Bob's, or a single entry without a role.
  std::vector<KeySizes> key_sizes;
  size_t shared_secret_bytes;
  size_t ciphertext_bytes;  // This is 0 for a key exchange.
  // This sentence tells people what is known of the suite's strength.
  std::string_view security_note;
  std::vector<Operation> operations;  // The suite offers these.
};

std::span<const SuiteInfo> AllSuites();
// Returns null for a number that names no suite.
const SuiteInfo* FindSuite(Suite suite);

class KeyDerivation;

// Fields mean what they do in the RPC of the same name. An operation ignores
// those that its RPC lacks. The caller keeps the bytes alive.
struct Request {
  Operation operation = Operation::kGenerateKeyPair;
  Suite suite = Suite::kUnspecified;
  Role role = Role::kUnspecified;
  Encoding encoding = Encoding::kUnspecified;
  bool skip_validation = false;
  ByteView private_key;
  ByteView public_key;  // This is also the RPCs' peer_public_key.
  ByteView ciphertext;
  ByteView plaintext;
  ByteView info;
  ByteView aad;
  Aead aead = Aead::kUnspecified;
  Kdf kdf = Kdf::kUnspecified;
  bool implicit_rejection = false;
  Suite new_suite = Suite::kUnspecified;
  ByteView new_public_key;
  ByteView new_info;
  ByteView new_aad;
  Aead new_aead = Aead::kUnspecified;
  Kdf new_kdf = Kdf::kUnspecified;
  // Reencrypt applies this, unless it is null, to the secret that it moves.
  const KeyDerivation* derivation = nullptr;
  // A server numbers its callers here. Requests with one private key share its
  // expansion only if they agree in this, so that no caller can tell from the
  // time of a pass which key another has sent.
  uint64_t caller_id = 0;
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

// These two checks take no time, and Engine::Run makes both itself. The first
// looks at the suite, the operation and the other fields that are not keys.
absl::Status CheckFields(const Request& request);
// Checks the length and range of a private key.
absl::Status CheckPrivateKey(Suite suite, Role role, ByteView private_key);

// Returns a name such as "auto" or "adx". core/backends/table.bzl lists them.
std::string_view BackendName(Backend backend);
absl::StatusOr<Backend> ParseBackend(std::string_view name);
// Returns the back ends that this CPU can run, slowest first.
std::vector<Backend> AvailableBackends();

// This says how compression takes discrete logarithms. Both give the same
// bytes.
enum class DlogMethod : int { kTables, kOnTheFly };

// Returns "tables" or "on_the_fly".
std::string_view DlogMethodName(DlogMethod method);
absl::StatusOr<DlogMethod> ParseDlogMethod(std::string_view name);

struct EngineOptions {
  Backend backend = Backend::kAuto;
  DlogMethod dlog = DlogMethod::kTables;
};

// No back end computes more requests at once than this. Each of them takes one
// lane of the CPU's vector registers.
inline constexpr size_t kMaxLanes = 8;

// A thread that calls an Engine needs this much free stack.
inline constexpr size_t kEngineStackBytes = size_t{1} << 20;

// This says how one call to Engine::Run was computed.
struct RunStats {
  size_t lane_passes = 0;    // This many passes used several lanes.
  size_t lanes_used = 0;     // They held this many requests.
  size_t singles = 0;        // This many were computed one at a time.
  size_t lanes_offered = 0;  // The passes had this many lanes, used or not.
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

  // Answers any mix of requests, each by itself, into as many responses. Those
  // of one suite, operation and role share lanes where that is faster for their
  // count.
  RunStats Run(std::span<const Request> requests, std::span<Response> responses,
               RandomSource& random = SystemRandom());
  Response Run(const Request& request, RandomSource& random = SystemRandom());

 private:
  struct State;
  explicit Engine(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_SUITE_H_
