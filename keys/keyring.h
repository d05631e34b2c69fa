// The operator's secret keys, with which a server encrypts (seals) the private
// keys that it hands to callers, and opens them when they come back. A keyring
// also lists the private keys that may no longer be used.

#ifndef ISOKEX_KEYS_KEYRING_H_
#define ISOKEX_KEYS_KEYRING_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

inline constexpr size_t kSealingKeyBytes = 32;
// An id is shorter than a key in base64, so that no key is ever shown as an id.
inline constexpr size_t kMaxSealingKeyIdBytes = 40;
// Each id is a label of the metrics, so their number is bounded.
inline constexpr size_t kMaxSealingKeys = 256;

// An id is 1 to kMaxSealingKeyIdBytes letters, digits, '.', '_', ':' or '-'.
bool IsSealingKeyId(std::string_view id);

// A line that revokes a private key starts with this, which is no id.
inline constexpr std::string_view kRevokedMark = "!revoked";

// Checks 64 hex digits, and returns them as KeyFingerprint writes them.
absl::StatusOr<std::string> ParseFingerprint(std::string_view text);

struct SealingKey {
  std::string id;
  SecretBytes secret;
};

class Keyring {
 public:
  // Takes a file's content, whose lines are "<id> <32 bytes in base64>", of
  // which it needs one, or "!revoked <fingerprint>". An error names the line
  // and never quotes it.
  static absl::StatusOr<Keyring> Parse(std::string_view content);

  // Any of these can open a sealed key.
  std::span<const SealingKey> keys() const { return keys_; }
  // Returns the key that new private keys are sealed with.
  const SealingKey& current() const { return keys_.front(); }
  // Returns null if no key has this id.
  const SealingKey* Find(std::string_view id) const;

  // Returns the fingerprints of the revoked private keys, in sorted order.
  std::span<const std::string> revoked() const { return revoked_; }
  size_t revoked_count() const { return revoked_.size(); }
  // Refuses a revoked key with KEY_REVOKED. Bytes that are no key pass.
  absl::Status CheckNotRevoked(Suite suite, Role role,
                               ByteView private_key) const;

 private:
  Keyring() = default;
  absl::Status AddLine(std::string_view line);

  std::vector<SealingKey> keys_;
  std::vector<std::string> revoked_;
};

}  // namespace isokex

#endif  // ISOKEX_KEYS_KEYRING_H_
