// This file has Diffie-Hellman on BigMont, an ordinary curve over the field of
// p751. See Costello, Longa and Naehrig (2016), section 8. Its keys and secrets
// are little-endian integers.

#ifndef ISOKEX_CORE_SIDH_BIGMONT_CURVE_H_
#define ISOKEX_CORE_SIDH_BIGMONT_CURVE_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "core/scheme/pass.h"
#include "core/sidh/arithmetic.h"

namespace isokex::sidh {

// Runs BigMont's steps over a pass, as SidhSteps does for SIDH.
class BigMontCurve {
 public:
  // A private key, a public key and a secret all have this size.
  static constexpr size_t kBytes = 94;

  static absl::Status CheckPrivateKey(ByteView key);
  static absl::Status DrawPrivateKey(RandomSource& random, MutableByteView key);

  // The arithmetic is p751's.
  BigMontCurve(const Pass& pass, const Arithmetic& arithmetic)
      : pass_(pass), arithmetic_(arithmetic) {}

  // Returns the x of each public key. `field` is the keys' name in the RPC.
  PerCall<FpWords> AcceptKeys(std::string_view field,
                              const PerCall<ByteView>& keys) const;
  PerCall<Bytes> MakePublicKeys(const PerCall<ByteView>& private_keys) const;
  PerCall<SecretBytes> Agree(const PerCall<ByteView>& private_keys,
                             const PerCall<FpWords>& peers) const;

 private:
  const Pass& pass_;
  const Arithmetic& arithmetic_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_BIGMONT_CURVE_H_
