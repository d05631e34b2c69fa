// This file wraps AWS-LC's ML-KEM (FIPS 203).

#ifndef ISOKEX_CORE_PRIMITIVES_ML_KEM_H_
#define ISOKEX_CORE_PRIMITIVES_ML_KEM_H_

#include <cstddef>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"

namespace isokex {

struct MlKemParameters {
  const char* name;
  size_t public_key_bytes;
  size_t ciphertext_bytes;
  // This is the size of FIPS 203's decapsulation key, which holds the secret
  // vector, the public key, its hash, and the seed for rejections.
  size_t expanded_key_bytes;
  // A caller must wipe this much of the stack after any use of a key.
  size_t stack_bytes;
};

inline constexpr MlKemParameters kMlKem768 = {"ML-KEM-768", 1184, 1088, 2400,
                                              30 << 10};
inline constexpr MlKemParameters kMlKem1024 = {"ML-KEM-1024", 1568, 1568, 3168,
                                               38 << 10};

// This holds a key pair. A public key needs no preparation, and is passed as
// bytes. Every view must have its exact length.
class MlKemKey {
 public:
  static constexpr size_t kSeedBytes = 64;
  // This is the size of a shared secret, and of the randomness of one
  // encapsulation.
  static constexpr size_t kSecretBytes = 32;

  static absl::StatusOr<MlKemKey> FromSeed(const MlKemParameters& parameters,
                                           ByteView seed);
  // Returns nothing if its parts do not belong together.
  static absl::StatusOr<std::optional<MlKemKey>> FromExpandedKey(
      const MlKemParameters& parameters, ByteView expanded_key);

  // These two return false if a coefficient is not below the modulus, 3329.
  static absl::StatusOr<bool> IsPublicKey(const MlKemParameters& parameters,
                                          ByteView public_key);
  static absl::StatusOr<bool> Encapsulate(const MlKemParameters& parameters,
                                          ByteView public_key,
                                          ByteView randomness,
                                          MutableByteView ciphertext,
                                          MutableByteView secret);

  absl::Status WritePublicKey(MutableByteView out) const;
  absl::Status WriteExpandedKey(MutableByteView out) const;
  absl::Status Decapsulate(ByteView ciphertext, MutableByteView secret) const;

 private:
  struct Free {
    void operator()(void* key) const;
  };

  // It owns an EVP_PKEY, whose name means another type to OpenSSL's users.
  explicit MlKemKey(void* key) : key_(key) {}

  std::unique_ptr<void, Free> key_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_PRIMITIVES_ML_KEM_H_
