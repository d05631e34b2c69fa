// This scheme is ML-KEM (FIPS 203) by itself. A private key is the seed d and
// z, or the expanded decapsulation key, which is all that some programs keep.

#ifndef ISOKEX_CORE_STANDARD_ML_KEM_SCHEME_H_
#define ISOKEX_CORE_STANDARD_ML_KEM_SCHEME_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/primitives/ml_kem.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/standard/shared_keys.h"
#include "core/suite.h"

namespace isokex {

class MlKemScheme final : public Scheme,
                          public KeyEncapsulation,
                          public MessageEncryption {
 public:
  explicit MlKemScheme(const MlKemParameters& parameters)
      : parameters_(parameters) {}

  SuiteInfo Describe() const override;
  Steps MicrosOfSteps(const Request& request) const override;
  KnownAnswer known_answer() const override;
  LanePlan PlanLanes(Backend backend) const override;
  size_t StackBytes(const Resources& resources) const override;
  absl::Status CheckPrivateKey(const SuiteInfo& suite, Role role,
                               ByteView key) const override;
  // Returns the expanded key.
  absl::StatusOr<SecretBytes> CanonicalPrivateKey(ByteView key) const override;

  void GenerateKeyPair(const Pass& pass) const override;
  void DerivePublicKey(const Pass& pass) const override;
  void ValidatePublicKey(const Pass& pass) const override;
  void Encapsulate(const Pass& pass) const override;
  void Decapsulate(const Pass& pass) const override;
  void Encrypt(const Pass& pass) const override;
  void Decrypt(const Pass& pass) const override;

 private:
  absl::StatusOr<MlKemKey> ReadPrivateKey(ByteView key) const;
  PerCall<SharedKey<MlKemKey>> ReadPrivateKeys(const Pass& pass) const;
  absl::Status WritePublicKey(const MlKemKey& pair, Response& response) const;

  const MlKemParameters& parameters_;
};

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_ML_KEM_SCHEME_H_
