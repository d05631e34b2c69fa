// This file wraps OpenSSL's ML-KEM (FIPS 203).

#ifndef ISOKEX_CORE_PRIMITIVES_ML_KEM_H_
#define ISOKEX_CORE_PRIMITIVES_ML_KEM_H_

#include <cstddef>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/primitives/key_handle.h"

namespace isokex {

struct MlKemParameters {
  const char* name;
  size_t public_key_bytes;
  size_t ciphertext_bytes;
  // This is the size of FIPS 203's decapsulation key, which holds the secret
  // vector, the public key, its hash, and the seed for rejections.
  size_t expanded_key_bytes;
};

inline constexpr MlKemParameters kMlKem768 = {"ML-KEM-768", 1184, 1088, 2400};
inline constexpr MlKemParameters kMlKem1024 = {"ML-KEM-1024", 1568, 1568, 3168};

// Holds a key pair, or a public key alone. Every view must have its exact
// length.
class MlKemKey {
 public:
  static constexpr size_t kSeedBytes = 64;
  // This is the size of a shared secret, and of the randomness of one
  // encapsulation.
  static constexpr size_t kSecretBytes = 32;

  static absl::StatusOr<MlKemKey> FromSeed(const MlKemParameters& parameters,
                                           ByteView seed);
  // Returns nothing if a coefficient is not below the modulus, 3329.
  static absl::StatusOr<std::optional<MlKemKey>> FromPublicKey(
      const MlKemParameters& parameters, ByteView public_key);
  // Returns nothing if its parts do not belong together.
  static absl::StatusOr<std::optional<MlKemKey>> FromExpandedKey(
      const MlKemParameters& parameters, ByteView expanded_key);

  absl::Status WritePublicKey(MutableByteView out) const;
  absl::Status WriteExpandedKey(MutableByteView out) const;
  absl::Status Encapsulate(ByteView randomness, MutableByteView ciphertext,
                           MutableByteView secret) const;
  absl::Status Decapsulate(ByteView ciphertext, MutableByteView secret) const;

 private:
  explicit MlKemKey(openssl::KeyHandle key) : key_(std::move(key)) {}

  openssl::KeyHandle key_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_ML_KEM_H_
